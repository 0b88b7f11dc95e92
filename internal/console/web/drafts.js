// A draft is a file's text as this page holds it. The form and the editor both work on that text.

import { Offline, api, refresh } from "./api.js";
import { ask, h, showError } from "./dom.js";

/** @type {Map<string, Draft>} */
export const drafts = new Map();
const storageKey = "hookcard drafts";

export class Draft {
  /** The disk's text and version, as they were when the draft began. */
  saved = "";
  version = "";
  text = "";
  /** @type {Edit[]} The form's changes that are not yet in the text. They wait here while the console is away. */
  pending = [];
  /** @type {CardOutline[] | undefined} Undefined once the text has been typed in. */
  cards;
  /** @type {Problem[]} */
  problems = [];
  /** @type {string[]} */
  notes = [];
  changedOnDisk = false;
  /** Set when the text has changed other than through the form, which must then be drawn again. */
  formIsBehind = true;
  #work = Promise.resolve();

  /** @param {string} file */
  constructor(file) {
    this.file = file;
    drafts.set(file, this);
  }

  get isUnsaved() {
    return this.text !== this.saved || this.pending.length > 0;
  }

  /** @returns {FileText} */
  get request() {
    return { file: this.file, version: this.version, text: this.text };
  }

  /** @param {Opened} opened */
  reset(opened) {
    Object.assign(this, { saved: opened.text, version: opened.version, pending: [], notes: [], changedOnDisk: false, formIsBehind: true });
    this.take(opened);
  }

  /** @param {Opened} opened */
  take({ text, cards, problems }) {
    Object.assign(this, { text, cards, problems });
    remember();
  }

  /** @param {string} text */
  type(text) {
    Object.assign(this, { text, cards: undefined, formIsBehind: true });
    remember();
  }

  /** @param {Edit} edit */
  queue(edit) {
    // Of several values typed into one field, only the last is needed. The first in line may be on its way.
    const last = this.pending.at(-1);
    const replaces = this.pending.length > 1 && last?.json && edit.json && last.path.at(-1) !== "-" && String(last.path) === String(edit.path);
    this.pending.splice(this.pending.length - Number(Boolean(replaces)), 1, edit);
    remember();
  }

  /** Brings the text, the outline and the problems up to date. It throws the first edit that was refused. */
  settle() {
    return this.#inTurn(async () => {
      let refusal;
      while (this.pending.length) {
        const edited = await api("edit", { ...this.request, edit: this.pending[0] }).catch((error) => {
          if (error instanceof Offline) throw error;
          refusal ??= error;
        });
        this.pending.shift();
        if (edited) this.take(edited);
      }
      if (refusal) throw refusal;
    });
  }

  /** Reads the outline of a text that was typed in. One that does not parse has no cards. */
  outline() {
    return this.#inTurn(async () => {
      const { text } = this;
      const opened = this.cards ? undefined : await api("edit", this.request).catch((error) => {
        if (error instanceof Offline) throw error;
        return { cards: [], problems: this.problems };
      });
      if (opened && text === this.text) Object.assign(this, { cards: opened.cards, problems: opened.problems });
    });
  }

  check() {
    return this.#inTurn(async () => {
      const { text } = this;
      const problems = await api("check", this.request);
      if (text === this.text) this.problems = problems;
    });
  }

  /** Follows the disk, unless that would lose something. */
  async follow() {
    await this.#inTurn(async () => {
      const disk = await api("open", { file: this.file });
      if (this.isUnsaved) this.changedOnDisk = disk.version !== this.version;
      else if (disk.version === this.version && this.cards) this.problems = disk.problems;
      else this.reset(disk);
    });
    if (this.isUnsaved) await this.check();
  }

  async discard() {
    await this.#inTurn(async () => this.reset(await api("open", { file: this.file })));
    if (!this.version) drafts.delete(this.file);
  }

  /** @returns {Promise<boolean>} whether the disk now holds this draft */
  async save() {
    await this.settle();
    let saved = false;
    await this.#inTurn(async () => {
      for (let request = this.request; !saved; ) {
        const disk = await api("save", request);
        const choice = disk.conflict ? await askAboutConflict(this.file, request.text, disk) : "saved";
        if (choice === keepMine) request = { ...request, version: disk.version };
        else if (choice === takeDisk) return this.reset(disk);
        else if (choice === "") return void (this.changedOnDisk = true);
        else {
          const { text, pending, formIsBehind } = this; // typing may have gone on meanwhile
          this.reset(disk);
          Object.assign(this, { pending, formIsBehind });
          if (text !== request.text) this.type(text);
          saved = true;
        }
      }
    });
    await refresh();
    return saved;
  }

  /**
   * Finds the route that the catalog has at a line.
   * @param {number} line
   * @param {string | null} name
   */
  routeAt(line, name) {
    const all = (this.cards ?? []).flatMap((card) => card.routes.map((route) => ({ card, route })));
    const named = all.filter(({ route }) => name === null || (route.value.name ?? "") === name);
    return named.findLast(({ route }) => route.line <= line) ?? named.at(0);
  }

  /** @param {() => Promise<void>} step each request starts from the text that the one before it left */
  #inTurn(step) {
    const done = this.#work.then(step);
    this.#work = done.catch(() => {});
    return done;
  }
}

/** @param {string} file */
export function draftOf(file) {
  return drafts.get(file) ?? new Draft(file);
}

export function unsaved() {
  return [...drafts.values()].filter((draft) => draft.isUnsaved);
}

/**
 * Makes one change to a tool's route, and saves it unless the file has other edits that are unsaved.
 * @param {ToolRow} row
 * @param {(route: RouteOutline, card: CardOutline) => Edit} change
 * @returns {Promise<boolean>} whether it was saved
 */
export async function editRoute(row, change) {
  const draft = draftOf(row.file);
  await draft.follow();
  await draft.outline();
  const found = draft.routeAt(row.line, row.route);
  if (!found) throw new Error(`${row.file} does not parse, or no longer holds this route. See it under Edit.`);
  const hadEdits = draft.isUnsaved;
  draft.queue(change(found.route, found.card));
  draft.formIsBehind = true;
  await draft.settle();
  return !hadEdits && draft.save();
}

const keepMine = "Overwrite with mine";
const takeDisk = "Discard mine";

/**
 * @param {string} file
 * @param {string} mine
 * @param {Opened} disk
 */
function askAboutConflict(file, mine, disk) {
  /** @type {(title: string, text: string, other: string) => Child} */
  const only = (title, text, other) => {
    const shared = new Set(other.split("\n"));
    const lines = text.split("\n").map((line, i) => (shared.has(line) ? "" : `${i + 1}  ${line.trim()}`)).filter(Boolean);
    return [h("h2", {}, title), h("pre.code", { tabIndex: 0 }, lines.slice(0, 200).join("\n") || "No lines")];
  };
  return ask(`${file} was ${disk.version ? "changed" : "removed"} on disk`,
    [h("p", {}, "Nothing was saved. Cancel keeps both as they are."), only("Only on disk", disk.text, mine), only("Only in yours", mine, disk.text)],
    takeDisk, keepMine);
}

let storageFailed = false;

/** Keeps unsaved drafts through a reload of the tab. */
function remember() {
  try {
    sessionStorage[storageKey] = JSON.stringify(unsaved().map(({ file, saved, version, text, pending }) => ({ file, saved, version, text, pending })));
  } catch {
    if (!storageFailed) showError("This draft is too large to survive a reload of the page. Save it first.");
    storageFailed = true;
    sessionStorage.removeItem(storageKey);
  }
}

for (const stored of JSON.parse(sessionStorage[storageKey] ?? "[]")) Object.assign(new Draft(stored.file), stored);
