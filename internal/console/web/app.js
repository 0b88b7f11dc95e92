// Shows the view that the address names, and keeps it in step with the disk.

import { Offline, api, catalog, href, refresh } from "./api.js";
import { createView } from "./create.js";
import { byId, showError } from "./dom.js";
import { unsaved } from "./drafts.js";
import { editView } from "./edit.js";
import { historyView } from "./history.js";
import { testView } from "./test.js";
import { toolsView } from "./tools.js";

// Asking is simpler than a stream, and holds none of the six connections that a browser allows.
const pollMs = 400;

/** @type {Record<string, () => View>} */
const builders = { tools: toolsView, test: testView, edit: editView, history: historyView, new: createView };
/** @type {Map<string, View>} */
const views = new Map();
const tabs = [...document.querySelectorAll("nav a")].filter((tab) => tab instanceof HTMLAnchorElement);
/** @type {View | undefined} */
let shown;
let showings = 0;
/** Whether the view was come to from another, and has not been offered the focus yet. */
let awaitsFocus = false;

async function show() {
  let [name, query] = location.hash.slice(1).split("?");
  if (!Object.hasOwn(builders, name)) name = "tools";
  if (name !== "history" && !catalog.files.length && !unsaved().length) name = "new";
  const params = new URLSearchParams(query);
  if (!views.has(name)) views.set(name, builders[name]());
  if (shown && shown !== views.get(name)) awaitsFocus = true;
  shown = /** @type {View} */ (views.get(name));
  if (!shown.element.isConnected) document.querySelector("main")?.append(shown.element);
  for (const view of views.values()) view.element.hidden = view !== shown;

  // A tab leads back to where it was left. Tools and Test show the same tool.
  const id = params.get("id");
  const isRoute = !catalog.builtIns.some((row) => row.id === id);
  for (const tab of tabs) {
    const view = tab.dataset.view ?? "";
    tab.ariaCurrent = view === name ? "page" : null;
    if (id && (view === "test" || (view === "tools" && isRoute))) tab.href = href(view, { id });
  }
  byId("path").textContent = catalog.demo ? "Demo: edits last until it stops" : catalog.path;
  const turn = ++showings;
  await shown.update(params);
  // An update that a later one has overtaken draws nothing, so there is nothing to focus yet.
  if (turn !== showings || !awaitsFocus) return;
  awaitsFocus = false;
  if (!document.activeElement?.closest("header.bar, main > :not([hidden]), dialog")) shown.focus?.();
}

/** @param {unknown} error */
function report(error) {
  if (!(error instanceof Offline)) return showError(error);
  byId("offline").textContent = `${error.message} What you typed is kept.`;
  byId("offline").hidden = false;
}

async function poll() {
  try {
    if (!document.hidden || !catalog.revision) {
      if (!catalog.revision || (await api("revision", {})) !== catalog.revision) await refresh();
      if (!byId("offline").hidden) await show();
      byId("offline").hidden = true;
      await shown?.tick?.();
    }
  } catch (error) {
    report(error);
  }
  setTimeout(poll, pollMs);
}

addEventListener("hashchange", show);
addEventListener("catalog", show);
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Offline) event.preventDefault();
  report(event.reason);
});
addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  let action;
  if (isShortcut && event.key.toLowerCase() === "s") action = () => shown?.save?.();
  else if (isShortcut && event.key === "Enter") action = () => shown?.submit?.();
  else if (event.key === "/" && !isTyping) action = () => shown?.element.querySelector("input")?.focus();
  else return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) action();
});
poll();
