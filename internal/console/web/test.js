// Test: the list of tools beside the bench of the chosen one.

import { api, catalog, href, latestOnly } from "./api.js";
import { bench } from "./bench.js";
import { fill, h } from "./dom.js";
import { sidebar, split, toolItems } from "./sidebar.js";
import { chosenTool, noTool } from "./tools.js";

/** @type {RecordedCall | undefined} The call that the next showing of its tool is to repeat. */
let toRepeat;

/** @param {RecordedCall} call */
export function runAgain(call) {
  toRepeat = call;
  location.hash = href("test", { id: call.tool });
}

/** @returns {View} */
export function testView() {
  const list = sidebar("tool");
  const page = h("div.page.testing");
  const latest = latestOnly();
  /** @type {Map<string, ReturnType<typeof bench>>} Each tool keeps its last result. */
  const benches = new Map();
  /** @type {ReturnType<typeof bench> | undefined} */
  let shown;

  return {
    element: split(list.element, page),
    focus: () => shown?.focus(),
    submit: () => shown?.send(),
    save: () => shown?.save(),
    async update(params) {
      const row = chosenTool(params);
      const builtIns = catalog.builtIns.map(({ id, name }) => ({ href: href("test", { id }), label: name, words: "built-in", mark: "built-in", isBuiltIn: true }));
      list.show([...builtIns, ...toolItems("test")], href("test", { id: row?.id ?? "" }));
      const tool = await latest(Promise.resolve(row && api("tool", { id: row.id })));
      if (!row) {
        shown = undefined;
        return fill(page, noTool(params));
      }
      if (!tool) return;
      shown = benches.get(row.id) ?? bench(tool);
      benches.set(row.id, shown);
      if (!shown.element.isConnected) fill(page, shown.element);
      shown.follow(tool);
      if (toRepeat?.tool === row.id) shown.repeat(toRepeat);
      toRepeat = undefined;
    },
  };
}
