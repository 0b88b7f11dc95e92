// A text area with line numbers, in which each fault is marked on its line.

import { fill, h } from "./dom.js";

const lineHeight = 20; // as --line in style.css

/** @param {(text: string) => void} onInput */
export function textEditor(onInput) {
  const area = h("textarea", { spellcheck: false, wrap: "off", autocapitalize: "off", ariaLabel: "Text of the file" });
  const lines = h("div.lines", { ariaHidden: "true" });
  /** @type {Problem[]} */
  let problems = [];
  let text = "";

  // Only the lines in sight are drawn.
  function drawLines() {
    const first = Math.floor(area.scrollTop / lineHeight);
    const inSight = text.split("\n", first + Math.ceil(area.clientHeight / lineHeight) + 1).slice(first);
    lines.style.translate = `0 ${first * lineHeight - area.scrollTop}px`;
    fill(lines, inSight.map((content, i) => {
      const here = problems.filter((problem) => problem.line === first + i + 1);
      const worst = here.find((problem) => !problem.warning) ?? here[0];
      const message = worst && h("span.message", {}, worst.message);
      message?.style.setProperty("--column", `calc(${content.replaceAll("\t", "  ").length}ch - ${area.scrollLeft}px)`);
      return h("div", { className: !worst ? "" : worst.warning ? "warning" : "fault" }, h("span.number", {}, String(first + i + 1)), message);
    }));
  }

  area.onscroll = drawLines;
  new ResizeObserver(drawLines).observe(area);
  area.oninput = () => {
    onInput((text = area.value));
    drawLines();
  };
  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    const line = text.slice(0, area.selectionStart).split("\n").pop() ?? "";
    // Unlike setting the value, this keeps undo working.
    if (document.execCommand("insertText", false, "\n" + /^[ \t]*(- )?/.exec(line)?.[0].replace("-", " "))) event.preventDefault();
  };

  return {
    element: h("div.editor", {}, lines, area),
    /** @type {(shown: string, found: Problem[]) => void} */
    show(shown, found) {
      if (shown !== text) {
        const { scrollTop, selectionStart } = area;
        area.value = text = shown;
        area.setSelectionRange(selectionStart, selectionStart);
        area.scrollTop = scrollTop;
      }
      problems = found;
      drawLines();
    },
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
