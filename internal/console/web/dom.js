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
 * Replaces an element's children. If a control with a name had the focus, its successor gets it, and the caret too.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const name = focused?.getAttribute("name");
  element.replaceChildren(...flatten(children));
  const successor = name && element.querySelector(`[name="${CSS.escape(name)}"]`);
  if (!(successor instanceof HTMLElement)) return;
  successor.focus({ preventScroll: true });
  if (focused instanceof HTMLTextAreaElement && successor instanceof HTMLTextAreaElement) successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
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

/**
 * A box for text that grows with it. Unlike an input, it keeps the line breaks of what is pasted.
 * @param {Partial<HTMLTextAreaElement>} properties
 * @param {() => void} [onEnter] takes Enter, which leaves Shift+Enter for a line break
 */
export function textBox(properties, onEnter) {
  const box = h("textarea", { rows: 1, spellcheck: false, autocapitalize: "off", className: "mono", ...properties });
  box.onkeydown = (event) => {
    if (!onEnter || event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    onEnter();
  };
  return box;
}

/**
 * @param {string} sign
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(sign, label, action) {
  return Object.assign(button(sign, action, "quiet icon"), { ariaLabel: label, title: label, name: label });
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
 * @param {{risky?: string[], main?: string}} [answers] a risky one loses work, so it never looks like the way on
 * @returns {Promise<string>}
 */
export function ask(title, content, { risky = [], main } = {}) {
  const choose = (/** @type {string} */ answer) => () => dialog.close(answer);
  const cancel = button("Cancel", choose(""));
  const primary = main ? button(main, choose(main), "primary") : undefined;
  cancel.autofocus = !flatten(content).some((node) => node instanceof Element && node.querySelector("input"));
  const dialog = h("dialog", { ariaLabel: title },
    h("h1", {}, title),
    content,
    h("footer", {}, risky.map((answer) => button(answer, choose(answer), "risky")), cancel, primary));
  dialog.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    primary?.click();
  };
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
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
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return ms >= 1 ? `${Math.round(ms)} ms` : "<1 ms";
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes >= 1024 * 1024) return `${(bytes / 1024 / 1024).toFixed(1)} MB`;
  return bytes >= 1024 ? `${Math.round(bytes / 1024)} KB` : count(bytes, "byte");
}

/**
 * The time of day, or for another day its date and minute.
 * @param {Date} time
 */
export function moment(time) {
  const day = time.toDateString();
  const clock = time.toTimeString();
  return day === new Date().toDateString() ? clock.slice(0, 8) : `${day.slice(4, 10)} ${clock.slice(0, 5)}`;
}

/** @param {string} name */
export function method(name) {
  return h("span", { className: `method method-${name.toLowerCase().replace(/\W/g, "")}` }, name);
}
