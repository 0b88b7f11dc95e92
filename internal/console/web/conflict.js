// The question for a save over a file that has changed on disk.

import { ask, h } from "./dom.js";

/** @type {Record<string, string>} */
const lineKinds = { "+": "added", "-": "removed", "@": "note", " ": "unchanged" };

/**
 * @param {Opened} disk
 * @param {Comparison} comparison
 * @returns {Promise<"both" | "mine" | "disk" | "cancel">}
 */
export async function askAboutConflict(disk, comparison) {
  const canMerge = Boolean(comparison.merged && disk.version);
  const answer = await ask(`${disk.file} was ${disk.version ? "changed" : "removed"} on disk`,
    [
      h("p", {}, `Nothing was saved. ${canMerge ? "The changes are on different lines, so both can be kept." : "The changes clash. Cancel leaves both as they are."}`),
      diff("Changed on disk", "lost if you overwrite", comparison.disk),
      diff("Your edits", "lost if you discard", comparison.mine),
    ],
    { risky: ["Discard mine", "Overwrite with mine"], main: canMerge ? "Keep both" : undefined });
  if (answer === "Keep both") return "both";
  if (answer === "Overwrite with mine") return "mine";
  return answer ? "disk" : "cancel";
}

/**
 * @param {string} title
 * @param {string} risk
 * @param {string} hunks of a unified diff
 */
function diff(title, risk, hunks) {
  const lines = hunks.trimEnd().split("\n").map((line) => h("div", { className: lineKinds[line[0]] ?? "" }, line.replace(/^@@ -(\d+).*/, "From line $1")));
  return [h("h2", {}, title, h("small", {}, risk)), h("pre.code.diff", { tabIndex: 0, ariaLabel: title }, hunks ? lines : "No line differs.")];
}
