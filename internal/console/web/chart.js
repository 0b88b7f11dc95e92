// Calls and failures over time, and what each tool costs the model.

import { button, count, duration, fill, h, moment, panel } from "./dom.js";

const fewTools = 5;
const short = new Intl.NumberFormat("en", { notation: "compact" }).format;
let showsAllTools = false;

/**
 * @param {Usage} usage
 * @param {(tool: string) => void} choose
 */
export function usageCharts(usage, choose) {
  const { all, buckets } = usage;
  const from = new Date(usage.from);
  const to = new Date(usage.to);
  const busiest = Math.max(...buckets.map((bucket) => bucket.calls));
  /** @type {(value: string, name: string) => Child} */
  const figure = (value, name) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const tools = h("div.usage");

  function drawTools() {
    const shown = usage.tools.slice(0, showsAllTools ? undefined : fewTools);
    fill(tools, h("table", {},
      h("thead", {}, h("tr", {},
        h("th", {}, "Tool"), h("th", { colSpan: 2 }, "Characters given"), h("th.wide-only", {}, "A call"), h("th", {}, "Calls"), h("th", {}, "Failed"), h("th.wide-only", {}, "Median, p95"))),
      h("tbody", {}, shown.map(({ tool = "", calls, failures, chars, median, p95 }) => h("tr", {},
        h("th", { scope: "row" }, button(tool, () => choose(tool), "link")),
        h("td.plot", {}, bar(chars / shown[0].chars, 0)),
        h("td", {}, short(chars)),
        h("td.wide-only", {}, short(chars / calls)),
        h("td", {}, short(calls)),
        h("td", { className: failures ? "failed" : "" }, short(failures)),
        h("td.wide-only", {}, `${duration(median)}, ${duration(p95)}`))))));
  }
  drawTools();

  const toggle = button(showsAllTools ? "Show fewer" : "Show all", () => {
    showsAllTools = !showsAllTools;
    toggle.textContent = showsAllTools ? "Show fewer" : "Show all";
    drawTools();
  }, "quiet");
  return h("div.columns.charts", {},
    panel(usage.partial ? `The last ${count(all.calls, "call")}` : "Over time", null, h("div.body", {},
      h("dl.figures", {},
        figure(all.calls.toLocaleString("en"), "Calls"), figure(`${+((100 * all.failures) / all.calls).toFixed(1)}%`, "Failed"),
        figure(duration(all.median), "Median"), figure(duration(all.p95), "p95")),
      h("div.timeline", { role: "img", ariaLabel: `Calls from ${moment(from)} to ${moment(to)}` }, buckets.map(({ calls, failures, median }) =>
        h("div", { title: calls ? `${count(calls, "call")}, ${failures} failed, median ${duration(median)}` : "" }, calls > 0 && bar(calls / busiest, failures / calls)))),
      h("div.row.spread", {}, h("small", {}, moment(from)), h("small", {}, moment(to))))),
    panel(["By tool", h("small", {}, `${count(usage.tools.length, "tool")}, the costliest first`)], usage.tools.length > fewTools && toggle, tools));
}

/**
 * A bar with a part of it in another colour.
 * @param {number} size from 0 to 1
 * @param {number} part of the bar, from 0 to 1
 */
function bar(size, part) {
  const element = h("span.chart-bar");
  element.style.setProperty("--size", `${100 * size || 0}%`);
  element.style.setProperty("--part", `${100 * part || 0}%`);
  return element;
}
