// Edit: one file's draft, as a form or as text.

import { Offline, api, catalog, editHref, href, latestOnly } from "./api.js";
import { ask, button, count, debounce, emptyState, fill, focusNamed, h, messageOf, segments, showError, toast } from "./dom.js";
import { Draft, draftOf, drafts, unsaved } from "./drafts.js";
import { textEditor } from "./editor.js";
import { cardForm } from "./form.js";
import { problemList } from "./problems.js";
import { markOf, sidebar, split } from "./sidebar.js";

/** @returns {View} */
export function editView() {
  const list = sidebar("route");
  const [heading, notices, content] = [h("header.heading"), h("div.stack"), h("div.stack.content")];
  const [tally, problems, scroller] = [h("summary"), h("div"), h("div.page", {}, notices, content)];
  // Problems stay at the foot, where their coming and going moves nothing that is being typed in.
  const dock = h("details.dock", {}, tally, problems);
  const page = h("div.editing", {}, heading, scroller, dock);
  const latest = latestOnly();
  /** @type {Field[] | undefined} */ let fields;
  /** @type {Draft} */ let draft;
  /** The path of the route, or of a card without any, that the form shows. */
  let chosen = "";
  let mode = "Form";
  let address = "";
  /** Why the form shows a value that the text has not taken. */
  let refusal = "";

  const checkSoon = debounce(() => draft.check().then(drawState), 200);
  const settleSoon = debounce(() => settle().catch((error) => error instanceof Offline || showError(error)), 250);
  const editor = textEditor((text) => (draft.type(text), drawHeading(), checkSoon()));

  /** @type {import("./form.js").Changes} */
  const changes = {
    type: (edit) => (draft.queue(edit), drawHeading(), settleSoon()),
    async reshape(edit, focus) {
      draft.queue(edit);
      await settle();
      draw();
      if (!focus) return;
      focusNamed(content, focus);
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.select(); // typing replaces a made-up name
    },
  };

  async function settle() {
    try {
      await draft.settle();
    } catch (error) {
      if (!(error instanceof Offline)) refusal = messageOf(error);
      throw error;
    } finally {
      drawState();
    }
  }

  function selection() {
    const all = (draft.cards ?? []).flatMap((card) => (card.routes.length ? card.routes : [undefined]).map((route) => ({ card, route })));
    return all.find(({ card, route }) => (route ?? card).path.join("/") === chosen) ?? all.at(0);
  }

  /** @type {(next: string, line?: number) => Promise<void>} */
  async function switchTo(next, line = selection()?.route?.line) {
    await draft.settle();
    if (next === "Form") await draft.outline();
    mode = next;
    draw();
    if (mode === "Text") editor.goTo(line ?? 1);
  }

  /** @param {boolean} thenTest */
  async function save(thenTest) {
    await settle();
    if (draft.isUnsaved) {
      await draft.outline();
      drawState();
      if (!(await acceptsFaults(draft))) return;
      const saved = await draft.save();
      if (draft.formIsBehind || !content.contains(document.activeElement)) draw();
      else drawState();
      if (!saved) return;
      toast(`Saved ${draft.file}`);
    }
    const route = selection()?.route;
    const named = catalog.tools.filter((row) => row.file === draft.file && row.route === route?.value.name);
    const tool = named.find((row) => row.line === route?.line) ?? named.at(0);
    if (thenTest) location.hash = href("test", tool && { id: tool.id });
  }

  async function discard() {
    if (!(await ask(`Discard your edits of ${draft.file}?`, h("p", {}, draft.version ? "The file stays as it is on disk." : "The card has never been saved."), "Discard"))) return;
    await draft.discard();
    if (draft.version) draw();
    else location.hash = "#new";
  }

  let headingState = "";
  function drawHeading() {
    const state = [draft.file, draft.isUnsaved, draft.version, mode].join();
    if (state === headingState) return; // a button that is replaced between press and release loses its click
    headingState = state;
    fill(heading,
      h("div", {}, h("h1.mono", {}, draft.file), h("p", { role: "status" }, !draft.version ? "Not saved yet" : draft.isUnsaved ? "Unsaved changes" : "Saved")),
      h("div.row", {},
        segments(["Form", "Text"], mode, (label) => switchTo(label)),
        draft.isUnsaved && button("Discard", discard, "quiet"),
        Object.assign(button("Save", () => save(false)), { title: "Ctrl+S" }),
        Object.assign(button(draft.isUnsaved ? "Save and test" : "Test", () => save(true), "primary"), { title: "Ctrl+Enter" })));
  }

  /**
   * Offers to declare a placeholder that was typed into the route that the form shows.
   * @param {Problem} problem
   */
  function declaration({ message, line }) {
    const [, name, pathName] = /^\{\{(.+?)\}\} is neither a parameter|^URL placeholder \{(.+?)\}/.exec(message) ?? [];
    const route = mode === "Form" && (name || pathName) && draft.routeAt(line, null)?.route;
    if (!route || route !== selection()?.route) return;
    const [path, parameters] = [[...route.path, "parameters"], /** @type {JsonObject[]} */ (route.value.parameters ?? [])];
    if (parameters.some((parameter) => parameter.name === pathName)) return;
    const json = JSON.stringify(name ? { name } : { name: pathName, in: "path" });
    const add = () => changes.reshape({ path: [...path, "-"], json }, [...path, parameters.length, "description"].join("/"));
    return h("div.mend", {}, h("div.row", {}, button(`Add the parameter ${name ?? pathName}`, add)));
  }

  function drawState() {
    drawHeading();
    fill(notices,
      refusal && h("p.notice.error", {}, `One of your changes is not in the file. ${refusal}.`),
      draft.changedOnDisk && h("p.notice", { role: "alert" }, "This file has changed on disk. Your edits are kept, and saving will ask which to keep."),
      draft.notes.length > 0 && h("ul.notice", { tabIndex: 0 }, draft.notes.map((note) => h("li", {}, note))));
    const faults = draft.problems.filter((problem) => !problem.warning).length;
    const warnings = draft.problems.length - faults;
    if (faults > 0 !== Boolean(tally.querySelector(".fault"))) dock.open = faults > 0;
    fill(tally, faults > 0 && h("b.fault", {}, count(faults, "fault")), warnings > 0 && h("b.warning", {}, count(warnings, "warning")), !draft.problems.length && "No faults");
    fill(problems, problemList(draft.problems.map((problem) => ({ ...problem, source: "" })), { withFile: false, mend: declaration, go: (problem) => switchTo("Text", problem.line) }));
    if (mode === "Text") editor.show(draft.text, draft.problems);
    const current = selection();
    list.show(items(draft), mode === "Form" && current?.route ? routeHref(draft.file, current.route) : href("edit", { file: draft.file }));
  }

  function draw() {
    const current = selection();
    if (mode === "Text") editor.element.isConnected || fill(content, editor.element);
    else if (!current || current.card.foreign) {
      const why = current ? "A Fish Audio tool has fields of its own." : "The file holds no card that can be read.";
      fill(content, emptyState("This file is edited as text", why, button("Show the text", () => switchTo("Text"), "primary")));
    } else {
      const { card, route } = current;
      const routes = [...card.path, "config", "routes"];
      const add = () => {
        chosen = [...routes, card.routes.length].join("/");
        return changes.reshape({ path: [...routes, "-"], json: JSON.stringify({ name: `Route ${card.routes.length + 1}`, path: "/" }) }, `${chosen}/name`);
      };
      const remove = async () => (await ask(`Remove the route ${route?.value.name ?? ""}?`, h("p", {}, "The file changes when you save."), "Remove")) && changes.reshape({ path: route?.path ?? [] });
      fill(content, cardForm(fields ?? [], card, route, changes, {
        route: [button("Remove route", remove, "quiet"), button("Add route", add, "quiet")],
        card: !route && button("Add route", add, "quiet"),
      }));
    }
    [draft.formIsBehind, refusal] = [false, ""];
    drawState();
  }

  /** @param {URLSearchParams} params */
  async function load(params) {
    const file = params.get("file") ?? (draft && drafts.has(draft.file) ? draft.file : (unsaved().at(0)?.file ?? catalog.files[0]));
    const next = draftOf(file);
    [fields] = await Promise.all([fields ?? api("fields", {}), next.follow()]);
    await next.settle();
    if (next !== draft || mode === "Form") await next.outline();
    return next;
  }

  page.onkeydown = (event) => {
    if (!["s", "Enter"].includes(event.key) || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.target?.dispatchEvent(new Event("change")); // a new name or an emptied field counts once it is left
    /** @type {HTMLElement | null} */ (heading.querySelector(event.key === "s" ? "[name=Save]" : ".primary"))?.click();
  };

  return {
    element: split(list.element, page),
    focus: () => content.querySelector("textarea")?.focus({ preventScroll: true }),
    async update(params) {
      const next = await latest(load(params)).catch((error) => {
        if (error instanceof Offline) throw error;
        for (const part of [heading, notices, tally, problems]) fill(part);
        [headingState, address] = ["", ""];
        fill(content, emptyState("This file cannot be edited here", messageOf(error)));
        list.show(items(), "");
      });
      if (!next) return;
      const moved = next !== draft || address !== location.hash;
      const line = Number(params.get("line"));
      if (next !== draft) mode = next.cards?.some((card) => !card.foreign) ? "Form" : "Text";
      [draft, address] = [next, location.hash];
      if (!moved) return draft.formIsBehind ? draw() : drawState();
      if (params.has("text")) mode = "Text";
      if (params.has("file")) chosen = params.get("at") ?? draft.routeAt(line, params.get("route"))?.route.path.join("/") ?? "";
      draw();
      scroller.scrollTop = 0;
      if (mode === "Text" && (line || params.has("at"))) editor.goTo(line || (selection()?.route?.line ?? 1));
    },
  };
}

/**
 * Asks before a save that would withhold a tool. A text that does not parse is for the console to refuse.
 * @param {Draft} draft
 */
async function acceptsFaults(draft) {
  const known = new Set(catalog.problems.filter((problem) => problem.file === draft.file).map((problem) => problem.message));
  const faults = draft.problems.filter((problem) => !problem.warning && !known.has(problem.message));
  if (!faults.length || !draft.cards?.length) return true;
  const text = h("p", {}, "A route or card with a fault is withheld from every server that has loaded this file.");
  return ask(`Save with ${count(faults.length, "fault")}?`, [text, h("ul", {}, faults.slice(0, 5).map((fault) => h("li", {}, `Line ${fault.line}: ${fault.message}`)))], "Save anyway");
}

/**
 * @param {string} file
 * @param {RouteOutline} route
 */
export function routeHref(file, route) {
  return href("edit", { file, at: route.path.join("/") });
}

/**
 * Every file with its routes: the open one as it is being edited, the others as they are served.
 * @param {Draft} [open]
 */
function items(open) {
  /** @type {Map<string, import("./sidebar.js").Item[]>} */
  const routes = new Map([...catalog.files, ...unsaved().map((draft) => draft.file)].sort().map((file) => [file, []]));
  for (const row of catalog.tools) {
    routes.get(row.file)?.push({ href: editHref(row), label: row.route, method: row.method, mark: markOf(row), words: `${row.name} ${row.path} ${row.file}` });
  }
  if (open?.cards?.length && !open.cards[0].foreign) {
    routes.set(open.file, open.cards.flatMap((card) => card.routes).map((route) => ({
      href: routeHref(open.file, route), label: String(route.value.name ?? "unnamed"), method: String(route.value.method ?? "GET"),
      mark: route.value.enabled === false ? "off" : "", words: `${route.value.path} ${open.file}`,
    })));
  }
  const faulty = new Set(catalog.problems.filter((problem) => !problem.warning).map((problem) => problem.file));
  return [...routes].flatMap(([file, below]) => [
    { href: href("edit", { file }), label: file, words: "", isFile: true, mark: drafts.get(file)?.isUnsaved ? "unsaved" : faulty.has(file) ? "fault" : "" },
    ...below,
  ]);
}
