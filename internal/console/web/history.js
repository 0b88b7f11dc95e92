// History: the calls of every server on this machine, as they happen.

import { api, catalog, href, latestOnly } from "./api.js";
import { usageCharts } from "./chart.js";
import { button, count, debounce, duration, emptyState, fill, h, moment, panel, segments } from "./dom.js";
import { code, indent } from "./json.js";
import { runAgain } from "./test.js";

const pageSize = 100;
// Summing up reads far more than following does.
const chartEveryMs = 2000;

/** @returns {View} */
export function historyView() {
  const search = h("input", { type: "search", placeholder: "Filter by tool", ariaLabel: "Filter by tool", spellcheck: false });
  const outcomes = h("div");
  const charts = h("div.stack");
  const rows = h("div.calls");
  const below = h("div");
  const latestCalls = latestOnly();
  const latestUsage = latestOnly();
  let filter = { tool: "", failed: false, limit: pageSize };
  /** @type {Cursor | undefined} */ let cursor;
  let chartedAt = 0;
  let chartIsBehind = false;

  search.oninput = debounce(() => go({ tool: search.value.trim() }), 200);

  /** @param {{tool?: string, failed?: boolean}} change */
  function go(change) {
    const { tool, failed } = { ...filter, ...change };
    location.hash = href("history", { ...(tool && { tool }), ...(failed && { failed: "" }) });
  }

  async function chart() {
    chartedAt = Date.now();
    chartIsBehind = false;
    const usage = await latestUsage(api("usage", { tool: filter.tool }));
    if (!usage) return;
    fill(charts, usage.all.calls > 0 && usageCharts(usage, (tool) => go({ tool })));
  }

  async function load() {
    cursor = undefined;
    const answer = await latestCalls(api("history", filter));
    if (!answer) return;
    cursor = answer.cursor;
    fill(rows, answer.calls.map(callRow));
    drawBelow();
  }

  function drawBelow() {
    const older = () => {
      filter.limit += 4 * pageSize;
      return load();
    };
    const none = filter.tool || filter.failed
      ? emptyState("No call matches", "New ones that do will appear here.", h("a.button", { href: "#history" }, "Show all"))
      : emptyState("No calls yet", "Calls from the console and from every hookcard server on this machine appear here.", h("a.button.primary", { href: "#test" }, "Send a test"));
    fill(below, !rows.children.length ? none : rows.children.length >= filter.limit && h("div.body", {}, button("Show older calls", older)));
  }

  return {
    element: h("div.page.history", {},
      h("header.heading", {}, h("div", {}, h("h1", {}, "History"), h("p", {}, h("span.live", {}, "Following every server on this machine"))), h("div.row", {}, search, outcomes)),
      charts,
      h("section.panel", { ariaLabel: "Calls" }, rows, below)),

    async update(params) {
      const tool = params.get("tool") ?? "";
      const failed = params.has("failed");
      if (cursor && tool === filter.tool && failed === filter.failed) return;
      filter = { tool, failed, limit: pageSize };
      if (search !== document.activeElement) search.value = tool;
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
      h("code.tool", {}, call.mock && h("span.tag.warning", {}, "mock"), call.tool),
      h("code.gist", {}, (isOK ? call.arguments : call.result).slice(0, 200)),
      h("span.chars", { title: "Characters that the model got" }, call.chars > 0 && count(call.chars, "char")),
      h("span.took", {}, duration(call.ms))));
  row.ontoggle = () => row.children.length === 1 && row.append(callDetail(call));
  return row;
}

/**
 * Says why a call cannot be run again here. The console also checks that it would go to the same address.
 * @param {RecordedCall} call
 */
function obstacleTo(call) {
  const row = [...catalog.tools, ...catalog.builtIns].find(({ id, state }) => id === call.tool && state === "served");
  if (!call.whole) return "Its arguments were not kept whole, so it cannot be run again.";
  if (!row) return "This console does not serve its tool, so it cannot be run again.";
  if (catalog.mock && !call.mock) return "It went to the live API, and this console only has mocks.";
}

/** @param {RecordedCall} call */
function callDetail(call) {
  const obstacle = obstacleTo(call);
  const facts = [
    new Date(call.time).toLocaleString(), call.card && `card ${call.card}`, call.caller && `by ${call.caller}`, call.mode,
    call.status > 0 && `HTTP ${call.status}`, call.requests > 1 && count(call.requests, "request"), count(call.attempts, "attempt"), `id ${call.id}`,
  ];
  /** @type {(title: string, text: string) => Child} */
  const kept = (title, text) => panel(title, null, text ? code(text) : h("p.body.note", {}, "Not kept, as the server ran with --history brief."));
  return h("div.body", {},
    call.host && h("p.prose", {}, h("code", {}, `${call.method} ${call.host}${call.path}`), call.mock && h("small", {}, " A mock answered, and nothing was sent.")),
    h("div.columns", {}, kept("Arguments", call.arguments.startsWith('"') ? JSON.parse(call.arguments) : indent(call.arguments)), kept("Result", call.result)),
    h("div.row.spread", {},
      h("small", {}, facts.filter(Boolean).join(" · ")),
      obstacle ? h("small", {}, obstacle) : button("Run again", () => runAgain(call))));
}
