// What was typed, kept through a reload of the tab.

import { showError } from "./dom.js";

let hasWarned = false;

/** @param {string} key */
export function recall(key) {
  return sessionStorage.getItem(`hookcard ${key}`) ?? undefined;
}

/**
 * @param {string} key
 * @param {string | undefined} text undefined forgets it
 */
export function store(key, text) {
  sessionStorage.removeItem(`hookcard ${key}`);
  try {
    if (text !== undefined) sessionStorage.setItem(`hookcard ${key}`, text);
  } catch {
    if (!hasWarned) showError("This is too large to survive a reload of the page. Save it first.");
    hasWarned = true;
  }
}
