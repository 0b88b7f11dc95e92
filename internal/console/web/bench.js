// The bench of one tool: its arguments and request above, and what came of the last call below.

import { Offline, api, catalog, editHref, latestOnly } from "./api.js";
import { Arguments } from "./arguments.js";
import { ask, button, copyButton, debounce, duration, fill, h, messageOf, panel, select } from "./dom.js";
import { drafts } from "./drafts.js";
import { code } from "./json.js";
import { outcomeView } from "./outcome.js";
import { fixFor, problemList, setVariables, variableForm } from "./problems.js";
import { stateNote, toolHeading } from "./tools.js";

const invitation = "Send it to see the API's reply beside what the model gets.";

/** @param {ToolDetail} tool */
export function bench(tool) {
  const storageKey = `${catalog.path} ${tool.row.id}`;
  const sendButton = Object.assign(button("Send", run, "primary"), { title: "Ctrl+Enter" });
  const previewSoon = debounce(preview, 80);
  const args = new Arguments(`arguments ${storageKey}`, { change: argumentsChanged, submit: () => sendButton.click() });
  const heading = h("div.sticks");
  const notices = h("div.stack");
  const request = h("div");
  const results = h("div.results");
  const work = h("div.work", {}, h("div.columns.inputs", {}, args.element, request), results);
  const element = h("div.bench", {}, heading, notices, work);
  const latest = latestOnly();
  /** "live", or "mock:" and a mock's name. */
  let target = "live";
  /** @type {Destination | undefined} Where the next call must go, when it repeats one of the history. */
  let again;
  /** @type {ReturnType<typeof outcomeView> | undefined} */
  let outcome;
  let noticesShown = "";

  /** @param {Child[]} content takes the place of the last outcome */
  function say(...content) {
    outcome = undefined;
    fill(results, h("div.placeholder", { role: "status" }, content));
  }

  function argumentsChanged() {
    outcome?.follow(tool, args.text);
    previewSoon();
  }

  async function preview() {
    const shown = await latest(api("preview", { tool: tool.row.name, arguments: args.text }));
    if (!shown) return;
    fill(request, panel("Request", shown.curl && copyButton("Copy as curl", () => shown.curl),
      shown.request && code(shown.request.trimEnd()),
      shown.failure && h("p.body.note.prose", {}, `Not ready to send: ${shown.failure}`),
      !shown.request && !shown.failure && h("p.body.note", {}, "Any requests are listed once it has run.")));
  }

  /**
   * Makes a call while showing how long it takes.
   * @param {CallRequest} call
   */
  async function wait(call) {
    const stop = new AbortController();
    const started = performance.now();
    const clock = h("span", { ariaLive: "off" });
    const timer = setInterval(() => (clock.textContent = duration(performance.now() - started)), 100);
    say(h("span", {}, "Sending… ", clock), button("Cancel", () => stop.abort()));
    try {
      return await api("call", call, stop.signal);
    } catch (error) {
      if (!(error instanceof Offline)) throw error;
      const risk = call.confirmed && !tool.readOnly ? " The request may have been carried out, so check before you send it again." : "";
      throw new Error((stop.signal.aborted ? "Cancelled." : error.message) + risk);
    } finally {
      clearInterval(timer);
    }
  }

  async function run() {
    const mock = target === "live" ? undefined : target.slice("mock:".length);
    /** @type {CallRequest} */
    const call = { tool: tool.row.name, arguments: args.text, mock, again };
    again = undefined;
    try {
      await setVariables(element); // a value that was typed is meant to be used
      const { version } = tool;
      let answer = await wait(call);
      if (answer.question) {
        say("Nothing was sent.");
        const why = tool.readOnly ? "The card asks for approval of each call." : "This goes to the live API, and may change data there.";
        const [title, ...details] = answer.question.text.trimEnd().split("\n\n");
        if (!(await ask(title, [h("p", {}, why), code(details.join("\n\n"))], { main: "Send request" }))) return;
        answer = await wait({ ...call, confirmed: answer.question.state });
      }
      outcome = outcomeView(answer, call, { ...tool, version }, `transform ${storageKey}`);
    } catch (error) {
      return say(messageOf(error));
    }
    fill(results, outcome.element);
    outcome.follow(tool, args.text);
    results.scrollIntoView({ block: "start" });
    notices.querySelector("input")?.focus(); // on a phone it is out of sight
  }

  function drawHeading() {
    const { row, mocks, hasMock } = tool;
    const targets = new Map(catalog.mock ? [] : [["live", "to the live API"]]);
    for (const name of mocks) targets.set(`mock:${name}`, `to the mock “${name}”`);
    // A call that is meant for a mock never goes live by itself, even when its mock has gone.
    if (!targets.has(target)) target = "mock:";
    if (hasMock || target === "mock:") targets.set("mock:", "to the first mock that matches");
    const where = select([...targets], { name: "target", value: target, ariaLabel: "Where to send it", onchange: () => (target = where.value) });
    const changeVariables = catalog.given.map((name) => button(`Change ${name}`, () => ask(`Change ${name}`, variableForm(name)), "quiet"));
    fill(heading, toolHeading(row, changeVariables, row.file && h("a.button", { href: editHref(row) }, "Edit"), row.state === "served" && [sendButton, where]));
  }

  function drawNotices() {
    const { row } = tool;
    const hasEdits = drafts.get(row.file)?.isUnsaved;
    const problems = tool.problems.filter((problem) => !problem.warning || fixFor(problem.message));
    const state = JSON.stringify([row.state, problems, hasEdits]);
    if (state === noticesShown) return; // or a value that is half typed into one would go
    noticesShown = state;
    fill(notices, stateNote(row), hasEdits && h("p.notice", {}, `This tests ${row.file} as it is saved, without your unsaved edits.`), problemList(problems));
  }

  /** Goes to the first thing that a test needs: a variable's value, an argument, or Send. */
  function focus() {
    (notices.querySelector("input") ?? args.element.querySelector("textarea") ?? sendButton).focus();
  }

  say(invitation);
  return {
    element,
    focus,
    send: () => tool.row.state === "served" && sendButton.click(),
    save: () => outcome?.save(),
    /** @param {ToolDetail} next */
    follow(next) {
      tool = next;
      const hadFocus = notices.contains(document.activeElement);
      drawHeading();
      drawNotices();
      if (outcome?.isOutdatedBy(tool)) say("The card has changed since the last call. Send it again.");
      work.hidden = tool.row.state !== "served";
      if (work.hidden) return;
      args.follow(tool);
      outcome?.follow(tool, args.text);
      if (hadFocus && !notices.contains(document.activeElement)) focus();
      preview();
    },
    /** @param {RecordedCall} call */
    repeat({ arguments: json, mock, card, method, host, path }) {
      args.replace(json);
      target = mock ? "mock:" : "live";
      drawHeading();
      if (tool.row.file && !host) return say("The history does not say where this call went. Check the request above, then press Send.");
      again = { card, method, host, path };
      sendButton.click();
    },
  };
}
