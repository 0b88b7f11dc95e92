// Test: one call, with the API's reply beside what the model gets.

import { Offline, api, catalog, editHref, href, latestOnly } from "./api.js";
import { Arguments } from "./arguments.js";
import { ask, button, copyButton, count, debounce, duration, field, fill, h, panel, select, toast } from "./dom.js";
import { drafts, editRoute } from "./drafts.js";
import { code, indent, isJSON, looksLikeJSON } from "./json.js";
import { mendFor, problemList, setVariables, variableForm } from "./problems.js";
import { sidebar, split, toolItems } from "./sidebar.js";
import { chosenTool, noTool, stateNote, toolHeading } from "./tools.js";

/** @type {Map<string, string>} Arguments that the next showing of a tool is to send. */
const reruns = new Map();

/**
 * @param {string} id
 * @param {string} json
 */
export function runAgain(id, json) {
  reruns.set(id, json);
  location.hash = href("test", { id });
}

/** @returns {View} */
export function testView() {
  const list = sidebar("tool");
  const page = h("div.page");
  const latest = latestOnly();
  /** @type {Map<string, ReturnType<typeof bench>>} Each tool keeps its arguments and its last result. */
  const benches = new Map();

  return {
    element: split(list.element, page),
    focus: () => focusNext(page),
    async update(params) {
      const row = chosenTool(params);
      list.show(toolItems("test"), href("test", { id: row?.id ?? "" }));
      const tool = await latest(Promise.resolve(row && api("tool", { id: row.id })));
      if (!row) return fill(page, noTool(params));
      if (!tool) return;
      const shown = benches.get(row.id) ?? bench(tool);
      benches.set(row.id, shown);
      if (!shown.element.isConnected) fill(page, shown.element);
      await shown.follow(tool);
    },
  };
}

/**
 * Goes to the first thing that a test needs: a variable's value, an argument, or Send.
 * @param {HTMLElement} within
 */
function focusNext(within) {
  /** @type {HTMLElement | null} */ (within.querySelector("input, textarea, [name=Send]"))?.focus();
}

/** @param {ToolDetail} tool */
function bench(tool) {
  const args = new Arguments(debounce(preview, 80));
  const [top, request, controls, results] = [h("div.stack"), h("div"), h("div.row"), h("div.stack", { ariaLive: "polite" })];
  const work = h("div.stack", {}, h("div.columns", {}, args.element, request), controls, results);
  const element = h("div.stack", {}, top, work);
  const send = Object.assign(button("Send", run, "primary"), { title: "Ctrl+Enter" });
  const latest = latestOnly();
  /** "live", or "mock:" and a mock's name. */
  let target = "live";
  let problemsShown = "";

  async function preview() {
    const shown = await latest(api("preview", { tool: tool.row.name, arguments: args.text }));
    if (!shown) return;
    fill(request, panel("Request", shown.curl && copyButton("Copy as curl", () => shown.curl),
      shown.request && code(shown.request.trimEnd()),
      shown.failure && h("p.body.note.prose", {}, `Not ready to send: ${shown.failure}`)));
  }

  async function run() {
    await setVariables(element); // a value that was typed is meant to be used
    const call = { tool: tool.row.name, arguments: args.text, mock: target === "live" ? undefined : target.slice("mock:".length) };
    let outcome = await api("call", call);
    while (outcome.question) {
      const text = tool.readOnly ? "The card asks for approval of each call." : "This request goes to the live API, and may change data there.";
      if (!(await ask(`Send ${tool.row.name}?`, [h("p", {}, text), code(outcome.question.request.trimEnd())], "Send request"))) return;
      outcome = await api("call", { ...call, confirmed: outcome.question.digest }).catch((error) => {
        throw error instanceof Offline ? new Error("The console did not answer, so the request may have been carried out. Check before sending it again.") : error;
      });
    }
    const unexplained = outcome.isError && !outcome.reply?.status && !tool.problems.some((problem) => mendFor(problem.message));
    fill(results, h("div.columns", {}, replyPanel(outcome, call.mock !== undefined, (reply) => saveMock(tool, reply)), resultPanel(outcome, unexplained)));
    results.scrollIntoView({ block: "nearest" });
    if (outcome.isError && !outcome.reply?.status) top.querySelector("input")?.focus(); // on a phone it is out of sight
  }

  work.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || (event.target instanceof HTMLInputElement && args.element.contains(event.target)))) {
      event.preventDefault();
      send.click();
    }
  };
  fill(results, h("p.placeholder", {}, "Send it to see the API's reply beside what the model gets."));

  return {
    element,
    /** @param {ToolDetail} next */
    async follow(next) {
      const { row, mocks, hasMock } = (tool = next);
      const hasEdits = drafts.get(row.file)?.isUnsaved;
      const problems = tool.problems.filter((problem) => !problem.warning || mendFor(problem.message));
      const state = JSON.stringify([row, problems, hasEdits]);
      const hadFocus = top.contains(document.activeElement);
      if (state !== problemsShown) { // else a value that is half typed into one would go
        fill(top, toolHeading(row, h("a.button", { href: editHref(row) }, "Edit")), stateNote(row),
          hasEdits && h("p.notice", {}, `This tests ${row.file} as it is saved, without your unsaved edits.`), problemList(problems));
      }
      problemsShown = state;
      if ((work.hidden = row.state !== "served")) return;

      const targets = new Map(mocks.map((name) => [`mock:${name}`, `to the mock “${name}”`]));
      if (hasMock || catalog.mock) targets.set("mock:", "to the first mock that matches");
      const rerun = reruns.get(row.id);
      if (rerun || !targets.has(target)) target = catalog.mock ? "mock:" : "live";
      const options = catalog.mock ? [...targets] : [/** @type {[string, string]} */ (["live", "to the live API"]), ...targets];
      const where = select(options, { name: "target", value: target, ariaLabel: "Where to send it", onchange: () => (target = where.value) });
      fill(controls, send, where, catalog.given.map((name) => button(`Change ${name}`, () => ask(`Change ${name}`, variableForm(name)), "quiet")));
      args.follow(tool);
      if (rerun) args.text = rerun;
      if (hadFocus && !top.contains(document.activeElement)) focusNext(element);
      if (reruns.delete(row.id)) send.click();
      await preview();
    },
  };
}

/**
 * @param {Outcome} outcome
 * @param {boolean} isMock
 * @param {(reply: Reply) => unknown} save
 */
function replyPanel({ reply }, isMock, save) {
  const title = isMock ? "The mock's reply" : "The API's reply";
  if (!reply?.status) return panel(title, null, h("p.body.note", {}, reply?.attempts ? `None came, after ${count(reply.attempts, "attempt")} and ${duration(reply.ms)}.` : "Nothing was sent."));
  const headers = Object.entries(reply.headers).sort().flatMap(([name, values]) => values.map((value) => `${name}: ${value}`));
  const flag = reply.tooLarge ? "The reply is over maxResponseBytes, so it was not read."
    : reply.binary ? "The body is not text."
    : reply.cut ? `Cut: this is the first 64 KB of ${size(reply.bytes)}.`
    : !reply.body && "The reply has no body.";
  return panel(title, !isMock && !reply.tooLarge && !reply.binary && !reply.cut && button("Save as mock", () => save(reply), "quiet"),
    h("p.facts", {},
      h("span", { className: `tag ${reply.status < 300 ? "ok" : "error"}` }, `${reply.status} ${reply.statusText}`),
      !isMock && [h("span", {}, duration(reply.ms)), h("span", {}, count(reply.attempts, "attempt"))], h("span", {}, size(reply.bytes))),
    h("details.headers", {}, h("summary", {}, count(headers.length, "header")), h("pre.code", {}, headers.join("\n"))),
    flag && h("p.facts", {}, flag),
    reply.body && code(looksLikeJSON(reply.body) ? indent(reply.body) : reply.body));
}

/**
 * @param {Outcome} outcome
 * @param {boolean} offerMend
 */
function resultPanel({ result, isError, detail }, offerMend) {
  const mend = offerMend && mendFor(detail || result);
  return panel("What the model gets", copyButton("Copy", () => result),
    h("p.facts", {},
      h("span", { className: `tag ${isError ? "error" : "ok"}` }, isError ? "Error" : "Result"),
      h("span", {}, count(result.length, "character")), h("span", {}, `about ${count(Math.ceil(result.length / 4), "token")}`)),
    code(result),
    detail && h("p.body.note.prose", {}, `Kept from the model: ${detail}`),
    mend && h("div.body", {}, mend));
}

/** @param {number} bytes */
function size(bytes) {
  return bytes < 1024 ? count(bytes, "byte") : `${Math.round(bytes / 1024).toLocaleString("en")} KB`;
}

/**
 * @param {ToolDetail} tool
 * @param {Reply} reply
 */
async function saveMock({ row, mocks }, reply) {
  let suggested = reply.statusText.toLowerCase() || "reply";
  for (let n = 2, stem = suggested; mocks.includes(suggested); n++) suggested = `${stem} ${n}`;
  const name = h("input", { value: suggested });
  if (!(await ask("Save the reply as a mock", field("Name", name, `It is written to ${row.file}. Look it over for personal data before you share the file.`), "Save mock"))) return;
  if (mocks.includes(name.value)) throw new Error(`There is a mock “${name.value}” already. Choose another name.`);
  // The body has been decoded, so its charset no longer holds.
  const contentType = reply.headers["Content-Type"]?.[0].split(";")[0] ?? "text/plain";
  const body = looksLikeJSON(reply.body) && isJSON(reply.body) ? reply.body : JSON.stringify(reply.body);
  const saved = await editRoute(row, (route, card) => {
    const [key, facts] = card.foreign
      ? ["mock_responses", { status_code: reply.status, content_type: contentType }]
      : ["mocks", { statusCode: reply.status, contentType }];
    const head = JSON.stringify({ name: name.value || suggested, ...facts });
    return { path: [...route.path, key, "-"], json: `${head.slice(0, -1)},"body":${body}}` };
  });
  toast(saved ? `Saved the mock in ${row.file}` : `Added to your unsaved edits of ${row.file}`);
}
