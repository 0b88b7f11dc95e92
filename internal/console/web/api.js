// Talks to the console, and holds the catalog that every view shows.

/** The console did not answer, so the request may be tried again. */
export class Offline extends Error {}

// An answer may redraw the page, and a control that is replaced between press and release loses its click.
// So answers wait for the release. A menu swallows that, hence the limit.
const longestPressMs = 1000;
let released = Promise.resolve();
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    setTimeout(resolve, longestPressMs);
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
  });
});

/**
 * @template {keyof Api} Name
 * @param {Name} name
 * @param {Api[Name][0]} input
 * @param {AbortSignal} [signal]
 * @returns {Promise<Api[Name][1]>}
 */
export async function api(name, input, signal) {
  let response, text;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(input), signal });
    text = await response.text();
  } catch {
    throw new Offline("The console is not answering.");
  }
  await released;
  if (response.status === 401) throw new Offline("The console was restarted. Open its new link in this browser, and this page will go on.");
  if (!response.ok) throw new Error(response.status === 400 ? JSON.parse(text).error : text);
  return JSON.parse(text);
}

/** @type {Catalog} */
export let catalog = { revision: "", path: "", demo: false, mock: false, restart: "", egressAllow: "", given: [], files: [], tools: [], builtIns: [], problems: [] };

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

/**
 * The link to a route's form. The line only tells routes of the same name apart.
 * @param {{file: string, route: string, line: number}} place
 * @param {string} [field] the key to put the focus on
 */
export function editHref({ file, route, line }, field) {
  return href("edit", { file, route, line: String(line), ...(field && { field }) });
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
