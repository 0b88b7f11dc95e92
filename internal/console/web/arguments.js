// The arguments of a test, as a form built from the tool's schema or as JSON.

import { field, fill, h, panel, segments, select } from "./dom.js";
import { asJSON, asTyped, indent, isJSON, parseExact } from "./json.js";

export class Arguments {
  element = h("div");
  /** @type {Map<string, string>} What is in each field. A blank one is left out. */
  #typed = new Map();
  /** @type {string | undefined} Set while the JSON is shown. */
  #json;
  /** @type {Schema} */
  #schema = { properties: {} };
  /** @type {Record<string, string>} */
  #examples = {};

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.element.oninput = onChange;
  }

  /** @param {ToolDetail} tool */
  follow({ definition, examples }) {
    const changed = !this.element.firstChild || JSON.stringify([this.#schema, this.#examples]) !== JSON.stringify([definition.inputSchema, examples]);
    [this.#schema, this.#examples] = [definition.inputSchema, examples];
    if (changed) this.#draw();
  }

  get text() {
    const members = Object.entries(this.#schema.properties)
      .filter(([name]) => this.#valueOf(name) !== "")
      .map(([name, { type }]) => `${JSON.stringify(name)}:${(type === "string" ? JSON.stringify : asJSON)(this.#valueOf(name))}`);
    return this.#json ?? `{${members}}`;
  }

  /** @param {string} json */
  set text(json) {
    this.#json = indent(json);
    this.#draw();
  }

  /** @param {string} name */
  #valueOf(name) {
    return this.#typed.get(name) ?? (Object.hasOwn(this.#examples, name) ? this.#examples[name] : "");
  }

  #toForm() {
    const given = isJSON(this.text) ? parseExact(this.text) : null;
    if (!given || typeof given !== "object" || Object.keys(given).some((name) => !Object.hasOwn(this.#schema.properties, name))) {
      throw new Error("The form cannot hold this JSON. Make it an object of the tool's parameters first.");
    }
    const members = new Map(Object.entries(given));
    this.#typed = new Map(Object.keys(this.#schema.properties).map((name) => [name, asTyped(members.get(name) ?? "")]));
    this.#json = undefined;
    this.#draw();
  }

  #draw() {
    const modes = segments(["Form", "JSON"], this.#json === undefined ? "Form" : "JSON", (label) => (label === "Form" ? this.#toForm() : (this.text = this.text)));
    const area = h("textarea.mono.json", { value: this.#json ?? "", ariaLabel: "Arguments as JSON", spellcheck: false, oninput: () => (this.#json = area.value) });
    const fields = Object.entries(this.#schema.properties).map(([name, property]) => this.#field(name, property));
    fill(this.element, panel("Arguments", modes, h("div.body", {}, this.#json !== undefined ? area : fields.length ? fields : h("p.note", {}, "This tool takes none."))));
  }

  /**
   * @param {string} name
   * @param {Property} property
   */
  #field(name, { type = "any", description, enum: choices, default: fallback }) {
    const isRequired = this.#schema.required?.includes(name);
    const [value, placeholder] = [this.#valueOf(name), fallback === undefined ? "" : `${asTyped(fallback)} (default)`];
    const options = type === "boolean" ? ["true", "false"] : choices;
    const control = options
      ? select([["", placeholder || "Not set"], ...options], { name, value })
      : h(type === "array" || type === "object" || value.includes("\n") ? "textarea.mono" : "input.mono", { name, value, placeholder, spellcheck: false, autocomplete: "off" });
    control.oninput = () => this.#typed.set(name, control.value);
    return field([h("code", {}, name), h("small", {}, `${type}${isRequired ? ", required" : ""}`)], control, description);
  }
}
