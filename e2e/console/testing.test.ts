// Test and History say what is so, and lead from a big reply to a small result.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "./eventually.ts";
import { open } from "./harness.ts";
import { shop, withShop } from "./services.ts";

const card = (routes: string) => ({ "api.yaml": `name: Api\nconfig:\n  baseUrl: API\n  routes:\n${routes.replace(/^\n/, "")}\n` });

const issues = JSON.stringify({
  total: 100,
  items: Array.from({ length: 100 }, (_, i) => ({ id: i, title: `Issue ${i}`, body: "Long text. ".repeat(40), user: { login: `user${i}`, url: "https://example.com" }, "x-labels": [{ name: "bug", colour: "red" }] })),
});

test("three fields of a 50 KB reply reach the model and are saved in five clicks", async (t) => {
  const c = await open(t, { cards: card("    - {name: issues, path: /issues}"), answer: () => issues });
  const tick = (name: string) => c.view.getByRole("checkbox", { name, exact: true });
  await c.tab("Test");
  await c.press("Send");
  for (const name of ["id", "title", "login"]) await c.click(tick(name));
  await c.press("Save transform");
  await c.isTold("Saved the transform");
  assert.ok(issues.length > 50_000);
  assert.match(c.read("api.yaml"), /transform: "\{items: \[\.items\[\]\? \| \{id, title, user: \(\.user \| \{login\}\)\}\]\}"/);
  await c.sees("user99", c.panel("What the model gets"));

  // What is added by hand stays when another field is ticked, and nothing more is sent.
  await c.click(c.field("Transform"));
  await c.type("<Control+End>", " | .items", "[:1]");
  await c.click(tick("name"));
  await c.click(tick("title"));
  await c.modelGets([{ id: 0, user: { login: "user0" }, "x-labels": [{ name: "bug" }] }]);
  await c.sees(/^\d{2,3} characters/);
  assert.equal(c.received.length, 1);
});

test("ticking replaces a mapping, and asks before it replaces a program", async (t) => {
  const c = await open(t, { cards: card("    - {name: a, transform: .items, responseMapping: {first: '$[0].id'}}"), answer: () => issues });
  await c.tab("Test");
  await c.press("Send");
  await c.click(c.view.getByRole("checkbox", { name: "total" }));
  await c.press("Replace");
  await c.sees('"total"', c.panel("What the model gets"));
  await c.press("Save transform");
  await c.isTold("Saved the transform");
  assert.match(c.read("api.yaml"), /\{name: a, transform: "\{total\}"\}/);
});

test("a saved transform takes the place of a mapping that both a card and its base have", async (t) => {
  const own = "extends: api.yaml\nconfig:\n  routes:\n    - {name: a, responseMapping: {n: $.total}}\n";
  const c = await open(t, { cards: { ...card("    - {name: a, responseMapping: {first: '$.items[0].id'}}"), "own.yaml": own }, answer: () => issues });
  await c.tab("Test");
  await c.press("Send");
  await c.click(c.view.getByRole("checkbox", { name: "total" }));
  await c.press("Save transform");
  await c.isTold("Saved the transform");
  assert.match(c.read("own.yaml"), /\{name: a, responseMapping: null, transform: "\{total\}"\}/);
});

test("the reply folds, is searched and copied, and shows a picture", async (t) => {
  const pixel = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
  const c = await open(t, {
    cards: card("    - {name: issues, path: /issues}\n    - {name: logo, path: /logo}"),
    answer({ url }, response) {
      if (url === "/issues") return issues;
      response.setHeader("Content-Type", "image/gif");
      return pixel;
    },
  });
  await c.tab("Test");
  await c.press("Send");
  await c.press("Unfold 0");
  await c.view.getByRole("checkbox", { name: "login" }).waitFor({ state: "hidden" });
  await c.field("Find in the reply").fill("USER77");
  await c.view.locator("mark", { hasText: "user77" }).hover();
  await c.press("Copy login");
  await c.isTold("Copied");
  assert.equal(await c.page.evaluate("navigator.clipboard.readText()"), "user77");
  await c.click(c.view.getByRole("link", { name: "logo" }));
  await c.sees("GET " + c.api + "/logo");
  await c.press("Send");
  await c.panel("The API's reply").locator("img").evaluate((image: HTMLImageElement) => image.decode());
});

test("null, empty and absent are told apart, and the preview is what is sent", async (t) => {
  const c = await open(t);
  const send = async () => {
    await c.press("Send");
    await c.press("Send request");
    await c.sees("200 OK");
    return c.received.at(-1)?.body;
  };
  await c.field("A curl command, an OpenAPI document or a Postman collection").fill(`curl ${c.api}/a --json '{"assignee":null,"note":""}'`);
  await c.press("Create from text");
  await c.press("Save and test");
  await c.sees('{"assignee":null,"note":""}', c.panel("Request"));
  assert.equal(await send(), '{"assignee":null,"note":""}');
});

test("arguments keep null and empty from JSON to the form, and through a reload", async (t) => {
  const c = await open(t, { cards: card("    - {name: a, method: PATCH, parameters: [{name: assignee, nullable: true, required: false}, {name: note}]}") });
  await c.tab("Test");
  await c.press("JSON");
  await c.field("Arguments as JSON").fill('{"assignee":null,"note":""}');
  await c.sees('{"assignee":null,"note":""}', c.panel("Request"));
  await c.press("Form");
  await c.press("Send");
  await c.press("Send request");
  await c.sees("200 OK");
  assert.equal(c.received[0].body, '{"assignee":null,"note":""}');
  await c.press("Send null for assignee");
  await c.sees('{"note":""}', c.panel("Request"));
  await c.page.reload();
  await c.sees('{"note":""}', c.panel("Request"));
});

test("the short form makes what the curl importer would", async (t) => {
  const c = await open(t);
  await c.field("Name").fill("Order");
  await c.field("Method").selectOption("POST");
  await c.field("URL").fill(`${c.api.replace("http://", "")}/orders/:id?status=open&api_key=sk-typed-1234`);
  await c.field("Body").fill('{"qty": {{qty}}}');
  await c.click(c.view.getByLabel("filters that the model may leave out"));
  await c.press("Create from form");
  await c.press("Save and test");
  await c.view.getByLabel(/^Value of/).fill("sk-typed-1234");
  await c.argument("id").fill("A1");
  await c.argument("status").fill("");
  await c.argument("qty").fill("2");
  await c.press("Send");
  await c.press("Send request");
  await c.sees("200 OK");
  assert.deepEqual(c.received.map(({ url, body }) => [url, body]), [["/orders/A1?api_key=sk-typed-1234", '{"qty":2}']]);
  assert.doesNotMatch(c.read(readdirSync(join(c.home, "cards"))[0]), /sk-typed/);
});

test("an earlier result goes when a call hangs, a write is declined, or the card changes", async (t) => {
  const c = await open(t, { ...withShop, answer: ({ url }) => (url.includes("hang") ? undefined : "{}") });
  const succeed = async () => {
    await c.argument("id").fill("A1");
    await c.press("Send");
    await c.sees("200 OK");
  };
  await c.tab("Test");
  await succeed();
  await c.argument("id").fill("hang");
  await c.sees("The arguments have changed");
  await c.press("Send");
  await c.sees(/Sending… \d/);
  await c.seesNo("200 OK");
  await c.press("Cancel");
  await c.sees("Cancelled.");

  await succeed();
  c.write("shop.yaml", shop.replace("      mocks:", "      responseMapping: {a: $.a}\n      mocks:"));
  await c.seesNo("200 OK");

  await c.click(c.view.getByRole("link", { name: "refund" }));
  await c.argument("amount").waitFor();
  await c.press("Send");
  await c.press("Send request");
  await c.sees("200 OK");
  await c.press("Send");
  await c.answer("Cancel");
  await c.sees("Nothing was sent.");
  await c.seesNo("200 OK");
});

test("each failure links to the field that fixes it", async (t) => {
  const c = await open(t, {
    cards: card(`
    - {name: timeout, path: /hang, timeout: 50ms, retryOnError: false}
    - {name: followRedirects, path: /302}
    - {name: auth, path: /401}
    - {name: maxResponseChars, path: /200, maxResponseChars: 200}
    - {name: responseMapping, path: /200, responseMapping: {a: $.nowhere}}`),
    answer({ url }, response) {
      if (url === "/hang") return;
      response.writeHead(Number(url.slice(1)), { Location: "/elsewhere" });
      return issues;
    },
  });
  for (const field of ["timeout", "followRedirects", "auth", "maxResponseChars", "responseMapping"]) {
    await c.page.goto(new URL(`/#test?id=${field.toLowerCase()}`, c.link).href);
    await c.view.getByRole("heading", { name: field }).waitFor();
    await c.press("Send");
    await c.click(c.view.locator(".steps").getByRole("link", { name: field }));
    await c.isFocused(c.view.locator(`[name*="/${field}"]`));
  }
});

test("a failed step links to its own route, and a login to its own card", async (t) => {
  const person = "name: Person\nconfig:\n  baseUrl: API\n  auth: {type: oauth2_login, clientId: x, authUrl: API/a, tokenUrl: API/t}\n  routes: [{name: me}]\n";
  const routes = card(`
    - {name: job, steps: [{call: inner}]}
    - {name: inner, listed: false, steps: [{call: slow}]}
    - {name: slow, listed: false, timeout: 50ms, retryOnError: false}`);
  const c = await open(t, { cards: { ...routes, "person.yaml": person }, answer: () => undefined });
  await c.tab("Test");
  await c.press("Send");
  await c.click(c.view.locator(".steps").getByRole("link", { name: "timeout" }));
  await c.isFocused(c.field("Timeout"));
  await c.holds(c.field("Timeout"), "50ms");

  await c.page.goto(new URL("/#test?id=me", c.link).href);
  await c.view.getByRole("heading", { name: "me", exact: true }).waitFor();
  await c.press("Send");
  await c.sees(/^hookcard login .*person\.yaml me --state-dir \S+$/, c.view.locator(".steps"));
});

test("Send and the result stay in view with 70 arguments, and a nested one starts from a skeleton", async (t) => {
  const many = Array.from({ length: 70 }, (_, i) => `{name: a${i}, in: query, required: false}`).join(", ");
  const nested = "{name: filter, type: object, in: query, schema: {properties: {tags: {type: array, items: {type: string}}, max: {type: integer}}}}";
  const c = await open(t, { cards: card(`    - {name: a, parameters: [${many}, ${nested}]}`), answer: () => issues });
  await c.tab("Test");
  assert.deepEqual(JSON.parse(await c.argument("filter").inputValue()), { tags: [""], max: 0 });
  await c.argument("a69").fill("last");
  await c.type("<Enter>");
  await c.sees("200 OK");
  for (const shown of [c.view.getByRole("button", { name: "Send", exact: true }), c.view.getByText("200 OK"), c.argument("a69")]) {
    await eventually(async () => {
      const box = await shown.boundingBox();
      assert.ok(box && box.y > 0 && box.y < 800);
    });
  }
});

test("History tells a mock from a live call, filters by part of a name, and repeats a call only as it went", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Test");
  await c.field("Where to send it").selectOption("mock:lost");
  await c.press("Send");
  await c.sees("404 Not Found");
  await c.field("Where to send it").selectOption("live");
  await c.argument("id").fill("other"); // which marks this result, so that it does not pass for the next
  await c.sees("The arguments have changed");
  await c.tab("History");
  await c.click(c.view.getByRole("searchbox"));
  await c.type("nothing");
  await c.sees("No call matches");
  await c.view.getByRole("searchbox").fill("k_or"); // at once, as the list for a part of it would be replaced under the click
  await c.click(c.view.locator(".call").getByText("mock", { exact: true }));
  await c.sees(`GET ${new URL(c.api).host}/orders/A1`);
  await c.press("Run again");
  await c.holds(c.argument("id"), "A1");
  await c.seesNo("The arguments have changed");
  await c.sees("The mock's reply");
  assert.deepEqual(c.received, []);

  mkdirSync(join(c.home, "other"));
  writeFileSync(join(c.home, "other", "shop.yaml"), c.read("shop.yaml").replace("name: Shop", "name: Other").replace("/orders", "/other"));
  await once(c.hookcard("call", "other", "check_order", "id=B2").lines, "close");
  await c.tab("History");
  await c.click(c.view.getByText('{"id":"B2"}'));
  await c.press("Run again");
  await c.sees(/that call went to .*\/other\/B2/);
  assert.equal(c.received.length, 1);
});

test("History puts the tool that gave the model most first", async (t) => {
  const c = await open(t, { cards: card("    - {name: small}\n    - {name: large, path: /large}"), answer: ({ url }) => (url === "/large" ? issues : "{}") });
  for (const tool of ["small", "small", "large"]) await once(c.hookcard("call", "cards", tool).lines, "close");
  await c.tab("History");
  await c.sees("3", c.panel("Over time").locator("dd"));
  assert.match((await c.panel("By tool").locator("tbody tr").first().textContent()) ?? "", /^large\d\dK/);
});

test("the list finds a tool by when to use it", async (t) => {
  const c = await open(t, { cards: { "shop.yaml": shop.replace("The customer asks.", "The parcel arrived damaged.") } });
  await c.click(c.view.getByRole("searchbox"));
  await c.type("damaged ", "parcels", "<Enter>");
  await c.view.getByRole("heading", { name: "refund" }).waitFor();
});

test("Test lists each request of pages and of steps, and tries the built-in tools", async (t) => {
  const c = await open(t, {
    cards: card(`
    - {name: list things, description: Lists things., path: /things, allPages: true, paging: {parameter: page, by: page}, parameters: [{name: page, type: integer, in: query, required: false}]}
    - {name: make, listed: false, method: POST, path: /make}
    - {name: job, steps: [{call: make}, {call: list things}]}`),
    answer: ({ url }) => (url.endsWith("page=3") ? "[]" : JSON.stringify([{ url }])),
  });
  const choose = async (name: string) => {
    await c.click(c.view.getByRole("link", { name }));
    await c.view.getByRole("heading", { name }).waitFor();
  };
  await c.tab("Test");
  await c.press("Send");
  await c.click(c.view.getByRole("button", { name: /GET \/things\?page=2/ }));
  await c.sees('"/things?page=2"', c.view.locator(".tree"));

  await choose("make");
  await c.sees("only for steps and logins");
  await choose("job");
  await c.press("Send");
  await c.sees("/things", c.page.getByRole("dialog"));
  await c.press("Send request");
  await c.sees("4 requests");

  await choose("search_tools");
  await c.argument("query").fill("things");
  await c.press("Send");
  await c.sees("list_things(", c.panel("What the model gets"));
  await choose("jq_query");
  await c.argument("program").fill('call("list_things") | length');
  await c.press("Send");
  await c.sees(/^2$/, c.panel("What the model gets"));
});

test("a tool whose steps run out of time links to its own timeout", async (t) => {
  const routes = card(`
    - {name: waits, timeout: 300ms, steps: [{call: slow}]}
    - {name: polls, timeout: 2s, steps: [{call: look, until: .done, every: 1m}]}
    - {name: slow, listed: false, path: /slow}
    - {name: look, listed: false}`);
  const c = await open(t, { cards: routes, answer: ({ url }) => (url === "/slow" ? undefined : "{}") });
  for (const [tool, timeout] of [["waits", "300ms"], ["polls", "2s"]]) {
    await c.page.goto(new URL(`/#test?id=${tool}`, c.link).href);
    await c.view.getByRole("heading", { name: tool, exact: true }).waitFor();
    await c.press("Send");
    await c.click(c.view.locator(".steps").getByRole("link", { name: "timeout" }));
    await c.isFocused(c.field("Timeout"));
    await c.holds(c.field("Timeout"), timeout);
  }
});

test("a tick inside a member of mixed types leaves its other values whole", async (t) => {
  const reply = [{ owner: { login: "a", id: 1 }, tags: [{ label: "x", id: 2 }, "y"] }, { owner: "ghost", tags: { id: 3 } }, { owner: [{ team: "t", id: 4 }] }, 7];
  const c = await open(t, { cards: card("    - {name: a}"), answer: () => JSON.stringify(reply) });
  const tick = (name: string) => c.click(c.view.getByRole("checkbox", { name, exact: true }));
  await c.tab("Test");
  await c.press("Send");
  await tick("login");
  await c.modelGets([{ owner: { login: "a" } }, { owner: "ghost" }, { owner: [{ team: "t", id: 4 }] }, 7]);
  await tick("label");
  await c.field("Find in the reply").fill("team");
  await tick("team");
  await c.modelGets([{ owner: { login: "a" }, tags: [{ label: "x" }, "y"] }, { owner: "ghost", tags: { id: 3 } }, { owner: [{ team: "t" }], tags: null }, 7]);
});

test("the valid values of a number are a choice, and are sent as numbers", async (t) => {
  const parameters = "{name: level, type: integer, validValues: [0, 12345678901234567890]}, {name: rate, type: number, schema: {enum: [0.5, 2]}}";
  const c = await open(t, { cards: card(`    - {name: a, method: POST, parameters: [${parameters}]}`) });
  await c.tab("Test");
  await c.argument("rate").selectOption("0.5");
  for (const level of ["0", "12345678901234567890"]) {
    await c.argument("level").selectOption(level);
    await c.sees(`{"level":${level},"rate":0.5}`, c.panel("Request"));
  }
});
