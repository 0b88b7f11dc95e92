// The searchable list beside Tools, Test and Edit.

import { api, catalog, href } from "./api.js";
import { count, debounce, fill, h, method } from "./dom.js";

/** @typedef {{href: string, label: string, words: string, tool?: string, method?: string, mark?: string, isFile?: boolean, isBuiltIn?: boolean}} Item */

// Rows are made as they scroll into sight, since thousands at once take too long.
const pageSize = 80;

/** @param {string} noun what is searched, in the singular */
export function sidebar(noun) {
  /** @type {Item[]} */ let items = [];
  /** @type {Item[]} */ let matches = [];
  let current = "";
  /** @type {string[]} The tools that a model's search finds for what is typed, the best first. */
  let ranked = [];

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

  /**
   * A name that holds what was typed comes first, then the server's ranking, then any other match of the letters.
   * @param {string[]} words
   */
  function find(words) {
    const holdsAll = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const found = new Set([
      ...items.filter((item) => item.label === words[0]),
      ...items.filter((item) => holdsAll(item.label)),
      ...ranked.flatMap((tool) => items.filter((item) => item.tool === tool)),
      ...items.filter((item) => holdsAll(`${item.label} ${item.words}`)),
    ]);
    return [...found];
  }

  async function rank() {
    const query = search.value;
    const answer = await api("search", { query });
    if (query !== search.value) return;
    ranked = answer;
    draw();
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    matches = words.length ? find(words) : items;
    fill(list, matches.slice(0, Math.max(pageSize, list.scrollTop && list.children.length)).map(row), !matches.length && h("p.note", {}, "Nothing matches."));
    // The list is one stop for Tab, and the arrow keys move within it.
    (list.querySelector("[aria-current]") ?? list.querySelector("a"))?.removeAttribute("tabindex");
    const size = (/** @type {Item[]} */ some) => some.filter((item) => !item.isFile && !item.isBuiltIn).length;
    total.textContent = (words.length ? `${size(matches).toLocaleString("en")} of ` : "") + count(size(items), noun);
  }

  const rankSoon = debounce(rank, 80);
  search.oninput = () => {
    list.scrollTop = 0;
    draw();
    rankSoon();
  };
  list.onscroll = () => {
    const drawn = list.children.length;
    if (list.scrollHeight - list.scrollTop < 2 * list.clientHeight) list.append(...matches.slice(drawn, drawn + pageSize).map(row));
  };
  element.onkeydown = async (event) => {
    const from = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Enter" && from === search) {
      await rank();
      list.querySelector("a")?.click();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const stops = [search, ...list.querySelectorAll("a")];
      stops[stops.findIndex((stop) => stop === from) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    }
  };

  return {
    element,
    /** @type {(all: Item[], currentHref: string) => void} */
    show(all, currentHref) {
      items = all;
      current = currentHref;
      draw();
    },
  };
}

/** @param {ToolRow} row */
export function markOf(row) {
  return { served: "", off: "off", withheld: "fault", filtered: "filtered", unlisted: "unlisted" }[row.state];
}

/**
 * @param {string} view
 * @returns {Item[]}
 */
export function toolItems(view) {
  return catalog.tools.map((row) => ({
    href: href(view, { id: row.id }), label: row.name || "unnamed", tool: row.name, method: row.method, mark: markOf(row),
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
  list.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a")) element.classList.remove("browsing");
  });
  element.prepend(toggle);
  return element;
}
