// History: the calls of every server on this machine, as they happen.

import { api, catalog, href, latestOnly } from "./api.js";
import { usageCharts } from "./chart.js";
import { button, count, duration, emptyState, fill, h, moment, panel, segments } from "./dom.js";
import { code, indent } from "./json.js";
import { runAgain } from "./test.js";

const pageSize = 100;
// Summing up reads far more than following does.
const chartEveryMs = 2000;

/** @returns {View} */
export function historyView() {
  const names = h("datalist", { id: "tool-names" });
  const search = h("input", { type: "search", placeholder: "Filter by tool", ariaLabel: "Filter by tool", spellcheck: false });
  const [outcomes, charts, rows, below] = [h("div"), h("div.stack"), h("div.calls"), h("div")];
  const [latestCalls, latestUsage] = [latestOnly(), latestOnly()];
  let filter = { tool: "", failed: false, limit: pageSize };
  /** @type {Cursor | undefined} */ let cursor;
  /** @type {Set<string>} */ const known = new Set();
  let chartedAt = 0;
  let chartIsBehind = false;

  search.setAttribute("list", names.id);
  search.oninput = () => (!search.value || known.has(search.value)) && go({ tool: search.value });
  search.onchange = () => go({ tool: search.value.trim() });

  /** @param {{tool?: string, failed?: boolean}} change */
  function go(change) {
    const { tool, failed } = { ...filter, ...change };
    location.hash = href("history", { ...(tool && { tool }), ...(failed && { failed: "" }) });
  }

  async function chart() {
    [chartedAt, chartIsBehind] = [Date.now(), false];
    const usage = await latestUsage(api("usage", { tool: filter.tool }));
    if (!usage) return;
    fill(charts, usage.all.calls > 0 && usageCharts(usage, (tool) => go({ tool })));
    usage.tools.forEach(({ tool = "" }) => known.add(tool));
  }

  search.onfocus = () => fill(names, [...known].map((name) => new Option(name)));

  async function load() {
    cursor = undefined;
    const answer = await latestCalls(api("history", filter));
    if (!answer) return;
    cursor = answer.cursor;
    fill(rows, answer.calls.map(callRow));
    drawBelow();
  }

  function drawBelow() {
    const older = () => ((filter.limit += 4 * pageSize), load());
    const none = filter.tool || filter.failed
      ? emptyState("No call matches", "New ones that do will appear here.", h("a.button", { href: "#history" }, "Show all"))
      : emptyState("No calls yet", "Calls from the console and from every hookcard server on this machine appear here.", h("a.button.primary", { href: "#test" }, "Send a test"));
    fill(below, !rows.children.length ? none : rows.children.length >= filter.limit && h("div.body", {}, button("Show older calls", older)));
  }

  return {
    element: h("div.page.history", {},
      h("header.heading", {}, h("div", {}, h("h1", {}, "History"), h("p", {}, h("span.live", {}, "Following every server on this machine"))), h("div.row", {}, search, names, outcomes)),
      charts,
      h("section.panel", { ariaLabel: "Calls" }, rows, below)),

    async update(params) {
      const [tool, failed] = [params.get("tool") ?? "", params.has("failed")];
      catalog.tools.forEach((row) => known.add(row.name));
      if (cursor && tool === filter.tool && failed === filter.failed) return;
      filter = { tool, failed, limit: pageSize };
      search.value = tool;
      fill(outcomes, segments(["All", "Failed"], failed ? "Failed" : "All", (label) => go({ failed: label === "Failed" })));
      await Promise.all([load(), chart()]);
    },

    async tick() {
      const answer = cursor && (await latestCalls(api("history", { ...filter, after: cursor })));
      if (answer) cursor = answer.cursor;
      if (answer?.calls.length) {
        rows.prepend(...answer.calls.map(callRow));
        for (const row of [...rows.children].slice(filter.limit)) if (!row.matches("[open]")) row.remove();
        chartIsBehind = true;
        drawBelow();
      }
      if (chartIsBehind && (!charts.firstChild || Date.now() - chartedAt > chartEveryMs)) await chart();
    },
  };
}

/** @param {RecordedCall} call */
function callRow(call) {
  const time = new Date(call.time);
  const isOK = call.outcome === "ok";
  const row = h("details.call", {},
    h("summary", {},
      h("time", { dateTime: call.time }, moment(time)),
      h("span", { className: `tag ${isOK ? "ok" : "error"}` }, call.status && isOK === call.status < 300 ? String(call.status) : call.outcome),
      h("code.tool", {}, call.tool),
      h("code.gist", {}, (isOK ? call.arguments : call.result).slice(0, 200)),
      h("span.took", {}, duration(call.ms))));
  row.ontoggle = () => row.children.length === 1 && row.append(callDetail(call));
  return row;
}

/** @param {RecordedCall} call */
function callDetail(call) {
  const isServed = catalog.tools.some((row) => row.id === call.tool && row.state === "served");
  const obstacle = !call.whole ? "Its arguments were not kept whole, so it cannot be run again." : !isServed && "This console does not serve its tool, so it cannot be run again.";
  const facts = [new Date(call.time).toLocaleString(), call.caller && `by ${call.caller}`, call.mode, call.status > 0 && `HTTP ${call.status}`, count(call.attempts, "attempt"), `id ${call.id}`];
  /** @type {(title: string, text: string) => Child} */
  const kept = (title, text) => panel(title, null, text ? code(text) : h("p.body.note", {}, "Not kept, as the server ran with --history brief."));
  return h("div.body", {},
    h("div.columns", {}, kept("Arguments", call.arguments.startsWith('"') ? JSON.parse(call.arguments) : indent(call.arguments)), kept("Result", call.result)),
    h("div.row.spread", {},
      h("small", {}, facts.filter(Boolean).join(" · ")),
      obstacle ? h("small", {}, obstacle) : button("Run again", () => runAgain(call.tool, call.arguments))));
}
