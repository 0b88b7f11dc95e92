// A text area with line numbers and colours, in which each fault is marked on its line.
// The area's own text is transparent, and the lines in sight are drawn behind it.

import { coloured } from "./colours.js";
import { fill, h } from "./dom.js";

const lineHeight = 20; // as --line in style.css
const step = "  ";

/** @param {(text: string) => void} onInput */
export function textEditor(onInput) {
  const area = h("textarea", { spellcheck: false, wrap: "off", autocapitalize: "off", ariaLabel: "Text of the file", ariaDescription: "Tab indents. Escape and then Tab leaves the text." });
  const lines = h("div.lines", { ariaHidden: "true" });
  /** @type {Problem[]} */
  let problems = [];
  let text = "";
  let tabLeaves = false;

  function drawLines() {
    const first = Math.floor(area.scrollTop / lineHeight);
    const inSight = text.split("\n", first + Math.ceil(area.clientHeight / lineHeight) + 1).slice(first);
    lines.style.translate = `0 ${first * lineHeight - area.scrollTop}px`;
    lines.style.setProperty("--scrolled", `${-area.scrollLeft}px`);
    fill(lines, inSight.map((content, i) => {
      const here = problems.filter((problem) => problem.line === first + i + 1);
      const worst = here.find((problem) => !problem.warning) ?? here.at(0);
      return h("div", { className: worst ? kindOf(worst) : "" },
        h("span.number", {}, String(first + i + 1)),
        h("div.text", {}, h("div", {}, coloured(content), worst && h("span.message", {}, worst.message))));
    }));
  }

  /**
   * Unlike setting the value, this keeps undo working.
   * @param {string} typed
   */
  function insert(typed) {
    document.execCommand("insertText", false, typed);
  }

  const lineStart = () => text.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

  /** @param {boolean} outwards */
  function shiftLines(outwards) {
    const { selectionStart, selectionEnd } = area;
    const isCaret = selectionStart === selectionEnd;
    if (isCaret && !outwards) return insert(step);
    const start = lineStart();
    const end = `${text}\n`.indexOf("\n", isCaret ? selectionEnd : selectionEnd - 1);
    const old = text.slice(start, end);
    const shifted = outwards ? old.replace(/^ {1,2}/gm, "") : old.replace(/^(?=.)/gm, step);
    if (shifted === old) return;
    area.setSelectionRange(start, end);
    insert(shifted);
    const caret = Math.max(start, selectionEnd + shifted.length - old.length);
    area.setSelectionRange(isCaret ? caret : start, caret);
  }

  area.onscroll = drawLines;
  new ResizeObserver(drawLines).observe(area);
  area.oninput = () => {
    text = area.value;
    onInput(text);
    drawLines();
  };
  area.onkeydown = (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    if (event.key === "Enter") {
      event.preventDefault();
      insert("\n" + /^[ \t]*(- )?/.exec(text.slice(lineStart(), area.selectionStart))?.[0].replace("-", " "));
    } else if (event.key === "Tab" && !tabLeaves) {
      event.preventDefault();
      shiftLines(event.shiftKey);
    }
    tabLeaves = event.key === "Escape";
  };

  return {
    element: h("div.editor", {}, lines, area),
    /** @type {(shown: string, found: Problem[]) => void} */
    show(shown, found) {
      if (shown !== text) {
        const { scrollTop } = area;
        const caret = caretAfterChange(text, shown, area.selectionStart);
        text = shown;
        area.value = shown;
        area.setSelectionRange(caret, caret);
        area.scrollTop = scrollTop;
      }
      problems = found;
      drawLines();
    },
    /** The line that the caret is on. */
    line: () => text.slice(0, area.selectionStart).split("\n").length,
    /** @param {number} line */
    goTo(line) {
      const before = text.split("\n", line - 1);
      const offset = before.join("").length + before.length;
      area.setSelectionRange(offset, offset);
      area.focus({ preventScroll: true });
      area.scrollTop = (line - 6) * lineHeight;
    },
  };
}

/** @param {Problem} problem */
function kindOf(problem) {
  return problem.warning ? "warning" : "fault";
}

/**
 * Keeps the caret with its text when the lines above it change on disk.
 * @param {string} old
 * @param {string} changed
 * @param {number} caret
 */
function caretAfterChange(old, changed, caret) {
  return changed.startsWith(old.slice(0, caret)) ? caret : Math.max(0, caret + changed.length - old.length);
}
