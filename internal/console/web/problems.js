// Faults and warnings, each with a way to mend it where the page has one.

import { api, catalog, href, refresh } from "./api.js";
import { button, copyButton, count, h, toast } from "./dom.js";

const mostShown = 50;

/**
 * @param {Problem[]} problems
 * @param {{withFile?: boolean, mend?: (problem: Problem) => Child, go?: (problem: Problem) => void}} [options]
 */
export function problemList(problems, { withFile = true, mend = ({ message }) => mendFor(message), go } = {}) {
  const sorted = problems.toSorted((a, b) => Number(a.warning) - Number(b.warning));
  return h("ul.problems", { hidden: !problems.length },
    sorted.slice(0, mostShown).map((problem) => {
      const place = withFile ? `${problem.file}:${problem.line}` : `Line ${problem.line}`;
      const link = h("a.place", { href: href("edit", { file: problem.file, line: String(problem.line), text: "" }) }, place);
      if (go) link.onclick = (event) => (event.preventDefault(), go(problem));
      return h("li", { className: problem.warning ? "warning" : "fault" },
        h("span.kind", {}, problem.warning ? "Warning" : "Fault"),
        h("div", {}, h("p", {}, link, problem.message), mend(problem) || (problem.source && h("code.source", {}, problem.source))));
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

/**
 * Gives the console the values that are typed into the forms for variables within an element.
 * @param {HTMLElement} within
 */
export async function setVariables(within) {
  const typed = [...within.querySelectorAll("input")].filter((input) => input.type === "password" && input.value);
  for (const input of typed) {
    await api("variable", { name: input.name, value: input.value });
    input.value = "";
    toast(`${input.name} is set until the console stops`);
  }
  if (typed.length) await refresh();
}

/** @param {string} name */
export function variableForm(name) {
  const input = h("input", { type: "password", name, autocomplete: "off", placeholder: `Value of ${name}`, ariaLabel: `Value of ${name}` });
  const set = button("Use for this session", async () => {
    if (!input.value) return input.focus();
    await setVariables(form);
    input.closest("dialog")?.close();
  });
  input.onkeydown = (event) => void (event.key === "Enter" && (event.preventDefault(), set.click()));
  const form = h("div.mend", {},
    h("div.row", {}, input, set),
    h("small", {}, "It is kept in memory only. To serve the card, put ", h("code", {}, `${name}=…`), " in a file and pass ", h("code", {}, "--env-file"), "."));
  return form;
}

/** @param {string} destination */
function allowHelp(destination) {
  const list = [catalog.egressAllow, destination].filter(Boolean).join(",");
  const command = `AGENT_EGRESS_ALLOW='${list.replaceAll("'", `'\\''`)}' ${catalog.restart}`;
  return h("div.mend", {},
    h("div.row", {}, h("code.source", {}, command), copyButton("Copy", () => command)),
    h("small", {}, "A page cannot lift this guard. If you trust the address, stop the console and start it like this, with any flags that you gave it."));
}
