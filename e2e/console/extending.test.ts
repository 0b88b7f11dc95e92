// What the page writes into a card that extends another.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.ts";

const baseWith = (route: string) => `name: Base\nconfig:\n  baseUrl: API\n  routes:\n    - ${route}\n`;

test("the copy of an inherited route gets a variable in place of the base's credential", async (t) => {
  const base = baseWith("{name: a, path: /a, headers: {Authorization: Bearer sk-literal-9876}}");
  const c = await open(t, { cards: { "base.yaml": base, "own.yaml": "extends: base.yaml\n" } });
  await c.tab("Edit");
  await c.press("Duplicate");
  await c.view.locator("[aria-current]", { hasText: "a copy" }).waitFor();
  await c.press("Save and test");
  await c.isTold("Saved own.yaml");
  assert.doesNotMatch(c.read("own.yaml"), /sk-literal/);
  await c.field("Value of CARD_OWN_AUTHORIZATION").fill("sk-typed-1234");
  await c.press("Send");
  await c.sees("200 OK");
  assert.equal(c.received[0].authorization, "Bearer sk-typed-1234");
  await c.tab("Edit");
  await c.holds(c.field("Name"), "a copy");
});

test("a change to inherited auth says which variable stands for the base's credential", async (t) => {
  const base = baseWith("{name: a}").replace("  routes:", "  auth: {type: basic, username: me, password: pw-123}\n  routes:");
  const c = await open(t, { cards: { "base.yaml": base, "own.yaml": "extends: base.yaml\n" } });
  await c.tab("Edit");
  await c.click(c.field("Username"));
  await c.type("<Control+a>", "y", "ou");
  await c.sees("${CARD_OWN_PASSWORD} stands for a credential of the base");
  await c.holds(c.field("Password"), "${CARD_OWN_PASSWORD}");
  await c.type("<Control+a>", "me");
  await c.sees(/^Saved$/);
  await c.seesNo("stands for a credential of the base");
});

test("the copy of an inherited route that has no path is a new route", async (t) => {
  const c = await open(t, { cards: { "base.yaml": baseWith("{name: a}"), "own.yaml": "extends: base.yaml\n" } });
  await c.tab("Edit");
  await c.press("Duplicate");
  await c.view.locator("[aria-current]", { hasText: "a copy" }).waitFor();
  await c.press("Save and test");
  await c.press("Send");
  await c.sees("200 OK");
  assert.deepEqual(c.received.map(({ url }) => url), ["/"]);
});

test("one press switches on a route that both a card and its base have off", async (t) => {
  const own = "extends: base.yaml\nconfig:\n  routes:\n    - {name: a, enabled: false}\n";
  const c = await open(t, { cards: { "base.yaml": baseWith("{name: a, enabled: false}"), "own.yaml": own } });
  await c.click(c.view.getByRole("switch", { checked: false }));
  await c.isTold("a is switched on");
  assert.equal(c.read("own.yaml"), own.replace("false", "true"));
  await c.view.getByRole("switch", { checked: true }).waitFor();
});
