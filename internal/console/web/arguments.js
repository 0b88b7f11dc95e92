// The arguments of a test. They are one JSON text, which the form and the JSON box both show and change.

import { button, fill, h, panel, segments, select, textBox } from "./dom.js";
import { asJSON, asTyped, entries, indent, isContainer, isJSON, objectOf } from "./json.js";
import { recall, store } from "./stored.js";

const deepestSkeleton = 5;

export class Arguments {
  element = h("div");
  /** @type {string | undefined} Undefined until something is typed, while the card's examples hold. */
  #typed;
  #examples = "{}";
  /** @type {Schema} */
  #schema = {};
  /** @type {Map<string, string[]>} */
  #choices = new Map();
  #mode = "Form";
  #reset = button("Reset", () => this.replace(undefined), "quiet");
  #storageKey;
  #events;

  /**
   * @param {string} storageKey
   * @param {{change: () => void, submit: () => void}} events
   */
  constructor(storageKey, events) {
    this.#storageKey = storageKey;
    this.#events = events;
    this.#typed = recall(storageKey);
  }

  get text() {
    return this.#typed ?? this.#examples;
  }

  /** @param {ToolDetail} tool */
  follow(tool) {
    /** @type {Definition} */
    const { inputSchema } = JSON.parse(tool.definition);
    const { properties = {}, required = [] } = inputSchema;
    const given = new Map(entries(tool.examples));
    const examples = objectOf(Object.keys(properties).flatMap((name) => {
      const json = given.get(name) ?? (required.includes(name) && isNested(properties[name]) ? skeleton(properties[name]) : undefined);
      return json === undefined ? [] : [/** @type {[string, string]} */ ([name, json])];
    }));
    this.#choices = new Map(Object.entries(tool.choices)); // the schema changes with them, in a description if not in an enum
    if (this.element.firstChild && examples === this.#examples && JSON.stringify(inputSchema) === JSON.stringify(this.#schema)) return;
    this.#schema = inputSchema;
    this.#examples = examples;
    this.#draw();
  }

  /** @param {string | undefined} json undefined goes back to the examples */
  replace(json) {
    this.#set(json);
    this.#draw();
  }

  /** @param {string | undefined} json */
  #set(json) {
    this.#typed = json;
    this.#reset.hidden = json === undefined;
    store(this.#storageKey, json);
    this.#events.change();
  }

  get #isObject() {
    return isJSON(this.text) && this.text.trimStart()[0] === "{";
  }

  /** @param {string} mode */
  #switchTo(mode) {
    if (mode === "Form" && !this.#isObject) throw new Error("The form can show only a JSON object. Correct the text first, or press Reset.");
    this.#mode = mode;
    this.#draw();
  }

  #draw() {
    if (!this.#isObject) this.#mode = "JSON";
    this.#reset.hidden = this.#typed === undefined;
    const modes = segments(["Form", "JSON"], this.#mode, (mode) => this.#switchTo(mode));
    fill(this.element, panel("Arguments", [this.#reset, modes], h("div.body.scrolls", {}, this.#mode === "JSON" ? this.#jsonBox() : this.#fields())));
  }

  #jsonBox() {
    const box = textBox({ name: "json", className: "mono json", ariaLabel: "Arguments as JSON", value: this.#isObject ? indent(this.text) : this.text });
    box.oninput = () => this.#set(box.value);
    return box;
  }

  /** A member that the tool does not declare is sent too, so it gets a field as well. */
  #fields() {
    const { properties = {} } = this.#schema;
    const given = new Map(entries(this.text));
    const names = [...new Set([...Object.keys(properties), ...given.keys()])];
    if (!names.length) return h("p.note", {}, "This tool takes none.");
    return names.map((name) => this.#field(name, Object.hasOwn(properties, name) ? properties[name] : { description: "The tool does not declare this one." }, given.get(name)));
  }

  /**
   * @param {string} name
   * @param {string | undefined} json undefined leaves it out
   */
  #setMember(name, json) {
    const members = new Map(entries(this.text));
    if (json === undefined) members.delete(name);
    else members.set(name, json);
    this.#set(objectOf(members));
  }

  /**
   * @param {string} name
   * @param {Schema} schema
   * @param {string | undefined} json
   */
  #field(name, schema, json) {
    const { type = "any" } = schema;
    const id = `argument ${name}`;
    const valid = this.#choices.get(name)?.map((choice) => typedAs(type, choice));
    const choices = schema.enum ?? valid ?? (type === "boolean" ? ["true", "false"] : undefined);
    const control = choices ? select([], { id, name: id }) : textBox({ id, name: id }, isNested(schema) ? undefined : this.#events.submit);
    const leftOut = schema.default === undefined ? "left out" : `left out: ${asTyped(JSON.stringify(schema.default))}`;

    /** @param {string | undefined} next */
    const put = (next) => {
      json = next;
      this.#setMember(name, json);
      showState();
    };
    /** @type {(label: string, title: string, value: string) => HTMLButtonElement} */
    const shortcut = (label, title, value) => Object.assign(button(label, () => {
      put(json === value ? undefined : value);
      showValue();
    }, "quiet"), { title, ariaLabel: `${title} for ${name}`, name: `${id} ${label}`, value, tabIndex: json === value ? 0 : -1 });
    const shortcuts = [
      ...(isNested(schema) ? [shortcut(type === "array" ? "[…]" : "{…}", "Start from a skeleton", skeleton(schema))] : []),
      ...(type === "string" || type === "any" ? [shortcut('""', "Send an empty text", '""')] : []),
      shortcut("null", "Send null", "null"),
    ];

    function showState() {
      for (const one of shortcuts) one.ariaPressed = String(one.value === json);
      const blank = json === undefined ? leftOut : { null: "null", '""': "empty text" }[json];
      if (control instanceof HTMLTextAreaElement) control.placeholder = blank ?? "";
    }

    function showValue() {
      let typed = typedAs(type, json);
      if (!choices && isContainer(json) && json.length > 40) typed = indent(json);
      if (choices) fill(control, new Option(json === undefined || typed ? leftOut : json, ""), [...new Set([...choices, typed])].map((choice) => choice && new Option(choice)));
      control.value = typed;
    }

    control.oninput = () => {
      const asValue = type === "string" ? JSON.stringify : asJSON;
      put(control.value ? asValue(control.value) : undefined);
      if (choices) showValue();
    };
    showState();
    showValue();
    const isRequired = this.#schema.required?.includes(name);
    return h("div.argument", {},
      h("label", { htmlFor: id }, h("code", {}, name), h("small", {}, `${type}${isRequired ? ", required" : ""}`)),
      h("div.shortcuts", {}, shortcuts),
      control,
      schema.description && h("small", {}, schema.description));
  }
}

/**
 * Outside a string, text that reads as JSON keeps its quotes, or it would turn into a number or a list.
 * @param {string} type
 * @param {string | undefined} json
 */
function typedAs(type, json) {
  return type !== "string" && json?.[0] === '"' && isJSON(asTyped(json)) ? json : asTyped(json);
}

/** @param {Schema} schema */
function isNested({ type }) {
  return type === "object" || type === "array";
}

/**
 * A value to fill in: an object's required members, or all when none is required, and one item of a list.
 * @param {Schema} schema
 * @returns {string}
 */
function skeleton(schema, depth = 0) {
  const { type, properties = {}, required = [], items, anyOf } = schema;
  if (schema.default !== undefined || schema.enum) return JSON.stringify(schema.default ?? schema.enum?.[0]);
  if (anyOf?.length) return skeleton(anyOf[0], depth);
  if (type === "array") return items?.type && depth < deepestSkeleton ? `[${skeleton(items, depth + 1)}]` : "[]";
  if (type === "object") {
    const names = Object.keys(properties).filter((name) => depth < deepestSkeleton && (!required.length || required.includes(name)));
    return objectOf(names.map((name) => [name, skeleton(properties[name], depth + 1)]));
  }
  if (type === "number" || type === "integer") return "0";
  return type === "boolean" ? "false" : '""';
}
