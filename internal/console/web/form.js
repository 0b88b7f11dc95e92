// The form over one route and its card. Its fields, choices and hints are those that package cards declares.

import { button, capitalise, count, field, h, panel, select } from "./dom.js";
import { asJSON, asTyped, isJSON } from "./json.js";

/**
 * @typedef {object} Changes
 * @property {(edit: Edit) => void} type a value changed, and the form stays as it is
 * @property {(edit: Edit, focus?: string) => Promise<void>} reshape the form must be drawn again
 */

/** @type {Record<string, string>} */
const labels = { baseUrl: "Base URL", queryParams: "Query", bodyTemplate: "Body", in: "Sent in", defaultValue: "Default" };
const longText = ["description", "whenToUse", "responseDescription", "bodyTemplate", "transform", "schema", "responseExample", "body"];
const prose = ["name", "description", "whenToUse", "responseDescription", "howToObtain"];
/** @type {Set<string>} The sections that the person has opened. */
const opened = new Set();

/** @param {string} key */
function labelOf(key) {
  const words = key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return labels[key] ?? capitalise(words.replace(/\b(api|url|id|tls|ca)\b/g, (short) => short.toUpperCase()));
}

/** One mapping of the card. It remembers which keys have been placed, so that the rest can go under "More". */
class Group {
  /** @type {Set<string>} */
  placed = new Set();
  /** @type {string[]} The keys that the mapping itself should follow, if it has to be made. */
  after = [];

  /**
   * @param {Field[]} fields
   * @param {string[]} path
   * @param {Json | undefined} value
   * @param {Changes} changes
   */
  constructor(fields, path, value, changes) {
    this.fields = fields;
    this.path = path;
    this.value = /** @type {JsonObject} */ (value ?? {});
    this.changes = changes;
  }

  /** @param {string} key */
  take(key) {
    this.placed.add(key);
    return /** @type {Field} */ (this.fields.find((declared) => declared.key === key));
  }

  /** @param {string} key */
  child(key) {
    const child = new Group(this.take(key).fields ?? [], [...this.path, key], this.value[key], this.changes);
    return Object.assign(child, { after: this.edit(key).after });
  }

  /** @type {(key: string, json?: string, ...below: string[]) => Edit} */
  edit(key, json, ...below) {
    const keys = this.fields.map((declared) => declared.key);
    return { path: [...this.path, key, ...below], json, after: key in this.value && below.length ? [] : [...this.after, ...keys.slice(0, keys.indexOf(key))] };
  }

  /** @param {string} key */
  input(key) {
    const declared = this.take(key);
    const [value, name] = [this.value[key], [...this.path, key].join("/")];
    const items = Array.isArray(value) && declared.kind === "list" && value.map(asTyped);
    const typed = items && !items.some((item) => item.includes(",")) ? items.join(", ") : asTyped(value);
    const choices = declared.kind === "boolean" ? ["true", "false"] : declared.enum;
    const unset = /default:? (\w+)[.,]/i.exec(declared.doc)?.[1];
    const control = choices
      ? select([["", unset ? `${unset} (default)` : "Not set"], ...choices], { name, value: typed })
      : h(longText.includes(key) && this.path.at(-2) !== "parameters" || typed.includes("\n") ? "textarea" : "input",
        { name, value: typed, className: prose.includes(key) ? "" : "mono", spellcheck: prose.includes(key), autocomplete: "off" });
    // A field that is emptied on the way to a new value keeps its line.
    control.oninput = () => control.value && this.changes.type(this.edit(key, jsonFor(declared, control.value, value)));
    control.onchange = () => control.value || this.changes.type(this.edit(key));
    return control;
  }

  /** @type {(key: string, hint?: string) => Child} */
  field(key, hint) {
    const declared = this.take(key);
    if (declared.kind === "pairs") return this.pairs(key);
    if (declared.kind === "groups") return this.items(key, (item) => [item.field("name", ""), item.more("Details")]);
    if (declared.kind === "group") return h("fieldset.grid", {}, h("legend", {}, labelOf(key)), this.child(key).rest());
    const isHidden = asTyped(this.value[key]).includes("••••");
    hint ??= declared.doc + (declared.kind === "list" ? " Separate them with commas." : "");
    return field(labelOf(key), this.input(key), isHidden ? "•••• stands for a credential that stays in the file, unseen. Type over it to replace it." : hint);
  }

  rest() {
    return this.fields.filter(({ key }) => !this.placed.has(key)).map(({ key }) => this.field(key));
  }

  /** @param {string} title */
  more(title) {
    const id = this.path.join("/");
    const given = this.fields.filter(({ key }) => !this.placed.has(key) && key in this.value).map(({ key }) => labelOf(key));
    const details = h("details.more", { open: opened.has(id) }, h("summary", {}, title, given.length > 0 && h("small", {}, given.join(", "))));
    const draw = () => details.children.length === 1 && details.append(h("div.grid", {}, this.rest()));
    details.ontoggle = () => (details.open ? (opened.add(id), draw()) : opened.delete(id));
    if (details.open) draw();
    return details;
  }

  /** @type {(key: string, draw: (item: Group) => Child) => Child} */
  items(key, draw) {
    const [declared, noun] = [this.take(key), key.slice(0, -1)];
    const items = /** @type {Json[]} */ (this.value[key] ?? []);
    const added = this.edit(key, JSON.stringify({ name: `${noun}_${items.length + 1}` }), "-");
    return h("fieldset", {}, h("legend", {}, labelOf(key)),
      items.map((item, i) => h("div.item", {},
        h("div", {}, draw(new Group(declared.fields ?? [], [...this.path, key, String(i)], item, this.changes))),
        removeButton(`${noun} ${i + 1}`, () => this.changes.reshape(this.edit(key, undefined, String(i)), `Add ${noun}`)))),
      button(`Add ${noun}`, () => this.changes.reshape(added, [...this.path, key, items.length, "name"].join("/")), "add"));
  }

  /** @param {string} key */
  pairs(key) {
    const label = labelOf(key);
    const rows = h("div");
    /** @type {Set<string>} */
    const names = new Set();
    /** @type {(saved: string, value?: Json) => HTMLInputElement} */
    const addRow = (saved, value) => {
      const name = h("input.mono", { value: saved, placeholder: "Name", ariaLabel: `${label}: name`, spellcheck: false });
      const text = h("input.mono", { value: asTyped(value), placeholder: "Value", ariaLabel: `${label}: value`, spellcheck: false });
      const set = () => saved && this.changes.type(this.edit(key, Array.isArray(value) ? asJSON(text.value) : JSON.stringify(text.value), saved));
      names.add(saved);
      text.oninput = set;
      name.onchange = () => {
        const [old, wanted] = [saved, name.value.trim()];
        name.setCustomValidity(wanted === old || (wanted && !names.has(wanted)) ? "" : "Give it a name that no other entry has.");
        if (!name.reportValidity() || wanted === old) return;
        names.delete(old);
        names.add((saved = wanted));
        if (old) this.changes.type({ path: [...this.path, key, old], rename: wanted });
        else set();
      };
      const row = h("div.pair", {}, name, text, removeButton("entry", () => {
        if (saved) this.changes.type(this.edit(key, undefined, saved));
        names.delete(saved);
        row.remove();
        add.focus();
      }));
      rows.append(row);
      return name;
    };
    Object.entries(this.value[key] ?? {}).forEach(([name, value]) => addRow(name, value));
    const add = button("Add entry", () => addRow("").focus(), "add");
    return h("fieldset", {}, h("legend", {}, label, h("small", {}, this.take(key).doc)), rows, add);
  }
}

/**
 * @param {string} what
 * @param {() => unknown} action
 */
function removeButton(what, action) {
  return Object.assign(button("×", action, "quiet remove"), { ariaLabel: `Remove ${what}`, title: `Remove ${what}` });
}

/**
 * @param {Field} declared
 * @param {string} typed
 * @param {Json | undefined} before
 */
function jsonFor({ kind, key }, typed, before) {
  if (kind === "list" && typed.startsWith("[")) return asJSON(typed); // as it is shown when an item holds a comma
  if (kind === "list") return `[${typed.split(",").map((item) => item.trim()).filter(Boolean).map(asJSON)}]`;
  // A body as text and a body as a mapping fill their placeholders differently, so each stays what it was.
  const staysText = kind === "text" || (key === "bodyTemplate" && typeof before !== "object") || !isJSON(typed) || typed.trim() === "null";
  return staysText ? JSON.stringify(typed) : typed;
}

/** @param {Group} auth */
function authFields(auth) {
  const type = auth.input("type");
  type.oninput = null;
  type.onchange = () => auth.changes.reshape(type.value ? auth.edit("type", JSON.stringify(type.value)) : { path: auth.path });
  // The hint of each field opens with the schemes that use it.
  const used = auth.fields.filter(({ key, doc }) => key !== "type" && (key in auth.value || type.value.startsWith(doc.split(":")[0].toLowerCase())));
  return h("div.grid", {},
    field("Authentication", type),
    used.map(({ key, doc, secret }) => auth.field(key, secret ? "Write ${NAME} to keep the value out of the file." : capitalise(doc.replace(/^\w+: /, "")))));
}

/** @param {Group} route */
function enabledSwitch(route) {
  const input = h("input", { type: "checkbox", role: "switch", name: route.take("enabled").key, checked: route.value.enabled !== false });
  input.oninput = () => route.changes.type(route.edit("enabled", input.checked ? undefined : "false"));
  return h("label.switch", {}, input, "Enabled");
}

/** @param {Group} parameter */
function parameterFields(parameter) {
  const short = (/** @type {string} */ key) => parameter.field(key, "");
  return [h("div.grid.four", {}, ["name", "type", "in", "required"].map(short)), h("div.grid.wide-first", {}, ["description", "example"].map(short)), parameter.more("More")];
}

/**
 * @param {Field[]} fields
 * @param {CardOutline} outline
 * @param {RouteOutline | undefined} chosen
 * @param {Changes} changes
 * @param {{route: Child, card: Child}} actions
 */
export function cardForm(fields, outline, chosen, changes, actions) {
  const card = new Group(fields, outline.path, outline.value, changes);
  const config = card.child("config");
  const routeFields = config.take("routes").fields ?? [];
  const route = chosen && new Group(routeFields, chosen.path, chosen.value, changes);
  return [
    route && panel("Route", [enabledSwitch(route), actions.route], h("div.body", {},
      h("div.grid", {}, route.field("name", "The tool's name is made from it."), route.field("description"), route.field("whenToUse")),
      h("div.grid.narrow-first", {}, route.field("method", ""), route.field("path")),
      route.items("parameters", parameterFields),
      ["queryParams", "headers", "bodyTemplate", "responseMapping"].filter((key) => key in route.value).map((key) => route.field(key)),
      route.more("More settings"))),
    panel(["API", h("small", {}, `shared by ${count(outline.routes.length, "route")}`)], actions.card, h("div.body", {},
      h("div.grid", {}, card.field("name"), config.field("baseUrl")),
      authFields(config.child("auth")),
      "defaultHeaders" in config.value && config.field("defaultHeaders"),
      config.more("More settings"))),
  ];
}
