// Seeded properties of the page's two small parsers. They need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

type Pick = (string | null)[];
const load = (name: string) => import(new URL(`../../internal/console/web/${name}`, import.meta.url).href);
const json: { entries(text: string): [string, string][]; indent(text: string): string } = await load("json.js");
const picks: { programOf(all: Pick[], values?: unknown[]): string; picksOf(program: string): { picks: Pick[]; rest: string } | undefined } = await load("picks.js");

let seed = 1;
function below(limit: number) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const oneOf = <T>(choices: T[]) => choices[below(choices.length)];
const keys = ["a", "map", "if", "10", "", "a b", 'q"', "\\", "\\(x)", "{[,:]}", "é😀"];

function randomJSON(depth: number): string {
  const members = () => Array.from({ length: below(4) }, () => randomJSON(depth - 1));
  const kind = depth > 0 ? below(3) : 0;
  if (kind === 1) return `[${members().join(" , ")}]`;
  if (kind === 2) return `{${members().map((value) => `${JSON.stringify(oneOf(keys))} :\n${value}`)}}`;
  return oneOf(["12345678901234567890", "1.10", "null", JSON.stringify(oneOf(keys))]);
}

test("an object splits into the members that it was made of, and indenting keeps its value", () => {
  for (let i = 0; i < 500; i++) {
    const members = Array.from({ length: below(5) }, () => [oneOf(keys), randomJSON(3)]);
    const text = ` { ${members.map(([key, value]) => `${JSON.stringify(key)}: ${value}`).join(", ")} } `;
    assert.deepEqual(json.entries(text), members);
    assert.deepEqual(JSON.parse(json.indent(text)), JSON.parse(text));
  }
});

function randomPicks(depth: number): Pick[] {
  const list = Array.from({ length: oneOf([0, 0, 1, 2]) }, () => null);
  const chosen = new Set([oneOf(keys), oneOf(keys)]);
  return [...chosen].flatMap((key) => (depth > 0 && below(2) ? randomPicks(depth - 1) : [[]]).map((inner) => [...list, key, ...inner]));
}

test("ticks are read back from their program, and what follows it is kept", () => {
  for (let i = 0; i < 500; i++) {
    const ticked = randomPicks(3);
    const rest = oneOf(["", "| .[:5]"]);
    assert.deepEqual(picks.picksOf(`${picks.programOf(ticked)} ${rest}`), { picks: ticked, rest });
  }
});

test("ticks are read back from a program for values of mixed types", () => {
  for (let i = 0; i < 500; i++) {
    const ofObjects = randomPicks(3).map((pick) => ["a", ...pick]);
    const ofItems = randomPicks(3).map((pick) => [null, ...pick]);
    const ticked = oneOf([ofObjects, ofItems, [...ofObjects, ...ofItems]]);
    const values = Array.from({ length: 5 }, () => JSON.parse(randomJSON(4)));
    assert.deepEqual(picks.picksOf(`${picks.programOf(ticked, values)} | length`), { picks: ticked, rest: "| length" });
  }
});

test("any other program gives no ticks", () => {
  for (const program of [".items", "{a: .b}", "{a: (.b | {c})}", "{a}, {b}", "map({a}", '{"\\(.a)"}', '{"\\q"}']) assert.equal(picks.picksOf(program), undefined, program);
});
