// A draft is a file's text as this page holds it. The form and the editor are two views of that one text.

import { Offline, api, refresh } from "./api.js";
import { askAboutConflict } from "./conflict.js";
import { messageOf } from "./dom.js";
import { recall, store } from "./stored.js";

/** @type {Map<string, Draft>} */
export const drafts = new Map();
// Going back to a field costs a request for each later one.
const fieldsRemembered = 8;

/** It sends the event "replaced" when its text changes other than by typing, as routes may then have moved. */
export class Draft extends EventTarget {
  /** The disk's text and version, as they were when the draft began. */
  saved = "";
  version = "";
  text = "";
  /** @type {Edit[]} What was typed into the form and is not yet in the text. It waits here while the console is away. */
  pending = [];
  /** @type {CardOutline[] | undefined} Undefined once the text has been typed in. */
  cards;
  /** @type {string[][]} */
  shared = [];
  /** @type {Problem[]} */
  problems = [];
  /** @type {string[]} */
  notes = [];
  changedOnDisk = false;
  /** Why the last thing typed into the form is not in the text. */
  refusal = "";
  /** @type {{edit: Edit, before: string}[]} The last edit of each field that was typed in, and the text that it was made to. */
  #typed = [];
  /** @type {{cards?: CardOutline[], all: Place[]}} */
  #places = { all: [] };
  #work = Promise.resolve();

  /** @param {string} file */
  constructor(file) {
    super();
    this.file = file;
  }

  get isUnsaved() {
    return this.text !== this.saved || this.pending.length > 0;
  }

  /** @returns {FileText} */
  get request() {
    return { file: this.file, version: this.version, text: this.text };
  }

  /** Every control of the form reads this, so it is worked out once for each outline. */
  get places() {
    const { cards = [] } = this;
    if (cards !== this.#places.cards) {
      this.#places = { cards, all: cards.flatMap((card) => (card.routes.length ? card.routes.map((route) => ({ card, route })) : [{ card }])) };
    }
    return this.#places.all;
  }

  /**
   * Finds a route by its name. Of several with that name, it takes the nearest to the line.
   * @param {string} name
   * @param {number} line
   */
  find(name, line) {
    const distance = (/** @type {Place} */ { route }) => Math.abs((route?.line ?? 0) - line);
    return this.places.filter(({ route }) => route?.name === name).sort((a, b) => distance(a) - distance(b)).at(0);
  }

  /**
   * Finds the route that a line of the text belongs to.
   * @param {number} line
   */
  placeAt(line) {
    const start = (/** @type {Place} */ { route }) => route?.line ?? Infinity;
    return this.places.filter((place) => start(place) <= line).sort((a, b) => start(b) - start(a)).at(0);
  }

  /** @param {Opened} opened */
  replaceWith(opened) {
    this.version = opened.version;
    this.notes = opened.notes;
    this.refusal = "";
    this.pending = [];
    this.#typed = [];
    this.#take(opened);
    this.dispatchEvent(new Event("replaced"));
  }

  /** @param {string} text */
  typeText(text) {
    this.text = text;
    this.cards = undefined;
    this.#typed = [];
    rememberAll();
  }

  /** @param {Edit} edit a field's new value, which moves no route or other item */
  typeValue(edit) {
    // Of several values typed into one field, only the last is needed. The first in line may be on its way.
    if (this.pending.length > 1 && isSameField(this.pending[this.pending.length - 1], edit)) this.pending.pop();
    this.pending.push(edit);
    rememberAll();
  }

  /** Brings what was typed into the text, the outline and the problems. */
  settle() {
    return this.#inTurn(async () => {
      while (this.pending.length) {
        try {
          await this.#applyTyped(this.pending[0]);
          this.refusal = "";
        } catch (error) {
          if (error instanceof Offline) throw error;
          this.refusal = messageOf(error);
        }
        this.pending.shift();
      }
      rememberAll();
    });
  }

  /**
   * Makes edits that may add, remove or move items. It throws, and changes nothing, when one is refused.
   * @param {Edit[]} edits
   */
  async restructure(edits) {
    await this.settle();
    await this.#inTurn(async () => {
      /** @type {Opened | undefined} */ let edited;
      for (const edit of edits) edited = await api("edit", { ...this.request, text: edited?.text ?? this.text, edit });
      this.#typed = [];
      if (edited) this.#take(edited);
    });
  }

  /** Reads the outline of a text that was typed in. One that does not parse has no cards. */
  outline() {
    return this.#inTurn(async () => {
      if (this.cards) return;
      const { request } = this;
      try {
        const { cards, shared, problems } = await api("edit", request);
        if (request.text === this.text) Object.assign(this, { cards, shared, problems });
      } catch (error) {
        if (error instanceof Offline) throw error;
        this.problems = await api("check", request);
        if (request.text === this.text) this.cards = [];
      }
    });
  }

  check() {
    return this.#inTurn(async () => {
      const { request } = this;
      const problems = await api("check", request);
      if (request.text === this.text) this.problems = problems;
    });
  }

  /** Follows the disk, unless that would lose something. */
  async follow() {
    await this.#inTurn(async () => {
      const disk = await api("open", { file: this.file });
      if (this.isUnsaved) this.changedOnDisk = disk.version !== this.version;
      else if (disk.version === this.version && this.cards && !this.#inheritsOtherThan(disk)) this.problems = disk.problems;
      else this.#reset(disk);
    });
    if (!this.isUnsaved) return;
    await this.settle();
    await this.#inTurn(async () => {
      if (!this.cards?.some((card) => card.base)) return;
      const opened = await api("edit", this.request);
      if (opened.text === this.text && !this.pending.length && this.#inheritsOtherThan(opened)) this.replaceWith(opened);
    });
    await this.check();
  }

  /**
   * The form also shows what a card inherits, and that may change while this file does not.
   * @param {Opened} opened
   */
  #inheritsOtherThan({ cards }) {
    return cards.some((card) => card.base) && JSON.stringify(cards) !== JSON.stringify(this.cards);
  }

  async discard() {
    await this.#inTurn(async () => this.#reset(await api("open", { file: this.file })));
    if (!this.version) drafts.delete(this.file);
  }

  /** @returns {Promise<boolean>} whether the disk now holds this draft */
  async save() {
    await this.settle();
    const saved = await this.#inTurn(() => this.#write());
    await refresh();
    return saved;
  }

  /** @param {FileText} disk the version that the text is from now on held against */
  startFrom({ text, version }) {
    this.saved = text;
    this.version = version;
    this.changedOnDisk = false;
    rememberAll();
  }

  /** @returns {Promise<boolean>} */
  async #write() {
    const { request } = this;
    const disk = await api("save", request);
    if (!disk.conflict) {
      this.startFrom(disk);
      this.notes = [];
      if (request.text === this.text) this.#take(disk); // else typing has gone on meanwhile
      return true;
    }
    this.changedOnDisk = true;
    const comparison = await api("compare", { base: this.saved, mine: request.text, disk: disk.text });
    const choice = await askAboutConflict(disk, comparison);
    if (choice === "cancel") return false;
    if (choice === "disk") {
      this.#reset(disk);
      return false;
    }
    if (choice === "both") this.replaceWith(await api("edit", { ...request, text: comparison.merged }));
    this.startFrom(disk);
    return this.#write();
  }

  /**
   * Makes a field's edit to the text as it was before that field was first typed in, and the edits since again.
   * So what stood there during a pause leaves no trace, and typing the old value restores the old bytes.
   * @param {Edit} edit
   */
  async #applyTyped(edit) {
    let at = this.#typed.findLastIndex((earlier) => isSameField(earlier.edit, edit));
    // A rename carries to other fields, whose later edits hold the name as it was then.
    const isBehindOthers = edit.path.at(-1) === "name" && at < this.#typed.length - 1;
    if (at < 0 || isBehindOthers) at = this.#typed.length;
    const typed = this.#typed.slice(0, at);
    let text = this.#typed[at]?.before ?? this.text;
    for (const later of this.#typed.slice(at + 1)) {
      typed.push({ edit: later.edit, before: text });
      text = (await api("edit", { ...this.request, text, edit: later.edit })).text;
    }
    typed.push({ edit, before: text });
    this.#take(await api("edit", { ...this.request, text, edit }));
    this.#typed = typed.slice(-fieldsRemembered);
  }

  /** @param {Opened} disk */
  #reset(disk) {
    this.startFrom(disk);
    this.replaceWith(disk);
  }

  /** @param {Opened} opened */
  #take({ text, cards, shared, problems, notes }) {
    Object.assign(this, { text, cards, shared, problems });
    this.notes = [...new Set([...this.notes, ...notes])].filter((note) => stillHolds(note, text));
    rememberAll();
  }

  /**
   * @template T
   * @param {() => Promise<T>} step each request starts from the text that the one before it left
   */
  #inTurn(step) {
    const done = this.#work.then(step);
    this.#work = done.then(() => {}, () => {});
    return done;
  }
}

/** @type {(a: Edit, b: Edit) => boolean} */
const isSameField = (a, b) => a.path.join("/") === b.path.join("/");

/**
 * A note that starts with a variable goes when the text no longer has that.
 * @param {string} note
 * @param {string} text
 */
function stillHolds(note, text) {
  const variable = /^\$\{\w+\}/.exec(note)?.[0];
  return !variable || text.includes(variable);
}

/** @param {string} file */
export function draftOf(file) {
  const draft = drafts.get(file) ?? new Draft(file);
  drafts.set(file, draft);
  return draft;
}

export function unsaved() {
  return [...drafts.values()].filter((draft) => draft.isUnsaved);
}

function rememberAll() {
  store("drafts", JSON.stringify(unsaved().map(({ file, saved, version, text, pending }) => ({ file, saved, version, text, pending }))));
}

for (const stored of JSON.parse(recall("drafts") ?? "[]")) Object.assign(draftOf(stored.file), stored);
