// The form over one route and its card. Its fields, choices and hints are those that package cards declares.

import { capitalise, count, field, fill, h, iconButton, panel } from "./dom.js";
import { Group, fieldOf, fold, labelOf, locate, opened } from "./group.js";
import { asTyped, entries, isContainer, isOff, objectOf } from "./json.js";

/** @typedef {import("./group.js").Binding} Binding */

const parameterColumns = ["name", "type", "in", "required", "description"];

/**
 * @param {Field[]} fields
 * @param {import("./drafts.js").Draft} draft
 * @param {() => Place | undefined} place where the route is in the draft now
 * @param {Pick<Binding, "type" | "restructure">} changes
 * @param {Child} actions
 */
export function cardForm(fields, draft, place, changes, actions) {
  /** @type {(() => void)[]} */
  const watchers = [];
  const shared = draft.shared.map((path) => `${fold(path.join("/"))}/`);
  /** @type {Binding} */
  const binding = {
    ...changes,
    isShared: (path) => shared.some((prefix) => `${fold(path.join("/"))}/`.startsWith(prefix)),
    watch(show) {
      watchers.push(show);
      show();
    },
  };
  const drawn = /** @type {Place} */ (place());
  const card = new Group(fields, drawn.card.path, "card", () => place()?.card.json, binding);
  const config = card.child("config");
  const routeFields = config.take("routes").fields ?? [];
  const route = drawn.route && new Group(routeFields, drawn.route.path, "route", () => place()?.route?.json, binding);
  config.take("only"); // it changes which routes there are, so like extends it is edited as text
  const element = h("div.stack", {},
    drawn.card.base && h("p.notice", {}, `This card extends ${drawn.card.base}, and is shown merged with it. What you change goes into ${draft.file}.`),
    route && panel("Route", [enabledSwitch(route), actions], h("div.body", {}, routeBody(route))),
    panel(["API", h("small", {}, `shared by ${count(drawn.card.routes.length, "route")}`)], !route && actions, h("div.body", {},
      h("div.grid", {}, card.field("name"), config.field("baseUrl")),
      authFields(config),
      config.field("defaultHeaders"),
      config.more("More settings"))));

  /**
   * The element of a value, or else of the nearest mapping or list that holds it.
   * @param {string[]} path
   * @returns {HTMLElement | undefined}
   */
  function nearest(path) {
    const found = element.querySelector(`[data-path="${CSS.escape(fold(path.join("/")))}"]`);
    if (found instanceof HTMLElement) return found;
    return path.length ? nearest(path.slice(0, -1)) : undefined;
  }

  /** @param {string[]} path */
  function focus(path) {
    const found = nearest(path);
    const control = found?.matches("textarea, select") ? found : found?.querySelector("textarea, select, .add");
    if (!(control instanceof HTMLElement)) return;
    for (let details = control.closest("details"); details; details = details.parentElement?.closest("details") ?? null) details.open = true;
    control.focus({ preventScroll: true });
    control.scrollIntoView({ block: "nearest" });
    if (control instanceof HTMLTextAreaElement) control.select(); // typing replaces a made-up name
  }

  function markFaults() {
    for (const message of element.querySelectorAll(".field-fault")) message.remove();
    for (const marked of element.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
    for (const { path, message } of draft.problems) {
      const marked = path && nearest(path);
      if (!marked) continue;
      marked.ariaInvalid = "true";
      marked.closest(".field, .pair, .parameter-row, .item, fieldset")?.append(h("small.field-fault", {}, capitalise(message)));
    }
  }

  return {
    element,
    focus,
    /** @param {string} key the route's field, or the card's when only that has it */
    focusField(key) {
      const isOnRoute = route?.fields.some((declared) => declared.key === key) && (route.has(key) || !config.has(key));
      focus([...(route && isOnRoute ? route : config).path, key]);
      document.activeElement?.scrollIntoView({ block: "center" });
    },
    /** Shows what the draft holds now. The control that is being typed in is left alone. */
    follow() {
      if (!draft.pending.length) watchers.forEach((show) => show());
      markFaults();
    },
  };
}

/** @param {Group} route */
function routeBody(route) {
  const given = (/** @type {string[]} */ ...keys) => keys.filter((key) => route.has(key)).map((key) => route.field(key));
  const parameters = () => route.items("parameters", parameterRow, h("div.parameter-row.titles", { ariaHidden: "true" }, parameterColumns.map((key) => h("small", {}, labelOf(key)))));
  const request = () => [
    h("div.grid.narrow-first", {}, route.field("method", ""), route.field("path")),
    parameters(),
    h("div.grid.halves", {}, route.field("queryParams"), route.field("headers")),
    route.field("bodyTemplate"),
  ];
  return [
    h("div.grid", {}, route.field("name", "The tool's name is made from it."), route.field("description"), route.field("whenToUse")),
    route.has("steps") ? [parameters(), route.field("steps")] : request(),
    given("transform", "responseMapping"),
    route.more("More settings"),
  ];
}

/**
 * @param {Group} parameter
 * @param {HTMLElement} remove
 */
function parameterRow(parameter, remove) {
  const isFixed = () => ["value", "secret", "compute"].some((key) => parameter.has(key));
  /** @type {Record<string, () => string>} What holds while a cell is not set. */
  const unset = {
    type: () => asTyped(fieldOf(parameter.get("schema"), "type")) || (parameter.has("value") ? "as written" : "string"),
    in: () => "automatic",
    required() {
      if (isFixed()) return "constant";
      return asTyped(parameter.get("defaultValue")) ? "has a default" : "true (default)";
    },
  };
  const cells = parameterColumns.map((key) => Object.assign(parameter.input(key, unset[key]), { ariaLabel: labelOf(key) }));
  cells.at(-1)?.setAttribute("placeholder", "What it is, for the model");
  const others = parameter.unplaced;
  const details = h("div.grid.details");
  const summary = h("small.summary");
  const toggle = iconButton("▸", "More", () => show(!opened.has(parameter.name)));

  /** @param {boolean} isOpen the other fields are made only then, as a route may have many parameters */
  function show(isOpen) {
    if (isOpen) opened.add(parameter.name);
    else opened.delete(parameter.name);
    if (isOpen && !details.firstChild) fill(details, others.map((key) => parameter.field(key)));
    details.hidden = !isOpen;
    summary.hidden = isOpen;
    toggle.ariaExpanded = String(isOpen);
  }
  show(opened.has(parameter.name));
  parameter.binding.watch(() => fill(summary, others.filter((key) => parameter.has(key)).map((key) => `${labelOf(key)} ${parameter.get(key)?.slice(0, 80)}`).join(" · ")));
  return h("div.parameter-row", {}, cells, h("div.ends", {}, toggle, remove), summary, details);
}

/** @param {Group} config */
function authFields(config) {
  const auth = config.child("auth");
  if (!isContainer(auth.read()) && asTyped(auth.read())) return config.field("auth"); // a fault, shown as it is written
  const type = auth.input("type");
  const fields = h("div.stack");
  /** @type {Map<string, string | undefined>} What each type held, so that choosing it again brings that back. */
  const held = new Map();
  /** @type {string | undefined} */
  let drawnFor;

  // A field's hint names the schemes that use it, each before a colon.
  /** @type {(declared: Field, scheme: string) => string | undefined} */
  function hintFor({ doc }, scheme) {
    const parts = doc.split(/(?:^|\. )(\w+): /);
    const at = parts.findLastIndex((name, i) => i % 2 && scheme.startsWith(name.toLowerCase()));
    return at < 0 ? undefined : capitalise(parts[at + 1].replace(/\.?$/, "."));
  }

  type.oninput = () => {
    held.set(asTyped(auth.get("type")), auth.read());
    // A setting that both types use stays. A credential never does.
    const stays = (/** @type {string} */ key) => auth.fields.some((declared) => fold(declared.key) === fold(key) && !declared.secret && hintFor(declared, type.value));
    const fresh = objectOf([["type", JSON.stringify(type.value)], ...entries(auth.read()).filter(([key]) => stays(key))]);
    config.binding.type(config.edit("auth", type.value ? (held.get(type.value) ?? fresh) : undefined));
  };
  config.binding.watch(() => {
    const scheme = asTyped(auth.get("type"));
    if (scheme === drawnFor) return;
    drawnFor = scheme;
    const used = auth.fields.filter((declared) => declared.key !== "type" && (auth.has(declared.key) || hintFor(declared, scheme)));
    const advice = (/** @type {Field} */ declared) => (declared.secret && scheme !== "login" ? " Write ${NAME} to keep it out of the file." : "");
    fill(fields, used.length > 0 && h("div.grid", {}, used.map((declared) => auth.field(declared.key, (hintFor(declared, scheme) ?? declared.doc) + advice(declared)))));
  });
  return locate(h("div.stack", {}, h("div.grid.halves", {}, field("Authentication", type)), fields), auth.path);
}

/** @param {Group} route */
function enabledSwitch(route) {
  const input = h("input", { type: "checkbox", role: "switch", name: route.take("enabled").key, disabled: route.binding.isShared([...route.path, "enabled"]) });
  input.oninput = () => route.binding.type(route.edit("enabled", input.checked ? undefined : "false"));
  route.binding.watch(() => {
    input.checked = !isOff(route.get("enabled"));
  });
  return h("label.switch", {}, input, "Enabled");
}
