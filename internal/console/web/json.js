// JSON as text. JSON.parse would round long numbers and reorder keys such as "10", so values are never turned into objects.

import { count, h } from "./dom.js";

const string = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const mostShown = 100_000;

/**
 * Splits a valid object or list into its members: a key or a position, and the value's text.
 * @param {string | undefined} json
 * @returns {[string, string][]}
 */
export function entries(json) {
  /** @type {[string, string][]} */
  const found = [];
  if (!isContainer(json)) return found;
  let depth = 0;
  let start = 0;
  /** @type {string | undefined} */ let key;
  for (const { 0: token, index } of json.matchAll(new RegExp(`${string}|[{}[\\],:]`, "g"))) {
    const opens = token === "{" || token === "[";
    const closes = token === "}" || token === "]";
    if (opens) depth++;
    if (depth === 1 && token[0] !== '"') {
      const text = json.slice(start, index).trim();
      start = index + 1;
      if (token === ":") key = JSON.parse(text);
      else if (text) found.push([key ?? String(found.length), text]);
    }
    if (closes) depth--;
  }
  return found;
}

/**
 * The reverse of entries, for an object.
 * @param {Iterable<[string, string]>} members
 */
export function objectOf(members) {
  return `{${[...members].map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
}

/** @type {(json: string | undefined) => json is `${"{" | "["}${string}`} */
export const isContainer = (json) => /^\s*[{[]/.test(json ?? "");

/** @param {string} text */
export function isJSON(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns what was typed as JSON: as it is when it is JSON already, else as a string.
 * @param {string} text
 */
export function asJSON(text) {
  return isJSON(text) ? text.trim() : JSON.stringify(text);
}

/**
 * Returns a value as a person would type it: a string without its quotes, and nothing for null.
 * @param {string | undefined} json
 * @returns {string}
 */
export function asTyped(json) {
  if (json === undefined || json === "null") return "";
  return json[0] === '"' ? JSON.parse(json) : json;
}

/**
 * Whether a value is one of the spellings of false that a card takes.
 * @param {string | undefined} json
 */
export function isOff(json) {
  return /^(false|no|off|n|0)$/i.test(asTyped(json));
}

/**
 * Indents JSON, even when its end is cut off.
 * @param {string} text
 */
export function indent(text) {
  let depth = 0;
  const newLine = () => "\n" + "  ".repeat(Math.min(Math.max(depth, 0), 40));
  return text.replace(new RegExp(`${string}?|\\{\\s*\\}|\\[\\s*\\]|[{}[\\],:]|\\s+`, "g"), (token) => {
    switch (token) {
      case "{":
      case "[":
        depth++;
        return token + newLine();
      case "}":
      case "]":
        depth--;
        return newLine() + token;
      case ",":
        return token + newLine();
      case ":":
        return ": ";
      default:
        return token.trim() ? token : "";
    }
  });
}

/**
 * Shows a text exactly, in colour when it is JSON.
 * @param {string} whole
 */
export function code(whole) {
  const text = whole.slice(0, mostShown);
  const pre = h("pre.code", { tabIndex: 0 });
  const looksLikeJSON = /^\s*(\{\s*["}]|\[\s*[\]["{\dtfn-])/.test(text);
  let done = 0;
  for (const match of looksLikeJSON ? text.matchAll(new RegExp(`${string}(:?)|-?\\d[\\d.eE+-]*|true|false|null`, "g")) : []) {
    if (match[1]) continue;
    pre.append(text.slice(done, match.index), h("span", { className: match[0][0] === '"' ? "string" : "literal" }, match[0]));
    done = match.index + match[0].length;
  }
  pre.append(text.slice(done));
  if (whole.length > mostShown) pre.append(h("span.note", {}, `\n… and ${count(whole.length - mostShown, "more character")}`));
  return pre;
}
