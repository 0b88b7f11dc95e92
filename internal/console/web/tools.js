// Tools: what the model sees of each.

import { api, catalog, editHref, href, latestOnly } from "./api.js";
import { copyButton, count, emptyState, fill, h, method, panel, segments, toast, whileBusy } from "./dom.js";
import { asTyped, code, indent, isOff } from "./json.js";
import { fieldOf } from "./group.js";
import { problemList } from "./problems.js";
import { saveRouteEdits } from "./quicksave.js";
import { sidebar, split, toolItems } from "./sidebar.js";

/** @returns {View} */
export function toolsView() {
  const list = sidebar("tool");
  const page = h("div.page");
  const latest = latestOnly();
  let mode = "Summary";

  /** @param {ToolDetail} tool */
  function draw(tool) {
    const { row } = tool;
    const json = indent(tool.definition);
    const switchTo = (/** @type {string} */ label) => {
      mode = label;
      draw(tool);
    };
    const elsewhere = catalog.problems.filter((problem) => !problem.warning && !tool.problems.some((own) => own.file === problem.file && own.line === problem.line));
    const served = catalog.tools.filter((other) => other.state === "served");
    const tokens = served.reduce((sum, other) => sum + other.tokens, 0);
    fill(page,
      toolHeading(row, onOffSwitch(row), h("a.button", { href: editHref(row) }, "Edit"), h("a.button.primary", { href: href("test", { id: row.id }) }, "Test")),
      stateNote(row),
      problemList(tool.problems),
      panel(["What the model sees", h("small", {}, `about ${count(row.tokens, "token")}`)],
        [copyButton("Copy", () => json), segments(["Summary", "JSON"], mode, switchTo)],
        mode === "JSON" ? code(json) : summary(tool)),
      h("p.note", {}, `A client is offered ${count(served.length, "tool")}, about ${count(tokens, "token")} in all.`),
      elsewhere.length > 0 && [h("h2", {}, `${count(elsewhere.length, "fault")} elsewhere`), problemList(elsewhere)]);
  }

  return {
    element: split(list.element, page),
    async update(params) {
      const row = chosenTool(params);
      list.show(toolItems("tools"), href("tools", { id: row?.id ?? "" }));
      const tool = await latest(Promise.resolve(row && api("tool", { id: row.id })));
      if (tool) draw(tool);
      else if (!row) fill(page, noTool(params));
    },
  };
}

/** @param {URLSearchParams} params */
export function chosenTool(params) {
  return params.has("id") ? [...catalog.tools, ...catalog.builtIns].find((row) => row.id === params.get("id")) : catalog.tools.at(0);
}

/** @param {URLSearchParams} params */
export function noTool(params) {
  const state = catalog.tools.length
    ? emptyState(`There is no tool ${params.get("id")}`, "It may have been renamed or removed. Choose one from the list.")
    : emptyState("No tools yet", "Each route of a saved card becomes a tool.", h("a.button.primary", { href: "#new" }, "Make a card"));
  return [state, problemList(catalog.problems.filter((problem) => !problem.warning))];
}

/**
 * @param {ToolRow} row
 * @param {Child[]} actions
 */
export function toolHeading(row, ...actions) {
  return h("header.heading", {},
    h("div", {},
      h("h1.mono", {}, row.name || "unnamed"),
      row.file
        ? h("p", {}, method(row.method), row.path && h("code", {}, row.path), h("a", { href: editHref(row) }, `${row.file}:${row.line}`))
        : h("p", {}, "Built in. Try it as a model would under --search.")),
    h("div.row", {}, actions));
}

/** @param {ToolRow} row */
export function stateNote(row) {
  const why = {
    served: "",
    off: "It is switched off, on its route or on its card.",
    withheld: "It is withheld until its fault is fixed.",
    filtered: "It is left out by --tools or --read-only.",
    unlisted: "It is only for steps and logins, so test it through a tool that uses it.",
  }[row.state];
  return why && h("p.notice", {}, `No model sees this tool, and it cannot be called. ${why}`);
}

/** @param {ToolRow} row */
function onOffSwitch(row) {
  const input = h("input", { type: "checkbox", role: "switch", name: "enabled", checked: row.state !== "off" });
  input.onclick = (event) => {
    event.preventDefault(); // it moves once the file has changed
    const turnOn = row.state === "off";
    whileBusy(input, async () => {
      const saved = await saveRouteEdits(row, (route, card) => {
        if (turnOn && isOff(fieldOf(fieldOf(card.json, "config"), "enabled"))) throw new Error("The whole card is switched off. Switch it on under Edit.");
        return [{ path: [...route.path, "enabled"], json: turnOn ? undefined : "false", after: ["name"] }];
      });
      if (saved) toast(`${row.name} is switched ${turnOn ? "on" : "off"}`);
    });
  };
  return h("label.switch", {}, input, "Enabled");
}

/** @param {ToolDetail} tool */
function summary(tool) {
  /** @type {Definition} */
  const definition = JSON.parse(tool.definition);
  const { properties = {}, required = [] } = definition.inputSchema;
  const parameters = Object.entries(properties).map(([name, property]) =>
    h("div.parameter", {},
      h("dt", {}, h("code", {}, name), h("small", {}, `${property.type ?? "any"}${required.includes(name) ? ", required" : ""}`)),
      h("dd", {}, property.description,
        property.enum && h("small", {}, `One of ${property.enum.join(", ")}`),
        property.default !== undefined && h("small", {}, `Default ${asTyped(JSON.stringify(property.default))}`))));
  return [
    h("div.body", {},
      definition.description ? h("p.prose", {}, definition.description) : h("p.note", {}, "No description. The model has only the name to go by."),
      h("span.tag", {}, tool.readOnly ? "Read-only" : "Changes data")),
    parameters.length ? h("dl", {}, parameters) : h("p.parameter.note", {}, "It takes no arguments."),
  ];
}
