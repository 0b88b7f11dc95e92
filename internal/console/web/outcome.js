// What came of a call: the API's reply beside what the model gets, and the transform that turns one into the other.

import { api, editHref } from "./api.js";
import { ask, button, copyButton, count, debounce, field, fill, h, panel, showError, textBox, toast } from "./dom.js";
import { code, objectOf } from "./json.js";
import { picksOf, withPick } from "./picks.js";
import { fixFor, nextSteps } from "./problems.js";
import { saveRouteEdits } from "./quicksave.js";
import { picture, replyPanel } from "./reply.js";
import { recall, store } from "./stored.js";

const charactersPerToken = 4;

/**
 * @param {Outcome} outcome
 * @param {CallRequest} call
 * @param {ToolDetail} tool as it was when the call was made
 * @param {string} storageKey of the transform that is being tried
 */
export function outcomeView(outcome, call, tool, storageKey) {
  const isMock = call.mock !== undefined;
  const reply = replyPanel(outcome, isMock, {
    tick: outcome.canTransform ? tick : undefined,
    saveMock: !isMock && tool.row.file && outcome.exchanges.length === 1 ? saveMock : undefined,
  });
  const program = textBox({ name: "transform", ariaLabel: "Transform", placeholder: "Tick fields in the reply, or write jq", value: recall(storageKey) ?? tool.transform });
  const saveButton = Object.assign(button("Save transform", saveTransform, "primary"), { title: "Ctrl+S" });
  const undoButton = button("Undo", () => setProgram(tool.transform), "quiet");
  const mappingNote = h("small", {}, "It takes the place of the route's responseMapping.");
  const facts = h("p.facts", { role: "status" });
  const steps = h("div.steps");
  const content = h("div.fills");
  const stale = h("p.notice", { hidden: true }, "The arguments have changed since this call.");
  const reshapeSoon = debounce(() => reshape().catch(showError), 150);
  let result = outcome.result;
  let isSaving = false;

  const isDraft = () => outcome.canTransform && program.value.trim() !== tool.transform.trim();

  /** @type {(path: import("./picks.js").Pick, isTicked: boolean, json: string) => Promise<void>} */
  async function tick(path, isTicked, json) {
    const mayReplace = picksOf(program.value) || (await ask("Replace the transform?", [h("p", {}, "Ticking starts a new one in place of this:"), code(program.value)], { risky: ["Replace"] }));
    setProgram(mayReplace ? withPick(program.value, path, isTicked, json) : program.value);
  }

  /** @param {string} text */
  function setProgram(text) {
    program.value = text;
    drawProgram();
    reshape().catch(showError);
  }

  function drawProgram() {
    if (outcome.canTransform) store(storageKey, isDraft() ? program.value : undefined);
    reply.showPicks(picksOf(program.value)?.picks ?? []);
    saveButton.hidden = !isDraft();
    undoButton.hidden = !isDraft();
    mappingNote.hidden = !isDraft() || !tool.hasMapping;
  }

  async function reshape() {
    const transform = program.value;
    const reshaped = await api("reshape", { call: outcome.id, transform });
    if (transform !== program.value) return;
    result = reshaped;
    drawResult();
  }

  function tag() {
    if (result.isError) return h("span.tag.error", {}, "Error");
    return isDraft() ? h("span.tag.warning", {}, "Preview") : h("span.tag.ok", {}, "Result");
  }

  function drawResult() {
    const { text, isError, detail } = result;
    const tokens = (/** @type {Result} */ some) => Math.ceil(some.text.length / charactersPerToken);
    fill(facts,
      tag(),
      !result.picture && [h("span", {}, count(text.length, "character")), h("b", {}, `about ${count(tokens(result), "token")}`)],
      text !== outcome.result.text && h("span", {}, `was ${tokens(outcome.result).toLocaleString("en")}`));
    const isExplainedAbove = tool.problems.some((problem) => fixFor(problem.message));
    fill(steps, isError && !isExplainedAbove && fixFor(detail || text), !isDraft() && tool.row.file && nextSteps(tool.row, result));
    fill(content, result.picture ? picture(result.picture) : code(text), detail && h("p.body.note.prose", {}, `Kept from the model: ${detail}`));
  }

  /**
   * Saves a change that leaves the reply as good as it was, so it stays in view.
   * @param {(route: RouteOutline, card: CardOutline) => Edit[]} editsOf
   */
  async function saveEdits(editsOf) {
    isSaving = true;
    try {
      const saved = await saveRouteEdits(tool.row, editsOf);
      tool = await api("tool", { id: tool.row.id });
      return saved;
    } finally {
      isSaving = false;
    }
  }

  async function saveTransform() {
    await reshape();
    if (result.isError) throw new Error("Not saved, as the transform fails on this reply.");
    const transform = program.value.trim();
    const saved = await saveEdits((route, card) => {
      if (card.foreign) throw new Error("A Fish Audio tool has no transform.");
      // Removing an override would only bring the base's value back.
      const none = card.base ? "null" : undefined;
      return [
        { path: [...route.path, "transform"], json: transform ? JSON.stringify(transform) : none, after: ["name", "path", "parameters", "responseMapping"] },
        ...(tool.hasMapping ? [{ path: [...route.path, "responseMapping"], json: none }] : []),
      ];
    });
    drawProgram();
    drawResult();
    if (saved) toast(`Saved the transform in ${tool.row.file}`);
  }

  /** @param {Exchange} exchange */
  async function saveMock(exchange) {
    const body = await api("mock", { call: outcome.id, index: outcome.exchanges.indexOf(exchange) });
    const name = await askForMockName(tool, exchange.statusText.toLowerCase() || "reply");
    // The body has been decoded, so its charset no longer holds.
    const contentType = exchange.headers["Content-Type"]?.[0].split(";")[0] ?? "text/plain";
    const saved = name && (await saveEdits((route, { foreign }) => [{
      path: [...route.path, foreign ? "mock_responses" : "mocks", "-"],
      json: objectOf([
        ["name", JSON.stringify(name)],
        [foreign ? "status_code" : "statusCode", String(exchange.status)],
        [foreign ? "content_type" : "contentType", JSON.stringify(contentType)],
        ["body", body],
      ]),
    }]));
    if (saved) toast(`Saved the mock in ${tool.row.file}`);
  }

  program.oninput = () => {
    drawProgram();
    reshapeSoon();
  };
  drawProgram();
  drawResult();
  if (isDraft()) reshape().catch(showError);
  const isGathered = outcome.exchanges.length > 1 && tool.row.file;
  const transform = outcome.canTransform
    ? h("div.transform", {}, h("code", {}, "jq"), program, h("div.row", {}, saveButton, undoButton), mappingNote)
    : isGathered && h("p.facts", {}, h("span", {}, "This comes from several replies. To keep less of it, edit its ", h("a.mono", { href: editHref(tool.row, "transform") }, "transform"), "."));
  const model = panel("What the model gets", copyButton("Copy", () => result.text), facts, transform, steps, content);
  const element = h("div.outcome", {}, stale, h("div.columns", {}, reply.element, model));
  return {
    element,
    save: () => isDraft() && saveButton.click(),
    /** @param {ToolDetail} next */
    isOutdatedBy: (next) => !isSaving && next.version !== tool.version,
    /** @type {(next: ToolDetail, typedArguments: string) => void} */
    follow(next, typedArguments) {
      tool = { ...next, version: tool.version };
      stale.hidden = typedArguments === call.arguments;
      element.classList.toggle("stale", !stale.hidden);
    },
  };
}

/**
 * @param {ToolDetail} tool
 * @param {string} stem
 * @returns {Promise<string | undefined>}
 */
async function askForMockName({ row, mocks }, stem) {
  let suggested = stem;
  for (let n = 2; mocks.includes(suggested); n++) suggested = `${stem} ${n}`;
  const name = h("input", { value: suggested });
  const hint = `It is written to ${row.file}, without the credentials that are recognised. Look it over for personal data before you share the file.`;
  if (!(await ask("Save the reply as a mock", field("Name", name, hint), { main: "Save mock" }))) return;
  if (mocks.includes(name.value)) throw new Error(`There is a mock “${name.value}” already. Choose another name.`);
  return name.value || suggested;
}
