// JSON as text: nothing here may round a number.

import { h } from "./dom.js";

/**
 * JSON.parse that keeps, for JSON.stringify, the digits of a number that JavaScript cannot hold.
 * @param {string} text
 * @returns {unknown}
 */
export function parseExact(text) {
  if (!/[:,[]-?[\d.]{16}/.test(text.replaceAll(" ", ""))) return JSON.parse(text); // a reviver is ten times slower
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keep = (_, value, context) =>
    typeof value === "number" && context?.source && context.source !== String(value) && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
  return JSON.parse(text, keep);
}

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
 * Returns a value as a person would type it.
 * @param {unknown} value
 */
export function asTyped(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** @param {string} text */
export function looksLikeJSON(text) {
  return /^\s*(\{\s*["}]|\[\s*[\]["{\dtfn-])/.test(text);
}

/**
 * Indents JSON, even when its end is cut off.
 * @param {string} text
 */
export function indent(text) {
  let depth = 0;
  const newLine = () => "\n" + "  ".repeat(Math.min(Math.max(depth, 0), 40));
  return text.replace(/"(?:[^"\\]|\\.)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return depth++, token + newLine();
    if (token === "}" || token === "]") return depth--, newLine() + token;
    return token === "," ? token + newLine() : token === ":" ? ": " : token.trim() && token;
  });
}

/**
 * Shows a text exactly, in colour when it is JSON.
 * @param {string} text
 */
export function code(text) {
  const pre = h("pre.code", { tabIndex: 0 });
  let done = 0;
  for (const match of looksLikeJSON(text) ? text.matchAll(/"(?:[^"\\]|\\.)*"(:?)|-?\d[\d.eE+-]*|true|false|null/g) : []) {
    if (match[1]) continue;
    pre.append(text.slice(done, match.index), h("span", { className: match[0][0] === '"' ? "string" : "literal" }, match[0]));
    done = match.index + match[0].length;
  }
  pre.append(text.slice(done));
  return pre;
}
