// Talks to the console, and holds the catalog that every view shows.

import { parseExact } from "./json.js";

/** The console did not answer, so the request may be tried again. */
export class Offline extends Error {}

/**
 * @template {keyof Api} Name
 * @param {Name} name
 * @param {Api[Name][0]} input
 * @returns {Promise<Api[Name][1]>}
 */
export async function api(name, input) {
  let response, text;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(input) });
    text = await response.text();
  } catch {
    throw new Offline("The console is not answering.");
  }
  if (response.status === 401) throw new Offline("The console was restarted. Open its new link in this browser, and this page will go on.");
  if (!response.ok) throw new Error(response.status === 400 ? JSON.parse(text).error : text);
  return /** @type {Api[Name][1]} */ (parseExact(text));
}

/** @type {Catalog} */
export let catalog = { revision: "", path: "", demo: false, mock: false, restart: "", egressAllow: "", given: [], files: [], tools: [], problems: [] };

/** Fetches the catalog, and tells the page when it is a new one. */
export async function refresh() {
  const next = await api("catalog", {});
  if (next.revision === catalog.revision) return;
  catalog = next;
  dispatchEvent(new Event("catalog"));
}

/**
 * @param {string} view
 * @param {Record<string, string>} [params]
 */
export function href(view, params = {}) {
  return `#${view}?${new URLSearchParams(params)}`;
}

/** @param {ToolRow} row */
export function editHref(row) {
  return href("edit", { file: row.file, line: String(row.line), route: row.route });
}

/**
 * Returns a function that runs a request, and drops its answer when a later one has been started.
 * @returns {<T>(request: Promise<T>) => Promise<T | undefined>}
 */
export function latestOnly() {
  let started = 0;
  return async (request) => {
    const turn = ++started;
    const answer = await request;
    return turn === started ? answer : undefined;
  };
}
