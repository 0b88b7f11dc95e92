// The page's few building blocks. Every string becomes a text node, so nothing is ever read as markup.

/**
 * Makes an element from "tag.class.class".
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} name
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  if (classes.length) element.className = classes.join(" ");
  fill(element, children);
  return Object.assign(element, properties);
}

/**
 * Replaces an element's children. If a control with a name had the focus, its successor gets it.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  element.replaceChildren(...flatten(children));
  if (focused) focusNamed(element, focused);
}

/**
 * @param {HTMLElement} within
 * @param {string} name
 */
export function focusNamed(within, name) {
  const control = within.querySelector(`[name="${CSS.escape(name)}"]`);
  if (control instanceof HTMLElement) control.focus();
}

/** @type {(child: Child) => (Node | string)[]} */
const flatten = (child) => (Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : []);

/**
 * A button that shows its action's error, and ignores clicks while the action runs.
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [className]
 */
export function button(label, action, className = "") {
  const element = h("button", { type: "button", name: label, className }, label);
  element.onclick = () => whileBusy(element, action);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
export async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    showError(error);
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  return button(label, () => navigator.clipboard.writeText(text()).then(() => toast("Copied")), "quiet");
}

let fields = 0;

/**
 * A control under its label.
 * @param {Child} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  control.id = `field-${++fields}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h("div.field", {}, h("label", { htmlFor: control.id }, label), control, hint && h("small", { id: `${control.id}-hint` }, hint));
}

/**
 * @param {(string | [value: string, label: string])[]} options
 * @param {Partial<HTMLSelectElement>} [properties]
 */
export function select(options, properties) {
  return h("select", properties, options.map((option) => (typeof option === "string" ? new Option(option) : new Option(option[1], option[0]))));
}

/**
 * A row of buttons of which one is pressed.
 * @param {string[]} labels
 * @param {string} current
 * @param {(label: string) => unknown} choose
 */
export function segments(labels, current, choose) {
  return h("div.segments", { role: "group" }, labels.map((label) => Object.assign(button(label, () => choose(label)), { ariaPressed: String(label === current) })));
}

/**
 * @param {Child} title
 * @param {Child} beside
 * @param {Child[]} content
 */
export function panel(title, beside, ...content) {
  return h("section.panel", {}, h("header", {}, h("h2", {}, title), h("div.row", {}, beside)), content);
}

/**
 * @param {string} title
 * @param {Child} text
 * @param {Child} [action]
 */
export function emptyState(title, text, action) {
  return h("div.empty", {}, h("h1", {}, title), h("p", {}, text), action);
}

/**
 * Asks a question. Escape and Cancel give "".
 * @param {string} title
 * @param {Child} content
 * @param {string[]} answers the last is the main one
 * @returns {Promise<string>}
 */
export function ask(title, content, ...answers) {
  const choose = (/** @type {string} */ answer) => () => dialog.close(answer);
  const cancel = button("Cancel", choose(""));
  cancel.autofocus = !flatten(content).some((node) => node instanceof Element && node.querySelector("input"));
  const buttons = answers.map((answer, i) => button(answer, choose(answer), i === answers.length - 1 ? "primary" : ""));
  const dialog = h("dialog", { ariaLabel: title }, h("h1", {}, title), content, h("footer", {}, cancel, buttons));
  dialog.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    buttons.at(-1)?.click();
  };
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => (dialog.remove(), resolve(dialog.returnValue))));
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message, isError = false) {
  const element = byId("toast");
  fill(element, h("p", { className: isError ? "error" : "" }, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), isError ? 9000 : 2500);
}

/** @param {unknown} error */
export function messageOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^[a-z]+ /, capitalise);
}

/** @param {unknown} error */
export function showError(error) {
  toast(messageOf(error), true);
}

/** @param {string} text */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns a function that runs the action once it has not been called for a moment.
 * @param {() => unknown} action
 * @param {number} ms
 */
export function debounce(action, ms) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  };
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : ms >= 1 ? `${Math.round(ms)} ms` : "<1 ms";
}

/**
 * The time of day, or for another day its date and minute.
 * @param {Date} time
 */
export function moment(time) {
  const [day, clock] = [time.toDateString(), time.toTimeString()];
  return day === new Date().toDateString() ? clock.slice(0, 8) : `${day.slice(4, 10)} ${clock.slice(0, 5)}`;
}

/** @param {string} name */
export function method(name) {
  return h("span", { className: `method ${name.toLowerCase()}` }, name);
}
