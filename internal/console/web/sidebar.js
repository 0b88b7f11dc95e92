// The searchable list beside Tools, Test and Edit.

import { catalog, href } from "./api.js";
import { count, fill, h, method } from "./dom.js";

/** @typedef {{href: string, label: string, words: string, method?: string, mark?: string, isFile?: boolean}} Item */

// Rows are made as they scroll into sight, since thousands at once take too long.
const pageSize = 80;

/** @param {string} noun what is searched, in the singular */
export function sidebar(noun) {
  /** @type {Item[]} */ let items = [];
  /** @type {Item[]} */ let matches = [];
  let current = "";

  const search = h("input", { type: "search", placeholder: `Find a ${noun}`, ariaLabel: `Find a ${noun}`, spellcheck: false });
  const list = h("div.list", { tabIndex: -1 });
  const total = h("footer", { role: "status" });
  const element = h("aside.sidebar", {}, h("div.search", {}, search, h("kbd", { ariaHidden: "true" }, "/")), list, total);

  /** @param {Item} item */
  function row(item) {
    const link = h("a", { href: item.href, className: item.isFile ? "file" : "", title: item.label, tabIndex: -1, ariaCurrent: item.href === current ? "true" : null },
      item.method && method(item.method),
      h("span.label", {}, item.label),
      item.mark && h("span", { className: `mark ${item.mark}` }, item.mark));
    link.setAttribute("name", item.href);
    return link;
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const holdsAll = (/** @type {string} */ text) => words.every((word) => text.includes(word));
    matches = items;
    if (words.length) {
      const rank = (/** @type {Item} */ item) => Number(holdsAll(item.label.toLowerCase())) + Number(item.label === words[0]);
      matches = items.filter((item) => holdsAll(`${item.label} ${item.words}`.toLowerCase())).sort((a, b) => rank(b) - rank(a));
    }
    fill(list, matches.slice(0, Math.max(pageSize, list.scrollTop && list.children.length)).map(row), !matches.length && h("p.note", {}, "Nothing matches."));
    // The list is one stop for Tab, and the arrow keys move within it.
    (list.querySelector("[aria-current]") ?? list.querySelector("a"))?.removeAttribute("tabindex");
    const size = (/** @type {Item[]} */ some) => some.filter((item) => !item.isFile).length;
    total.textContent = (words.length ? `${size(matches).toLocaleString("en")} of ` : "") + count(size(items), noun);
  }

  search.oninput = () => ((list.scrollTop = 0), draw());
  list.onscroll = () => {
    const drawn = list.children.length;
    if (list.scrollHeight - list.scrollTop < 2 * list.clientHeight) list.append(...matches.slice(drawn, drawn + pageSize).map(row));
  };
  element.onkeydown = (event) => {
    const from = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Enter" && from === search) return void list.querySelector("a")?.click();
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const next = from === search ? list.firstElementChild : event.key === "ArrowDown" ? from.nextElementSibling : (from.previousElementSibling ?? search);
    if (next instanceof HTMLElement) next.focus();
  };

  return {
    element,
    /** @type {(all: Item[], currentHref: string) => void} */
    show(all, currentHref) {
      [items, current] = [all, currentHref];
      draw();
    },
  };
}

/** @param {ToolRow} row */
export function markOf(row) {
  return { served: "", off: "off", withheld: "fault", filtered: "filtered" }[row.state];
}

/**
 * @param {string} view
 * @returns {Item[]}
 */
export function toolItems(view) {
  return catalog.tools.map((row) => ({
    href: href(view, { id: row.id }), label: row.name || "unnamed", method: row.method, mark: markOf(row),
    words: `${row.method} ${row.path} ${row.summary} ${row.file} ${markOf(row)}`,
  }));
}

/**
 * The list beside a page. On a phone it shows one of the two.
 * @param {HTMLElement} list
 * @param {HTMLElement} page
 */
export function split(list, page) {
  const element = h("div.split", {}, list, page);
  const toggle = h("button.browse", { type: "button", onclick: () => element.classList.toggle("browsing") }, "Browse");
  list.addEventListener("click", (event) => event.target instanceof Element && event.target.closest("a") && element.classList.remove("browsing"));
  element.prepend(toggle);
  return element;
}
