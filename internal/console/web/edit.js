// Edit: one file's draft, as a form or as text.

import { Offline, api, catalog, href, latestOnly } from "./api.js";
import { ask, button, count, debounce, emptyState, fill, h, messageOf, segments, toast } from "./dom.js";
import { Draft, draftOf, drafts, unsaved } from "./drafts.js";
import { textEditor } from "./editor.js";
import { cardForm } from "./form.js";
import { fieldOf, fold } from "./group.js";
import { asTyped, entries, objectOf } from "./json.js";
import { problemList } from "./problems.js";
import { routeHref, routeItems } from "./routes.js";
import { sidebar, split } from "./sidebar.js";

/** @returns {View} */
export function editView() {
  /** @type {Field[] | undefined} */ let fields;
  let draft = new Draft("");
  /** @type {{name: string, line: number} | undefined} The route that the form is on, wherever it moves. Undefined is the first. */
  let chosen;
  /** @type {ReturnType<typeof cardForm> | undefined} */ let form;
  /** The form's position among the draft's places, which typing does not change. */
  let position = -1;
  let mode = "Form";
  let address = "";

  const list = sidebar("route");
  const title = h("h1.mono");
  const status = h("p", { role: "status" });
  const modes = h("div");
  const discardButton = button("Discard", discard, "quiet");
  const saveButton = Object.assign(button("Save", save), { title: "Ctrl+S" });
  const testButton = Object.assign(button("Test", saveAndTest, "primary"), { title: "Ctrl+Enter" });
  const heading = h("header.heading", {}, h("div", {}, title, status), h("div.row", {}, discardButton, modes, saveButton, testButton));
  const notices = h("div.stack");
  const content = h("div.stack.content");
  const scroller = h("div.page", {}, notices, content);
  const tally = h("summary");
  const problems = h("div");
  // Problems stay at the foot, where their coming and going moves nothing that is being typed in.
  const dock = h("details.dock", {}, tally, problems);
  const element = split(list.element, h("div.editing", {}, heading, scroller, dock));
  const latest = latestOnly();

  const checkSoon = debounce(() => draft.check().then(drawState), 200);
  const settleSoon = debounce(() => draft.settle().then(drawState), 250);
  const editor = textEditor((text) => {
    draft.typeText(text);
    drawHeading();
    checkSoon();
  });
  // A refused value gives way to the file's once its field is left.
  content.addEventListener("focusout", () => draft.refusal && settleSoon());

  /** @returns {Place | undefined} */
  const shownPlace = () => draft.places[position];

  /** @param {Place | undefined} place */
  function choose(place) {
    chosen = place?.route && { name: place.route.name, line: place.route.line };
  }

  /** @param {Edit} edit */
  function type(edit) {
    draft.typeValue(edit);
    drawHeading();
    settleSoon();
  }

  /**
   * @param {Edit} edit
   * @param {string[]} [focus]
   * @param {() => Place | undefined} [placeAfter] the route to go on with
   */
  async function restructure(edit, focus, placeAfter = shownPlace) {
    content.inert = true; // its controls are for items that are about to move
    try {
      await draft.restructure([edit]);
    } finally {
      content.inert = false;
    }
    choose(placeAfter());
    draw();
    if (focus) form?.focus(focus);
  }

  /** @type {(next: string, line?: number) => Promise<void>} */
  async function switchTo(next, line = shownPlace()?.route?.line) {
    await draft.settle();
    if (next === "Form" && mode === "Text") {
      await draft.outline();
      const atCaret = draft.placeAt(editor.line());
      const last = chosen && draft.find(chosen.name, chosen.line);
      choose(last?.route?.line === atCaret?.route?.line ? last : atCaret); // inherited routes share a line
    }
    mode = next;
    draw();
    if (mode === "Text") editor.goTo(line ?? 1);
  }

  /** @returns {Promise<boolean>} whether the disk holds the draft */
  async function save() {
    await draft.settle();
    await draft.outline();
    drawState();
    if (draft.refusal) {
      const { refusal } = draft;
      draft.refusal = "";
      draw();
      throw new Error(`Not saved, as your last change was refused. ${refusal}.`);
    }
    if (!draft.isUnsaved) return true;
    const saved = (await acceptsFaults(draft)) && (await draft.save());
    drawState();
    if (saved) toast(`Saved ${draft.file}`);
    return saved;
  }

  async function saveAndTest() {
    if (!(await save())) return;
    const line = mode === "Text" ? editor.line() : (chosen?.line ?? 0);
    const inFile = catalog.tools.filter((row) => row.file === draft.file && (mode === "Text" || row.route === chosen?.name));
    const tool = inFile.findLast((row) => row.line <= line) ?? inFile.at(0);
    location.hash = href("test", tool && { id: tool.id });
  }

  async function discard() {
    const consequence = draft.version ? "The file stays as it is on disk." : "The card has never been saved.";
    if (!(await ask(`Discard your edits of ${draft.file}?`, h("p", {}, consequence), { risky: ["Discard"] }))) return;
    await draft.discard();
    if (!draft.version) location.hash = "#new";
    else if (!form && mode === "Form") showFirst();
  }

  function showFirst() {
    chosen = undefined;
    draw();
  }

  /** @param {Place} place */
  function routeActions({ card }) {
    const routes = [...card.path, "config", "routes"];
    const added = [...routes, String(card.routes.length)];
    const addedPlace = () => draft.places.find(({ route }) => route?.path.join() === added.join());
    /** @type {(stem: string, members: [string, string][]) => Promise<void>} */
    const add = (stem, members) => {
      let name = stem;
      for (let n = 2; draft.find(name, 0); n++) name = `${stem} ${n}`;
      return restructure({ path: [...routes, "-"], json: objectOf([["name", JSON.stringify(name)], ...members]) }, [...added, "name"], addedPlace);
    };
    const duplicate = async () => {
      await draft.settle();
      const route = shownPlace()?.route;
      const members = entries(route?.json).filter(([key]) => fold(key) !== "name");
      // Without a path or steps, it would be read as a change to a route of the base.
      if (card.base && !members.some(([key]) => ["path", "steps"].includes(fold(key)))) members.push(["path", '""']);
      await add(`${route?.name} copy`, members);
    };
    const remove = async () => {
      if (!(await ask(`Remove the route ${chosen?.name}?`, h("p", {}, "The file changes when you save."), { risky: ["Remove"] }))) return;
      await restructure({ path: shownPlace()?.route?.path ?? [] }, undefined, () => shownPlace() ?? draft.places.at(-1));
    };
    return [
      card.routes.length > 0 && [button("Duplicate", duplicate, "quiet"), button("Remove route", remove, "quiet")],
      button("Add route", () => add(`Route ${card.routes.length + 1}`, [["path", '"/"']]), "quiet"),
    ];
  }

  /**
   * Offers to declare a placeholder that was typed into the route that the form shows.
   * @param {Problem} problem
   */
  function declaration({ message, line }) {
    const [, name, pathName] = /^\{\{(.+?)\}\} is neither a parameter|^URL placeholder \{(.+?)\}/.exec(message) ?? [];
    const route = form && (name || pathName) && draft.placeAt(line)?.route;
    if (!route || route !== shownPlace()?.route) return;
    const names = entries(fieldOf(route.json, "parameters")).map(([, parameter]) => asTyped(fieldOf(parameter, "name")));
    if (names.includes(pathName)) return;
    const path = [...route.path, "parameters"];
    const json = JSON.stringify(name ? { name } : { name: pathName, in: "path" });
    const add = () => restructure({ path: [...path, "-"], json }, [...path, String(names.length), "description"]);
    return h("div.fix", {}, h("div.row", {}, button(`Add the parameter ${name ?? pathName}`, add)));
  }

  function drawHeading() {
    heading.hidden = false;
    title.textContent = draft.file;
    status.textContent = draft.isUnsaved ? "Unsaved changes" : "Saved";
    if (!draft.version) status.textContent = "Not saved yet";
    discardButton.hidden = !draft.isUnsaved;
    testButton.textContent = draft.isUnsaved ? "Save and test" : "Test";
  }

  /** Draws all but the form's own structure, so it can run while a field is typed in. */
  function drawState() {
    drawHeading();
    fill(notices,
      draft.refusal && h("p.notice.error", { role: "alert" }, `Your last change is not in the file. ${draft.refusal}.`),
      draft.changedOnDisk && h("p.notice", { role: "alert" }, "This file has changed on disk. Your edits are kept, and saving will show both."),
      draft.notes.length > 0 && h("ul.notice", { tabIndex: 0 }, draft.notes.map((note) => h("li", {}, note))));
    const faults = draft.problems.filter((problem) => !problem.warning).length;
    const warnings = draft.problems.length - faults;
    const hadFaults = Boolean(tally.querySelector(".fault"));
    if (hadFaults !== (faults > 0)) dock.open = faults > 0;
    fill(tally, faults > 0 && h("b.fault", {}, count(faults, "fault")), warnings > 0 && h("b.warning", {}, count(warnings, "warning")), !draft.problems.length && "No faults");
    fill(problems, problemList(draft.problems.map((problem) => ({ ...problem, source: "" })), { withFile: false, fix: declaration, go: (problem) => switchTo("Text", problem.line) }));
    if (mode === "Text") editor.show(draft.text, draft.problems);
    form?.follow();

    // The address follows a rename or a new route, so that a reload comes back to it and every link stays alive.
    const route = form && shownPlace()?.route;
    if (route) choose(shownPlace());
    const current = route ? routeHref(draft.file, route) : href("edit", { file: draft.file });
    if (location.hash === address) {
      history.replaceState(null, "", mode === "Text" ? href("edit", { file: draft.file, text: "" }) : current);
      address = location.hash;
    }
    list.show(routeItems(draft), current);
  }

  function draw() {
    const place = chosen ? draft.find(chosen.name, chosen.line) : draft.places.at(0);
    position = draft.places.findIndex(({ card, route }) => card === place?.card && route === place.route);
    form = undefined;
    fill(modes, segments(["Form", "Text"], mode, (label) => switchTo(label)));
    if (mode === "Text") {
      if (!editor.element.isConnected) fill(content, editor.element);
    } else if (!place && draft.places.length) {
      fill(content, emptyState(`There is no route ${chosen?.name} in this file`, "It may have been renamed or removed.", button("Show the first route", showFirst, "primary")));
    } else if (!place || place.card.foreign) {
      const why = place ? "A Fish Audio tool has fields of its own." : "The file holds no card that can be read.";
      fill(content, emptyState("This file is edited as text", why, button("Show the text", () => switchTo("Text"), "primary")));
    } else {
      form = cardForm(fields ?? [], draft, shownPlace, { type, restructure }, routeActions(place));
      fill(content, form.element);
    }
    drawState();
  }

  /** @param {URLSearchParams} params */
  async function load(params) {
    const lastFile = drafts.has(draft.file) ? draft.file : undefined;
    // A file that gives tools comes before a base, whose next import would undo the edit.
    const firstFile = catalog.tools.find((row) => catalog.files.includes(row.file))?.file ?? catalog.files[0];
    const next = draftOf(params.get("file") ?? lastFile ?? unsaved().at(0)?.file ?? firstFile);
    [fields] = await Promise.all([fields ?? api("fields", {}), next.follow()]);
    await next.settle();
    if (next !== draft || mode === "Form" || params.has("route")) await next.outline();
    return next;
  }

  /** @param {unknown} error */
  function showUnreadable(error) {
    if (error instanceof Offline) throw error;
    for (const part of [notices, tally, problems]) fill(part);
    heading.hidden = true;
    address = "";
    form = undefined;
    fill(content, emptyState("This file cannot be edited here", messageOf(error)));
    list.show(routeItems(), "");
  }

  /**
   * @param {Draft} next
   * @param {URLSearchParams} params
   */
  function navigate(next, params) {
    const line = Number(params.get("line"));
    const name = params.get("route");
    const key = params.get("field");
    const staysOnRoute = next === draft && !params.has("file");
    if (next !== draft || key) mode = next.cards?.some((card) => !card.foreign) ? "Form" : "Text";
    if (params.has("text")) mode = "Text";
    draft.removeEventListener("replaced", draw);
    draft = next;
    draft.addEventListener("replaced", draw);
    address = location.hash;
    if (!staysOnRoute) chosen = name === null ? undefined : { name, line };
    draw();
    if (!staysOnRoute) scroller.scrollTop = 0;
    if (key) form?.focusField(key);
    if (mode === "Text" && line) editor.goTo((name !== null && shownPlace()?.route?.line) || line);
  }

  return {
    element,
    focus() {
      const first = content.querySelector("[name='route/description'], .editor textarea");
      if (first instanceof HTMLElement) first.focus({ preventScroll: true });
    },
    save: () => saveButton.click(),
    submit: () => testButton.click(),
    async update(params) {
      const isNewAddress = location.hash !== address;
      const next = await latest(load(params)).catch(showUnreadable);
      if (!next) return;
      if (next !== draft || isNewAddress) navigate(next, params);
      else drawState();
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
  const content = [
    h("p", {}, "A route or card with a fault is withheld from every server that has loaded this file."),
    h("ul", {}, faults.slice(0, 5).map((fault) => h("li", {}, `Line ${fault.line}: ${fault.message}`))),
  ];
  return Boolean(await ask(`Save with ${count(faults.length, "fault")}?`, content, { risky: ["Save anyway"] }));
}
