// A JSON reply as a tree that folds, can be searched and copied, and has a tick box for each field.
// Only the rows that are unfolded are made, so a reply of megabytes opens at once.

import { button, copyButton, count, debounce, fill, h } from "./dom.js";
import { entries, indent, isContainer } from "./json.js";
import { startsWith } from "./picks.js";

/** @typedef {import("./picks.js").Pick} Pick */

const childrenAtOnce = 50;
const rowsUnfolded = 150;
const longestValue = 100;
const inlinePicture = /^"data:image\/[\w.+-]+;base64,[\w+/=]+"$/;

/**
 * @param {string} json
 * @param {(path: Pick, isTicked: boolean) => unknown} [tick] without it there are no tick boxes
 */
export function jsonTree(json, tick) {
  const search = h("input", { type: "search", placeholder: "Find in the reply", ariaLabel: "Find in the reply", spellcheck: false });
  const rows = h("div.tree", { tabIndex: 0 });
  /** @type {Map<HTMLInputElement, Pick>} */
  const boxes = new Map();
  /** @type {Pick[]} */
  let picks = [];
  let rowsLeft = 0;

  /**
   * @param {string} container
   * @param {Pick} path
   * @param {string} wanted only members that hold this are shown
   * @returns {HTMLElement}
   */
  function children(container, path, wanted) {
    const isList = container[0] === "[";
    const members = entries(container).filter(([key, value]) => holds(value, wanted) || (!isList && holds(key, wanted)));
    const element = h("div.children");
    let drawn = 0;
    const more = button("", drawMore, "quiet");
    function drawMore() {
      const next = members.slice(drawn, drawn + childrenAtOnce);
      rowsLeft -= next.length;
      more.before(...next.map(([key, value], i) => {
        // The first item of a list stands for the rest. A key that matches shows all that is under it.
        const unfolds = wanted ? holds(value, wanted) : !isList || drawn + i === 0;
        return node(key, value, [...path, isList ? null : key], unfolds && rowsLeft > 0, !isList && holds(key, wanted) ? "" : wanted);
      }));
      drawn += next.length;
      more.textContent = `Show more (${(members.length - drawn).toLocaleString("en")} left)`;
      more.hidden = drawn === members.length;
    }
    element.append(more);
    drawMore();
    return element;
  }

  /** @type {(key: string, value: string, path: Pick, isOpen: boolean, wanted: string) => HTMLElement} */
  function node(key, value, path, isOpen, wanted) {
    const isItem = path.at(-1) === null;
    const canFold = isContainer(value) && !/^.\s*.$/.test(value);
    const fold = h("button.fold", { type: "button", ariaLabel: `Unfold ${key}`, onclick: () => show(fold.ariaExpanded !== "true") }, "▸");
    const gist = h("span.gist", { onclick: () => fold.click() });
    const element = h("div", {},
      h("div.node", {},
        canFold ? fold : h("span.fold"),
        isItem ? h("span.position", {}, key) : h("label", {}, tickBox(path), marked(key, wanted || query())),
        canFold ? gist : leaf(value, wanted),
        Object.assign(copyButton("Copy", () => (value[0] === '"' ? JSON.parse(value) : indent(value))), { ariaLabel: `Copy ${key}`, tabIndex: -1 })));

    /** @param {boolean} unfolded */
    function show(unfolded) {
      fold.ariaExpanded = String(unfolded);
      if (unfolded && element.children.length === 1) element.append(children(value, path, wanted));
      element.children[1]?.toggleAttribute("hidden", !unfolded);
      if (!unfolded) gist.textContent = value.slice(0, longestValue).replace(/\s+/g, " ");
      else gist.textContent = value[0] === "[" ? count(entries(value).length, "item") : "";
    }
    if (canFold) show(isOpen);
    return element;
  }

  /** @param {Pick} path */
  function tickBox(path) {
    if (!tick) return;
    const box = h("input", { type: "checkbox", oninput: () => tick(path, box.checked) });
    boxes.set(box, path);
    showTick(path, box);
    return box;
  }

  /** @type {(path: Pick, box: HTMLInputElement) => void} */
  function showTick(path, box) {
    const covering = picks.find((pick) => startsWith(path, pick));
    box.checked = Boolean(covering);
    box.disabled = Boolean(covering && covering.length < path.length);
    box.indeterminate = !covering && picks.some((pick) => startsWith(pick, path));
  }

  const query = () => search.value.trim().toLowerCase();

  function draw() {
    boxes.clear();
    rowsLeft = rowsUnfolded;
    const top = children(json.trimStart(), [], query());
    fill(rows, top.children.length > 1 ? top : h("p.note", {}, query() ? "Nothing matches." : json));
  }

  search.oninput = debounce(draw, 150);
  // Each unfolding by hand may open as much below it as the first drawing did.
  rows.addEventListener("click", () => (rowsLeft = rowsUnfolded), { capture: true });
  draw();
  return {
    search,
    rows,
    /** @param {Pick[]} ticked */
    showPicks(ticked) {
      picks = ticked;
      boxes.forEach(showTick);
    },
  };
}

/** @type {(text: string, wanted: string) => boolean} */
const holds = (text, wanted) => !wanted || text.toLowerCase().includes(wanted);

/**
 * @param {string} json
 * @param {string} wanted
 */
function leaf(json, wanted) {
  if (inlinePicture.test(json)) return h("img.picture", { src: JSON.parse(json), alt: "A picture in the reply" });
  const value = h("span", { className: `value ${json[0] === '"' ? "string" : "literal"}` }, marked(json.slice(0, longestValue), wanted));
  if (json.length > longestValue) value.append(button(`… ${count(json.length, "character")}`, () => fill(value, marked(json, wanted)), "quiet"));
  return value;
}

/**
 * @param {string} text
 * @param {string} wanted
 * @returns {Child}
 */
function marked(text, wanted) {
  const at = wanted ? text.toLowerCase().indexOf(wanted) : -1;
  return at < 0 ? text : [text.slice(0, at), h("mark", {}, text.slice(at, at + wanted.length)), text.slice(at + wanted.length)];
}
