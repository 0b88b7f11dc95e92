// The controls for one mapping of a card. They hold nothing of their own: each shows the draft, and tells it what is typed.

import { button, capitalise, field, fill, h, iconButton, select, textBox } from "./dom.js";
import { asJSON, asTyped, entries, indent, isContainer, isJSON, objectOf } from "./json.js";

/**
 * @typedef {object} Binding What ties the controls to a draft.
 * @property {(edit: Edit) => void} type a value changed, and the form stays as it is
 * @property {(edit: Edit, focus?: string[]) => Promise<void>} restructure an item comes or goes, so the form is drawn again
 * @property {(show: () => void) => void} watch runs show now, and whenever the draft has changed
 * @property {(path: string[]) => boolean} isShared
 */

/** @type {Record<string, string>} */
const labels = { baseUrl: "Base URL", queryParams: "Query", bodyTemplate: "Body", in: "Sent in", defaultValue: "Default" };
const manyLines = ["description", "whenToUse", "responseDescription", "bodyTemplate", "transform", "schema", "responseExample", "body", "privateKey", "serviceAccount"];
const prose = ["name", "description", "whenToUse", "responseDescription", "howToObtain"];
const sharedHint = "A YAML anchor shares this with other places, so it is changed under Text.";
const hiddenHint = "•••• stands for a credential that stays in the file, unseen. Type over it to replace it.";
/** @type {Set<string>} The sections that the person has opened, by name. */
export const opened = new Set();

/**
 * What all spellings of a key share, as cards take baseUrl and base_url alike.
 * @param {string} key
 */
export function fold(key) {
  return key.replace(/[_ -]/g, "").toLowerCase();
}

/**
 * @param {string | undefined} json
 * @param {string} key
 */
export function fieldOf(json, key) {
  return entries(json).find(([written]) => fold(written) === fold(key))?.[1];
}

/** @param {string} key */
export function labelOf(key) {
  const words = key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return labels[key] ?? capitalise(words.replace(/\b(api|url|id|tls|ca)\b/g, (short) => short.toUpperCase()));
}

/**
 * Ties an element to a value of the file, so that a fault or a link can find it.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {string[]} path
 */
export function locate(element, path) {
  element.dataset.path = fold(path.join("/"));
  return element;
}

/** It remembers which keys have been placed, so that the rest can go under "More". */
export class Group {
  /** @type {Set<string>} */
  placed = new Set();
  /** @type {string[]} The keys that the mapping itself should follow, if it has to be made. */
  after = [];
  /** @type {string | undefined} */
  #json;
  /** @type {Map<string, string>} */
  #members = new Map();

  /**
   * @param {Field[]} fields
   * @param {string[]} path
   * @param {string} name holds no position, so the focus finds the same control after items have moved
   * @param {() => string | undefined} read returns the mapping as the draft has it now
   * @param {Binding} binding
   */
  constructor(fields, path, name, read, binding) {
    this.fields = fields;
    this.path = path;
    this.name = name;
    this.read = read;
    this.binding = binding;
  }

  /** @param {string} key */
  get(key) {
    if (this.read() !== this.#json) {
      this.#json = this.read();
      this.#members = new Map(entries(this.#json).map(([written, json]) => [fold(written), json]));
    }
    return this.#members.get(fold(key));
  }

  /** @param {string} key */
  has(key) {
    return this.get(key) !== undefined;
  }

  /** @param {string} key */
  take(key) {
    this.placed.add(key);
    return /** @type {Field} */ (this.fields.find((declared) => declared.key === key));
  }

  /** @param {string} key */
  child(key) {
    const child = new Group(this.take(key).fields ?? [], [...this.path, key], `${this.name}/${key}`, () => this.get(key), this.binding);
    child.after = this.#keysBefore(key);
    return child;
  }

  /** @type {(key: string, json?: string) => Edit} */
  edit(key, json) {
    return { path: [...this.path, key], json, after: this.#keysBefore(key) };
  }

  /** @param {string} key */
  #keysBefore(key) {
    const keys = this.fields.map((declared) => declared.key);
    return [...this.after, ...keys.slice(0, keys.indexOf(key))];
  }

  /**
   * @param {string} key
   * @param {() => string} [unset] says what holds without a value
   */
  input(key, unset) {
    const declared = this.take(key);
    const first = this.get(key);
    const choices = declared.kind === "boolean" ? ["true", "false"] : declared.enum;
    const name = `${this.name}/${key}`;
    const isLine = !manyLines.includes(key) || (key === "description" && this.path.at(-2) === "parameters");
    const control = choices
      ? select([], { name })
      : textBox({ name, className: prose.includes(key) ? "" : "mono", spellcheck: prose.includes(key) }, isLine ? () => {} : undefined);
    control.classList.toggle("tall", !isLine && !prose.includes(key));
    control.disabled = this.binding.isShared([...this.path, key]);
    if (control.disabled) control.title = sharedHint;
    control.oninput = () => {
      // A line that is copied from a terminal brings its line break.
      const typed = isLine ? control.value.replace(/^([^\n]*)\n$/, "$1") : control.value;
      this.binding.type(this.edit(key, typed ? jsonFor(declared, typed, first) : undefined));
    };
    const byDefault = /default:? (\w+)[.,]/i.exec(declared.doc)?.[1];
    this.binding.watch(() => {
      if (control === document.activeElement) return;
      const typed = typedFor(declared, this.get(key));
      if (choices) {
        const unsetLabel = unset?.() ?? (byDefault ? `${byDefault} (default)` : "Not set");
        // A value that is none of the choices is still what the file holds.
        fill(control, new Option(unsetLabel, ""), [...new Set([...choices, typed])].map((choice) => choice && new Option(choice)));
      }
      control.value = typed;
    });
    return locate(control, [...this.path, key]);
  }

  /** @type {(key: string, hint?: string) => Child} */
  field(key, hint) {
    const declared = this.take(key);
    const json = this.get(key);
    // A single value where a list or mapping belongs is shown as it is: a fault, or the false that switches a group off.
    const isStructured = json === undefined || json === "null" || json[0] === (declared.kind === "groups" ? "[" : "{");
    if (isStructured && declared.kind === "pairs") return this.#pairs(key);
    if (isStructured && declared.kind === "group") return this.#group(key);
    if (isStructured && declared.kind === "groups") {
      const title = declared.fields?.[0].key ?? "";
      return this.items(key, (item, remove) => h("div.item", {}, h("div", {}, item.field(title, ""), item.more("Details")), remove));
    }
    const control = this.input(key);
    if (control.disabled) hint = sharedHint;
    else if (json?.includes("••••")) hint = hiddenHint;
    return field(labelOf(key), control, hint ?? declared.doc + (declared.kind === "list" ? " Separate them with commas." : ""));
  }

  get unplaced() {
    return this.fields.map(({ key }) => key).filter((key) => !this.placed.has(key));
  }

  /** @param {string} title */
  more(title) {
    const keys = this.unplaced;
    const given = h("small");
    const details = h("details.more", { open: opened.has(this.name) },
      h("summary", {}, title, given),
      h("div.grid", {}, keys.map((key) => this.field(key))));
    details.ontoggle = () => (details.open ? opened.add(this.name) : opened.delete(this.name));
    this.binding.watch(() => fill(given, keys.filter((key) => this.has(key)).map(labelOf).join(", ")));
    return details;
  }

  /**
   * @param {string} key
   * @param {(item: Group, remove: HTMLElement) => HTMLElement} draw
   * @param {Child} [heading]
   */
  items(key, draw, heading) {
    const list = this.child(key);
    const noun = key.slice(0, -1);
    const title = list.fields[0].key;
    const items = entries(list.read()).map(([position, json]) => {
      const name = `${list.name}/${asTyped(fieldOf(json, title))}`;
      const item = new Group(list.fields, [...list.path, position], name, () => list.get(position), this.binding);
      const remove = iconButton("×", `Remove ${noun} ${Number(position) + 1}`, () => this.binding.restructure({ path: item.path }, list.path));
      return locate(draw(item, remove), item.path);
    });
    const added = { path: [...list.path, "-"], json: JSON.stringify({ [title]: `${noun}_${items.length + 1}` }), after: list.after };
    const add = button(`Add ${noun}`, () => this.binding.restructure(added, [...list.path, String(items.length), title]), "add");
    return this.#fieldset(key, items.length > 0 && heading, items, add);
  }

  /** @type {(key: string, ...content: Child[]) => HTMLElement} */
  #fieldset(key, ...content) {
    const disabled = this.binding.isShared([...this.path, key]);
    const legend = h("legend", {}, labelOf(key), h("small", {}, disabled ? sharedHint : this.take(key).doc));
    return locate(h("fieldset", { disabled }, legend, content), [...this.path, key]);
  }

  /** @param {string} key */
  #group(key) {
    const group = this.child(key);
    const switchOff = button(`Switch ${key} off`, () => this.binding.restructure(this.edit(key, "false"), group.path), "quiet");
    return this.#fieldset(key, h("div.grid", {}, group.unplaced.map((inner) => group.field(inner))), this.take(key).switch && switchOff);
  }

  /**
   * The rows are one field, and the console works out which entries changed.
   * @param {string} key
   */
  #pairs(key) {
    const label = labelOf(key);
    const list = h("div");
    /** @type {Set<{name: HTMLTextAreaElement, json: string}>} */
    const rows = new Set();
    const named = () => [...rows].filter(({ name }) => name.value.trim()).map(({ name, json }) => /** @type {[string, string]} */ ([name.value.trim(), json]));
    const changed = () => this.binding.type(this.edit(key, named().length ? objectOf(named()) : undefined));

    /** @type {(entry: [string, string]) => HTMLElement} */
    const addRow = ([written, json]) => {
      const id = `${this.name}/${key}/${written}`;
      const name = textBox({ name: `${id} name`, value: written, placeholder: "Name", ariaLabel: `${label}: name`, oninput: changed }, () => {});
      const value = textBox({ name: id, value: asTyped(json), placeholder: "Value", ariaLabel: `${label}: value` }, () => {});
      const row = { name, json };
      value.oninput = () => {
        row.json = isContainer(json) ? asJSON(value.value) : JSON.stringify(value.value.replace(/\n$/, ""));
        changed();
      };
      const element = h("div.pair", {}, name, value, iconButton("×", "Remove entry", () => {
        rows.delete(row);
        element.remove();
        add.focus();
        changed();
      }));
      rows.add(row);
      list.append(locate(element, [...this.path, key, written]));
      return name;
    };
    const add = button("Add entry", () => addRow(["", '""']).focus(), "add");
    this.binding.watch(() => {
      const saved = entries(this.get(key));
      if (list.contains(document.activeElement) || objectOf(saved) === objectOf(named())) return;
      rows.clear();
      fill(list);
      saved.forEach(addRow);
    });
    return this.#fieldset(key, list, add);
  }
}

/**
 * @param {Field} declared
 * @param {string | undefined} json
 */
function typedFor({ kind }, json) {
  if (kind === "value" && json === "null") return json;
  if (!isContainer(json)) return asTyped(json);
  const items = entries(json).map(([, item]) => asTyped(item));
  if (kind === "list" && json[0] === "[") return items.some((item) => item.includes(",")) ? json : items.join(", ");
  return json.length > 60 ? indent(json) : json;
}

/**
 * The reverse of typedFor.
 * @param {Field} declared
 * @param {string} typed
 * @param {string | undefined} first the value when the form was drawn
 */
function jsonFor({ kind, key }, typed, first) {
  if (kind === "list" && typed.startsWith("[")) return asJSON(typed);
  if (kind === "list") return `[${typed.split(",").map((item) => item.trim()).filter(Boolean).map(asJSON)}]`;
  // A body as text and a body as a mapping fill their placeholders differently, so each stays what it was.
  const wasQuotedJSON = first?.[0] === '"' && isJSON(asTyped(first));
  const staysText = kind === "text" || wasQuotedJSON || (key === "bodyTemplate" && !isContainer(first));
  return staysText ? JSON.stringify(typed) : asJSON(typed);
}
