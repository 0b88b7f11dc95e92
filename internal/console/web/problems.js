// Faults and warnings, each with a way to mend it where the page has one.

import { api, catalog, href, refresh } from "./api.js";
import { button, copyButton, count, h, toast } from "./dom.js";

const mostShown = 50;

/**
 * @param {Problem[]} problems
 * @param {{withFile?: boolean, withMends?: boolean, go?: (problem: Problem) => void}} [options]
 */
export function problemList(problems, { withFile = true, withMends = true, go } = {}) {
  const sorted = problems.toSorted((a, b) => Number(a.warning) - Number(b.warning));
  return h("ul.problems", { hidden: !problems.length },
    sorted.slice(0, mostShown).map((problem) => {
      const place = withFile ? `${problem.file}:${problem.line}` : `Line ${problem.line}`;
      const link = h("a.place", { href: href("edit", { file: problem.file, line: String(problem.line), text: "" }) }, place);
      if (go) link.onclick = (event) => (event.preventDefault(), go(problem));
      const mend = withMends && mendFor(problem.message);
      return h("li", { className: problem.warning ? "warning" : "fault" },
        h("span.kind", {}, problem.warning ? "Warning" : "Fault"),
        h("div", {}, h("p", {}, link, problem.message), mend || (problem.source && h("code.source", {}, problem.source))));
    }),
    problems.length > mostShown && h("li.note", {}, `and ${count(problems.length - mostShown, "other")}; hookcard check lists them all`));
}

/**
 * The help for the two things that stop a first test: a variable without a value, and a private destination.
 * @param {string} message
 */
export function mendFor(message) {
  const variable = /\$\{([\w.-]+)\} is not set/.exec(message)?.[1];
  const destination = /add (\S+) to AGENT_EGRESS_ALLOW/.exec(message)?.[1];
  return variable ? variableForm(variable) : destination && allowHelp(destination);
}

/** @param {string} name */
export function variableForm(name) {
  const input = h("input", { type: "password", name: `variable ${name}`, autocomplete: "off", placeholder: `Value of ${name}`, ariaLabel: `Value of ${name}` });
  const set = button("Use for this session", async () => {
    if (!input.value) return input.focus();
    await api("variable", { name, value: input.value });
    input.value = "";
    input.closest("dialog")?.close();
    toast(`${name} is set until the console stops`);
    await refresh();
  });
  input.onkeydown = (event) => void (event.key === "Enter" && (event.preventDefault(), set.click()));
  return h("div.mend", {},
    h("div.row", {}, input, set),
    h("small", {}, "It is kept in memory only. To serve the card, put ", h("code", {}, `${name}=…`), " in a file and pass ", h("code", {}, "--env-file"), "."));
}

/** @param {string} destination */
function allowHelp(destination) {
  const list = [catalog.egressAllow, destination].filter(Boolean).join(",");
  const command = `AGENT_EGRESS_ALLOW='${list.replaceAll("'", `'\\''`)}' ${catalog.restart}`;
  return h("div.mend", {},
    h("div.row", {}, h("code.source", {}, command), copyButton("Copy", () => command)),
    h("small", {}, "A page cannot lift this guard. If you trust the address, stop the console and start it like this, with any flags that you gave it."));
}
