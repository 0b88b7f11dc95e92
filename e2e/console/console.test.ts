// The main paths.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "./harness.ts";
import { shop, withShop } from "./services.ts";

test("a newcomer pastes a curl line, gives its credential, and has a tested card", async (t) => {
  const c = await open(t);
  await c.sees("Make your first tool");
  await c.page.keyboard.insertText(`curl '${c.api}/orders?status=open' -H 'Authorization: Bearer sk-pasted-1234'`);
  await c.press("Create from text");
  await c.press("Save and test");
  await c.isFocused(c.view.getByLabel(/^Value of/));
  await c.page.keyboard.insertText("sk-pasted-1234");
  await c.press("Send");
  await c.sees("200 OK", c.panel("The API's reply"));
  await c.sees("Bearer [redacted]", c.panel("What the model gets"));
  assert.deepEqual(c.received, [{ method: "GET", url: "/orders?status=open", authorization: "Bearer sk-pasted-1234", body: "" }]);
  const [file, ...others] = readdirSync(join(c.home, "cards"));
  assert.deepEqual(others, []);
  assert.match(c.read(file), /token: "\$\{CARD_\w+\}"/);
});

test("a newcomer fills the form by keyboard, and has a tested card", async (t) => {
  const c = await open(t);
  await c.sees("Make your first tool");
  for (const typed of ["", "Check order", "", `${c.api}/orders/{{id}}`, "Looks up one order.", "", "B"]) {
    await c.page.keyboard.press("Tab");
    await c.page.keyboard.type(typed);
  }
  await c.page.keyboard.press("Control+Enter");
  await c.isFocused(c.field("Description"));
  await c.page.keyboard.press("Control+Enter");
  await c.isFocused(c.view.getByLabel(/^Value of/));
  await c.page.keyboard.type("sk-typed-1234\n");
  await c.isFocused(c.argument("id"));
  await c.page.keyboard.type("A 1\n");
  await c.sees('"/orders/A%201"', c.panel("What the model gets"));
  assert.match(c.read("check-order.yaml"), /description: Looks up one order\.\n\s+path: \/orders\/\{\{id\}\}/);
});

test("a refused destination comes with the command that allows it", async (t) => {
  const c = await open(t, { ...withShop, env: { AGENT_EGRESS_ALLOW: "" } });
  await c.tab("Test");
  await c.press("Send");
  await c.sees("Error: destination not allowed");
  await c.sees(new RegExp(`^AGENT_EGRESS_ALLOW='${new URL(c.api).host}' hookcard console cards$`));
  assert.deepEqual(c.received, []);
});

test("a live write asks first, and keeps its digits", async (t) => {
  const c = await open(t, withShop);
  await c.view.getByRole("searchbox").fill("refund");
  await c.page.keyboard.press("Enter");
  await c.sees("Changes data");
  await c.tab("Test");
  await c.press("Copy as curl");
  await c.isTold("Copied");
  assert.match(await c.page.evaluate("navigator.clipboard.readText()"), /^curl -X POST http.*--data-raw '\{"amount":12345678901234567890\}'$/s);
  await c.press("Send");
  await c.answer("Cancel");
  assert.equal(c.received.length, 0);
  await c.press("Send");
  await c.press("Send request");
  await c.sees("200 OK");
  assert.deepEqual(c.received.map(({ body }) => body), ['{"amount":12345678901234567890}']);
});

test("a reply is saved as a mock, and mocks answer without the API", async (t) => {
  const c = await open(t, { ...withShop, answer: () => '{"total":1.10}' });
  await c.tab("Test");
  await c.press("Send");
  await c.press("Save as mock");
  await c.press("Save mock");
  await c.isTold("Saved the mock");
  assert.match(c.read("shop.yaml"), /no such order\}\}\n {8}- \{name: ok, statusCode: 200, contentType: application\/json, body: \{total: 1\.10\}\}\n\n/);
  // The new mock comes first, as it can be chosen only once the page has the saved card.
  for (const [mock, result] of [["ok", "1.10"], ["lost", "Error: HTTP 404"]]) {
    await c.field("Where to send it").selectOption(`mock:${mock}`);
    await c.press("Send");
    await c.sees(result, c.panel("What the model gets"));
  }
  assert.equal(c.received.length, 1);
});

test("a token in a reply is not written to its mock", async (t) => {
  const c = await open(t, { ...withShop, answer: () => '{"user":{"access_token":"fresh-9876"},"next_page_token":"p2"}' });
  await c.tab("Test");
  await c.press("Send");
  await c.press("Save as mock");
  await c.press("Save mock");
  await c.isTold("Saved the mock");
  assert.match(c.read("shop.yaml"), /body: \{user: \{access_token: "\[redacted\]"\}, next_page_token: p2\}/);
});

test("a Fish Audio tool gets a mock in its own spelling, with the reply as it came", async (t) => {
  const tool = '{"tool_type": "webhook", "name": "fish", "method": "GET", "url": "API/a"}';
  const c = await open(t, { cards: { "fish.json": tool }, answer: () => "${HOME} {{id}}" });
  await c.tab("Test");
  await c.press("Send");
  await c.press("Save as mock");
  await c.press("Save mock");
  await c.field("Where to send it").selectOption("mock:ok");
  await c.press("Send");
  await c.sees("${HOME} {{id}}", c.panel("The mock's reply"));
  assert.deepEqual(JSON.parse(c.read("fish.json")).mock_responses, [{ name: "ok", status_code: 200, content_type: "application/json", body: "${HOME} {{id}}" }]);
});

test("a Fish Audio tool is switched off and on again, which leaves its file as it was", async (t) => {
  const c = await open(t, { cards: { "fish.json": '{"tool_type": "webhook", "name": "fish", "method": "GET", "url": "API/a"}' } });
  const before = c.read("fish.json");
  await c.page.getByRole("switch").click();
  await c.sees("No model sees this tool");
  await c.isTold("fish is switched off");
  assert.equal(JSON.parse(c.read("fish.json")).enabled, false);
  await c.page.getByRole("switch").click();
  await c.isTold("is switched on");
  assert.equal(c.read("fish.json"), before);
});

test("a tool is not said to be switched on while its card is off, however that is spelt", async (t) => {
  const c = await open(t, { cards: { "shop.yaml": shop.replace("  routes:", "  enabled: no\n  routes:") } });
  await c.click(c.view.getByRole("switch", { checked: false }));
  await c.isTold("The whole card is switched off");
});

test("an edit on disk appears, with any fault at its line", async (t) => {
  const c = await open(t, withShop);
  await c.sees("Looks up one order.");
  c.write("shop.yaml", shop.replace("Looks up one", "Finds one"));
  await c.sees("Finds one order.");
  await c.tab("Edit");
  await c.field("Path").waitFor();
  c.write("shop.yaml", shop.replace("path: /orders", "pth: /changed"));
  await c.sees(/Line 10.*did you mean "path"/);
  await c.holds(c.field("Description"), "Looks up one order.");
});

test("form edits change only their lines, and a credential survives unseen", async (t) => {
  const card = shop.replace("  routes:", "  auth: {type: bearer, token: sk-literal-9876}\n  routes:").replaceAll("\n", "\r\n");
  const c = await open(t, { cards: { "shop.yaml": card } });
  const before = c.read("shop.yaml");
  await c.page.getByRole("switch").click();
  await c.sees("No model sees this tool");
  await c.isTold("check_order is switched off");
  assert.equal(c.read("shop.yaml"), before.replace("Check Order\r\n", "Check Order\r\n      enabled: false\r\n"));
  await c.page.getByRole("switch").click();
  await c.isTold("is switched on");

  await c.tab("Edit");
  await c.field("Description").fill("Finds: one order.");
  await c.press("Add parameter");
  await c.view.getByLabel("Sent in").nth(1).selectOption("query");
  await c.view.getByRole("group", { name: /^Headers/ }).first().getByRole("button").click();
  await c.page.keyboard.type("X-Shop");
  await c.page.keyboard.press("Tab");
  await c.page.keyboard.type("eu");
  assert.match(await c.field("Token").inputValue(), /^••••/);
  await c.page.keyboard.press("Control+s");
  await c.isTold("Saved shop.yaml");
  assert.equal(c.read("shop.yaml"), before
    .replace("Looks up one order.", '"Finds: one order."')
    .replace("{{id}}\r\n", "{{id}}\r\n      headers:\r\n        X-Shop: eu\r\n")
    .replace("A1}\r\n", "A1}\r\n        - {name: parameter_2, in: query}\r\n"));
});

test("a route is added, switched off and removed in the form", async (t) => {
  const c = await open(t, withShop);
  const before = c.read("shop.yaml");
  await c.tab("Edit");
  await c.press("Add route");
  await c.view.getByRole("link", { name: "Route 3" }).waitFor();
  await c.isFocused(c.field("Name"));
  await c.page.keyboard.type("Ping");
  await c.field("Path").fill("/{{a}}/{b}");
  await c.press("Add the parameter a");
  await c.isFocused(c.view.getByLabel("Description").nth(1));
  await c.press("Add the parameter b");
  await c.isFocused(c.view.getByLabel("Description").nth(2));
  await c.view.getByRole("switch").click();
  await c.field("Authentication").selectOption("bearer");
  await c.field("Token").fill("${SHOP_TOKEN}");
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  const withAuth = before.replace("  routes:", "  auth:\n    type: bearer\n    token: ${SHOP_TOKEN}\n  routes:");
  assert.equal(c.read("shop.yaml"), withAuth + "\n    - name: Ping\n      enabled: false\n      path: /{{a}}/{b}\n      parameters:\n        - {name: a}\n        - {name: b, in: path}\n");
  await c.press("Remove route");
  await c.press("Remove");
  await c.press("Save and test");
  await c.sees("Send it to see");
  assert.equal(c.read("shop.yaml"), withAuth);
});

test("a list keeps an item that holds a comma", async (t) => {
  const c = await open(t, { cards: { "shop.yaml": shop.replace("example: A1", 'validValues: ["Lyon, FR", Bern]') } });
  await c.tab("Edit");
  await c.press("More");
  await c.field("Valid values").fill((await c.field("Valid values").inputValue()).replace("Bern", "Basel"));
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /validValues: \["Lyon, FR", Basel\]/);
});

test("a text that does not parse shows its fault as it is typed, and is not saved", async (t) => {
  const c = await open(t, withShop);
  const before = c.read("shop.yaml");
  await c.tab("Edit");
  await c.press("Text");
  await c.field("Text of the file").fill(before.replace("name: Refund", "name: Refund: now"));
  await c.sees(/Line 16.*not valid YAML/);
  await c.press("Save");
  await c.isTold("Not saved: the text does not parse; fix the fault on line 16");
  assert.equal(c.read("shop.yaml"), before);
});

test("a save over a changed file offers a choice", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.field("Description").fill("Mine.");
  c.write("shop.yaml", shop.replace("Refunds an order.", "Theirs."));
  await c.sees("This file has changed on disk");
  await c.press("Save");
  await c.sees("description: Theirs.", c.page.getByRole("dialog"));
  await c.answer("Cancel");
  assert.match(c.read("shop.yaml"), /Theirs/);
  await c.holds(c.field("Description"), "Mine.");
  await c.press("Save");
  await c.press("Overwrite with mine");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /Mine\.  # keep it short[^]*Refunds an order/);
});

test("what was typed outlasts a restart of the console and a reload of the page", async (t) => {
  const c = await open(t, { cards: { "shop.yaml": shop.replace("  routes:", "  auth: {type: bearer, token: sk-literal-9876}\n  routes:") } });
  await c.tab("Edit");
  await c.field("Description").waitFor();
  await c.stop();
  await c.field("Description").fill("Typed while it was away.");
  await c.sees("What you typed is kept");
  const { link } = await c.startConsole(new URL(c.link).port);
  await c.page.goto(link);
  await c.tab("Edit");
  await c.holds(c.field("Description"), "Typed while it was away.");
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /token: sk-literal-9876[^]*Typed while it was away/);
});

test("a call to a separate server appears in History, and can be run again", async (t) => {
  const c = await open(t, withShop);
  await c.tab("History");
  await c.sees("No calls yet");
  const { stdin } = c.hookcard("serve", "cards");
  const send = (message: object) => stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } } });
  send({ method: "notifications/initialized" });
  for (const id of ["B2", "missing"]) send({ id, method: "tools/call", params: { name: "check_order", arguments: { id } } });
  await c.sees('{"id":"B2"}');
  await c.sees("50%", c.panel("Over time"));
  await c.press("Failed");
  await c.view.getByText('{"id":"B2"}').waitFor({ state: "detached" });
  await c.view.getByText("Error: HTTP 404").click();
  await c.press("Run again");
  await c.sees("404 Not Found");
  assert.equal(c.received.filter(({ url }) => url === "/orders/missing").length, 2);
});

test("markup in a card, an argument or a reply is shown as text", async (t) => {
  const markup = "<img id=injected src=x onerror=alert(1)>";
  const c = await open(t, {
    cards: { "shop.yaml": shop.replace("Looks up one order.", markup).replace("method: POST", `${markup}: 1`) },
    answer: () => JSON.stringify({ reply: `<b id=injected>${markup}</b>` }),
  });
  await c.sees(markup, c.panel("What the model sees"));
  await c.sees(`unknown key "${markup}"`);
  await c.tab("Test");
  await c.argument("id").fill(markup);
  await c.press("Send");
  for (const title of ["The API's reply", "What the model gets"]) await c.sees(`<b id=injected>${markup}`, c.panel(title));
  await c.tab("History");
  await c.view.getByText(markup).click();
  await c.sees(markup, c.panel("Arguments"));
  await c.tab("Edit");
  await c.holds(c.field("Description"), markup);
  assert.equal(await c.page.locator("#injected").count(), 0);
});
