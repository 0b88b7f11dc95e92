// The API's side of a call: each request that it made, and the reply to the chosen one.

import { api, latestOnly } from "./api.js";
import { button, copyButton, count, duration, fill, h, panel, size } from "./dom.js";
import { code, indent, isContainer } from "./json.js";
import { jsonTree } from "./tree.js";

/**
 * @param {Outcome} outcome
 * @param {boolean} isMock
 * @param {object} actions
 * @param {(path: import("./picks.js").Pick, isTicked: boolean, reply: string) => unknown} [actions.tick]
 * @param {(exchange: Exchange) => unknown} [actions.saveMock]
 */
export function replyPanel({ id, exchanges, result }, isMock, { tick, saveMock }) {
  const buttons = h("div.row");
  const requests = h("div.requests", { role: "group", ariaLabel: "Requests" });
  const content = h("div.fills");
  const latest = latestOnly();
  /** @type {ReturnType<typeof jsonTree> | undefined} */ let tree;
  /** @type {import("./picks.js").Pick[]} */ let picks = [];

  /** @param {number} index */
  async function show(index) {
    const exchange = exchanges[index];
    [...requests.children].forEach((row, i) => (row.ariaPressed = String(i === index)));
    const body = await latest(api("body", { call: id, index }));
    if (!body) return;
    tree = isContainer(body.json) ? jsonTree(body.json, tick && ((path, isTicked) => tick(path, isTicked, body.json))) : undefined;
    tree?.showPicks(picks);
    const isWhole = exchange.status > 0 && !exchange.tooLarge && !body.binary;
    fill(buttons,
      (body.text || body.json) && copyButton("Copy", () => body.text || indent(body.json)),
      isWhole && saveMock && button("Save as mock", () => saveMock(exchange), "quiet"));
    if (!exchange.status) return fill(content, h("p.body.note", {}, `No reply came, after ${count(exchange.attempts, "attempt")} and ${duration(exchange.ms)}.`));
    const headers = Object.entries(exchange.headers).sort().flatMap(([name, values]) => values.map((value) => `${name}: ${value}`));
    fill(content,
      h("details.headers", {},
        h("summary.facts", {},
          statusTag(exchange), !isMock && h("span", {}, duration(exchange.ms)), exchange.attempts > 1 && h("span", {}, count(exchange.attempts, "attempt")),
          h("span", {}, size(exchange.bytes)), h("span.more-of", {}, count(headers.length, "header"))),
        code(`${exchange.request.trimEnd()}\n\nHTTP ${exchange.status}\n${headers.join("\n")}`)),
      tree ? [h("div.finder", {}, tree.search, tick && h("small", {}, "Tick the fields that the model needs")), tree.rows] : plainBody(exchange, body));
  }

  fill(requests, exchanges.length > 1 && exchanges.map((exchange, i) => h("button", { type: "button", onclick: () => show(i) },
    h("span.position", {}, String(i + 1)), h("code", { title: exchange.tool }, `${exchange.method} ${exchange.url}`), statusTag(exchange), h("small", {}, duration(exchange.ms)))));
  // Of pages the first says most, and of steps or a failure the last.
  const showsFirst = !result.isError && exchanges.every(({ tool }) => tool === exchanges[0].tool);
  if (exchanges.length) show(showsFirst ? 0 : exchanges.length - 1);
  else fill(content, h("p.body.note", {}, "No request was sent."));
  return {
    element: panel([isMock ? "The mock's reply" : "The API's reply", exchanges.length > 1 && h("small", {}, count(exchanges.length, "request"))], buttons, requests, content),
    /** @param {import("./picks.js").Pick[]} ticked */
    showPicks(ticked) {
      picks = ticked;
      tree?.showPicks(picks);
    },
  };
}

/** @param {Exchange} exchange */
function statusTag({ status, statusText }) {
  return h("span", { className: `tag ${status >= 200 && status < 300 ? "ok" : "error"}` }, status ? `${status} ${statusText}` : "No reply");
}

/** @param {string} src */
export function picture(src) {
  return h("div.body.scrolls", {}, h("img.picture", { src, alt: "The picture that the API sent" }));
}

/**
 * @param {Exchange} exchange
 * @param {ReplyBody} body
 */
function plainBody(exchange, body) {
  if (body.picture) return picture(body.picture);
  if (body.text || body.json) return code(body.text || body.json);
  if (exchange.tooLarge) return h("p.body.note", {}, "The reply is over maxResponseBytes, so it was not read.");
  return h("p.body.note", {}, body.binary ? "The body is not text." : "The reply has no body.");
}
