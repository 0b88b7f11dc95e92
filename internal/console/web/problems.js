// Faults and warnings, each with a way to fix it where the page has one.

import { api, catalog, editHref, href, refresh } from "./api.js";
import { button, copyButton, count, h, toast } from "./dom.js";

const mostShown = 50;

/**
 * @param {Problem[]} problems
 * @param {{withFile?: boolean, fix?: (problem: Problem) => Child, go?: (problem: Problem) => void}} [options]
 */
export function problemList(problems, { withFile = true, fix = ({ message }) => fixFor(message), go } = {}) {
  const sorted = problems.toSorted((a, b) => Number(a.warning) - Number(b.warning));
  return h("ul.problems", { hidden: !problems.length },
    sorted.slice(0, mostShown).map((problem) => {
      const place = withFile ? `${problem.file}:${problem.line}` : `Line ${problem.line}`;
      const link = h("a.place", { href: href("edit", { file: problem.file, line: String(problem.line), text: "" }) }, place);
      link.onclick = (event) => {
        if (!go) return;
        event.preventDefault();
        go(problem);
      };
      return h("li", { className: problem.warning ? "warning" : "fault" },
        h("span.kind", {}, problem.warning ? "Warning" : "Fault"),
        h("div", {}, h("p", {}, link, problem.message), fix(problem) || (problem.source && h("code.source", {}, problem.source))));
    }),
    problems.length > mostShown && h("li.note", {}, `and ${count(problems.length - mostShown, "other")}; hookcard check lists them all`));
}

/**
 * The help for the two things that stop a first test: a variable without a value, and a private destination.
 * @param {string} message
 */
export function fixFor(message) {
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
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    set.click();
  };
  const form = h("div.fix", {},
    h("div.row", {}, input, set),
    h("small", {}, "It is kept in memory only. To serve the card, put ", h("code", {}, `${name}=…`), " in a file and pass ", h("code", {}, "--env-file"), "."));
  return form;
}

/** @param {string} destination */
function allowHelp(destination) {
  const list = [catalog.egressAllow, destination].filter(Boolean).join(",");
  return commandHelp(`AGENT_EGRESS_ALLOW=${shellQuote(list)} ${catalog.restart}`,
    "A page cannot lift this guard. If you trust the address, stop the console and start it like this, with any flags that you gave it.");
}

/** @param {string} word */
function shellQuote(word) {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * @param {string} command
 * @param {string} why
 */
function commandHelp(command, why) {
  return h("div.fix", {}, h("div.row", {}, h("code.source", {}, command), copyButton("Copy", () => command)), h("small", {}, why));
}

/** @type {Record<string, string>} What to do with each field that a result may name. */
const advice = {
  timeout: "Give the API more time",
  followRedirects: "Follow the redirect",
  auth: "Check the credentials",
  baseUrl: "Check the API's address",
  maxRequestsPerMinute: "Allow more calls",
  responseType: "Say what the reply is",
  errorWhen: "Correct the condition",
  maxResponseChars: "It was cut. Keep fewer fields, or let the model read more",
  maxResponseBytes: "Accept a larger reply",
  maxPages: "Allow more pages",
  responseMapping: "Correct the mapping",
  transform: "Correct the transform",
};

/**
 * The next steps after a failed or cut call: a link to each field that would fix it.
 * @param {ToolRow} row
 * @param {Result} result
 */
export function nextSteps(row, { hints, text, detail }) {
  // A step that fails does so by the fields of its own route, unless the whole call has reached a limit.
  const step = /^Error: (?:step [\d.]+ \((\w+)\): )+(?!step |limit reached: Timeout)/.exec(text)?.[1];
  const failed = catalog.tools.find((other) => other.name === step && other.file === row.file) ?? row;
  // The result's own command names the card, and the folder in which this console looks for the login.
  const login = /hookcard login .+/.exec(detail || text)?.[0] ?? `hookcard login ${shellQuote(catalog.path)} ${row.name}`;
  return hints.map((field) => field === "login"
    ? commandHelp(login, "Sign in with this in a terminal, then send again.")
    : h("p", {}, `${advice[field] ?? "Check"}: `, h("a.mono", { href: editHref(failed, field) }, field)));
}
