// Colours for one line of YAML or JSON. It looks at no other line, so a long file costs no more than a short one.

import { h } from "./dom.js";

const quoted = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const slot = /(\{\{[^{}]*\}\}|\$\{[^{}]*\})/;
const token = new RegExp([
  String.raw`(?<comment>(?<!\S)#.*)`,
  String.raw`(?<key>(?<=^[\s-]*|[{,]\s*)(?:(?:${quoted})(?=\s*:)|[\w$.<-]+(?=:(?:\s|$))))`,
  String.raw`(?<string>(?<=(?:^|[:,[-])\s*)(?:${quoted}))`,
  String.raw`(?<literal>(?<=(?:: |[[,]|- )\s*)(?:-?\d[\d.]*|true|false|null|[&*][\w-]+)(?=\s*(?:[,\]}#]|$)))`,
].join("|"), "g");
const longestColoured = 2000;

/**
 * @param {string} line
 * @returns {Child[]}
 */
export function coloured(line) {
  if (line.length > longestColoured) return [line];
  const pieces = [];
  let done = 0;
  for (const match of line.matchAll(token)) {
    const kind = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name]);
    pieces.push(withSlots(line.slice(done, match.index)), h("span", { className: kind }, withSlots(match[0])));
    done = match.index + match[0].length;
  }
  return [pieces, withSlots(line.slice(done))];
}

/** @param {string} text */
function withSlots(text) {
  return text.split(slot).map((piece, i) => (i % 2 ? h("span.slot", {}, piece) : piece));
}
