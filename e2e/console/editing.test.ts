// Edit never loses work, and shows what the file holds.

import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { eventually } from "./eventually.ts";
import { controlsOf, open } from "./harness.ts";
import { shop, withShop } from "./services.ts";

const shopWith = (old: string, changed: string) => ({ cards: { "shop.yaml": shop.replace(old, changed) } });

test("a conflict shows all that each choice loses, and both can be kept", async (t) => {
  // The line that the other tab adds is one that the file already has.
  const c = await open(t, shopWith("      path: /orders", "      requireApproval: true\n      path: /orders"));
  await c.tab("Edit");
  await c.click(c.field("Description"));
  await c.type("<End>", " Mine.");
  const other = controlsOf(await c.page.context().newPage());
  await other.page.goto(c.link);
  await other.tab("Edit");
  await other.click(other.view.getByRole("link", { name: "Refund" }));
  await other.view.locator("[aria-current]", { hasText: "Refund" }).waitFor();
  await other.click(other.view.getByText("More settings").first());
  await other.field("Require approval").selectOption("true");
  await other.press("Save");
  await other.isTold("Saved shop.yaml");

  await c.press("Save");
  const dialog = c.page.getByRole("dialog");
  await c.sees(/^\+ +requireApproval: true/, dialog);
  await c.sees(/^\+.*order\. Mine\./, dialog);
  await c.isFocused(dialog.getByRole("button", { name: "Cancel" }));
  await c.press("Keep both");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /order\. Mine\.[^]*requireApproval: true[^]*Refund[^]*requireApproval: true/);
});

test("when changes clash, no button that loses one is the default", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.field("Description").fill("Mine.");
  c.write("shop.yaml", shop.replace("Looks up one order.", "Theirs."));
  await c.press("Save");
  await c.sees("description: Theirs.", c.page.getByRole("dialog"));
  assert.equal(await c.page.locator("dialog .primary").count(), 0);
  await c.isFocused(c.page.getByRole("dialog").getByRole("button", { name: "Cancel" }));
  await c.type("<Enter>");
  await c.view.locator("[name=Save]:not([aria-busy])").waitFor();
  assert.match(c.read("shop.yaml"), /Theirs/);
  await c.holds(c.field("Description"), "Mine.");
});

test("typing stays in its route when another is inserted above it", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.click(c.field("Description"));
  await c.type("<End>");
  c.write("shop.yaml", shop.replace("  routes:\n", "  routes:\n    - {name: Inserted, description: New.}\n"));
  await c.view.getByRole("link", { name: "Inserted" }).waitFor();
  await c.type(" Typed", " later.", "<Control+s>");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /description: New\.\}[^]*Looks up one order\. Typed later\./);
});

test("the first click on Save counts after a field is emptied or an entry is renamed", async (t) => {
  const c = await open(t, shopWith("      mocks:", "      responseMapping: {state: $.status}\n      mocks:"));
  await c.tab("Edit");
  await c.click(c.field("When to use"));
  await c.type("<Control+a>", "<Backspace>");
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.doesNotMatch(c.read("shop.yaml"), /names an order/);
  await c.click(c.field("Response mapping: name"));
  await c.type("<Control+a>", "sta", "tus");
  await c.press("Save");
  await c.sees(/^Saved$/);
  assert.match(c.read("shop.yaml"), /responseMapping: \{status: \$\.status\}/);
});

test("Ctrl+S saves wherever the focus is", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.field("Description").fill("Saved from the search box.");
  await c.click(c.view.getByRole("searchbox"));
  await c.type("<Control+s>");
  await c.isTold("Saved shop.yaml");
});

test("a pasted private key keeps its lines, and one that cannot be read is a fault", async (t) => {
  const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const c = await open(t, shopWith("  routes:", '  auth:\n    type: oauth2_jwt\n    tokenUrl: API/token\n    issuer: me\n    privateKey: "${KEY}"\n  routes:'));
  await c.tab("Edit");
  await c.field("Private key").fill("");
  await c.page.keyboard.insertText(pem);
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.ok(c.read("shop.yaml").includes(`privateKey: |\n${pem.replace(/^(?=.)/gm, "      ")}`), c.read("shop.yaml"));
  await c.field("Private key").fill(pem.replaceAll("\n", ""));
  await c.sees(/privateKey/i, c.view.locator(".field-fault"));
});

test("a value keeps its style through pauses, and undoing an edit restores the bytes", async (t) => {
  const c = await open(t, {
    cards: {
      "shop.yaml": `name: Shop
config:
  baseUrl: API
  routes:
    - name: Note
      description: |
        Adds a note.
        Keep it short.
      whenToUse: >-
        The customer
        asks.
      method: POST
      bodyTemplate:
        kind: 'note' # fixed
        tags: [a]
`,
    },
  });
  const before = c.read("shop.yaml");
  await c.tab("Edit");
  await c.click(c.field("Description"));
  await c.type("<Control+End>", "Be ", "kind.\n");
  await c.click(c.field("When to use"));
  await c.type("<Control+End>", " ", "Twice.");
  await c.click(c.field("Body"));
  await c.type("<Control+End>", "<Backspace>", ',"by":', '"me"}');
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  const saved = before.replace("short.\n", "short.\n        Be kind.\n").replace("asks.", "asks. Twice.") + "        by: me\n";
  assert.equal(c.read("shop.yaml"), saved);

  const when = await c.field("When to use").inputValue();
  await c.field("When to use").fill("");
  await c.click(c.field("Path"));
  await c.type("/", "x");
  await c.field("When to use").fill(when);
  await c.field("Path").fill("");
  await c.sees(/^Saved$/);
});

test("the form shows what the file holds, marks its faults, and says what it cannot change", async (t) => {
  const card = shop.replace("Looks up", "&shared Looks up").replace("Refunds an order.", "*shared")
    .replace("{name: id, example: A1}", "{name: id, type: int}\n        - {name: lang, in: query, defaultValue: en}").replace("      mocks:", "      timeout: abc\n      mocks:");
  const c = await open(t, { cards: { "shop.yaml": card } });
  await c.tab("Edit");
  await c.click(c.view.getByText("More settings").first());
  await c.holds(c.field("Timeout"), "abc");
  await c.holds(c.field("Type"), "int");
  assert.deepEqual(await c.view.locator("[aria-invalid]").evaluateAll((marked) => marked.map((one) => one.getAttribute("name"))), ["route/parameters/id/type", "route/timeout"]);
  assert.equal(await c.view.getByLabel("Required").nth(1).locator(":checked").textContent(), "has a default");
  assert.ok(await c.field("Description").isDisabled());
  await c.sees("A YAML anchor shares this");
});

test("a mark is restored only in a credential's place", async (t) => {
  const c = await open(t, shopWith("  routes:", "  auth: {type: basic, username: me, password: pw-123}\n  routes:"));
  const answers: Promise<string>[] = [];
  c.page.on("response", (response) => answers.push(response.text().catch(() => "")));
  await c.tab("Edit");
  const mark = await c.field("Password").inputValue();
  await c.press("Text");
  const text = await c.field("Text of the file").inputValue();
  await c.field("Text of the file").fill(text.replace("Looks up one order.", mark));
  await c.press("Form");
  await c.sees(/Line 9.*no place for one/);
  await c.press("Discard");
  await c.answer("Discard");

  await c.field("Description").fill(mark);
  await c.sees(/Your last change is not in the file.*no place for one/);
  await c.press("Save");
  await c.isTold("Not saved");
  await c.holds(c.field("Description"), "Looks up one order.");
  assert.doesNotMatch((await Promise.all(answers)).join(), /pw-123/);
});

test("a credential of a known shape is hidden under a plain name", async (t) => {
  const c = await open(t, shopWith("      mocks:", `      headers: {X-Shop: ghp_${"a1B2".repeat(9)}}\n      mocks:`));
  await c.tab("Edit");
  assert.match(await c.field("Headers: value").inputValue(), /••••/);
});

test("the switch shows the truth while its file has unsaved edits", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.field("Description").fill("Unsaved.");
  await c.tab("Tools");
  await c.click(c.view.getByRole("switch"));
  await c.view.getByRole("switch", { checked: false }).waitFor();
  await c.isTold("is switched off");
  assert.match(c.read("shop.yaml"), /enabled: false\n.*Looks up/);
  await c.tab("Edit");
  await c.view.getByRole("switch", { checked: false }).waitFor();
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /enabled: false\n.*Unsaved/);
});

test("the list's links stay alive after a route is added or duplicated", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.click(c.view.getByRole("link", { name: "Refund" }));
  await c.view.locator("[aria-current]", { hasText: "Refund" }).waitFor();
  await c.press("Add route");
  await c.view.getByRole("link", { name: "Route 3" }).waitFor();
  await c.click(c.view.getByRole("link", { name: "Refund" }));
  await c.view.locator("[aria-current]", { hasText: "Refund" }).waitFor();
  await c.press("Duplicate");
  await c.view.locator("[aria-current]", { hasText: "Refund copy" }).waitFor();
  await c.type("Re", "pay");
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /name: Refund\n[^]*name: Repay\n[^]*12345678901234567890/);
  await c.page.reload();
  await c.holds(c.field("Name"), "Repay");
});

test("another auth type drops the old token, and going back restores it", async (t) => {
  const c = await open(t, shopWith("  routes:", "  auth: {type: bearer, token: sk-literal-9876}\n  routes:"));
  await c.tab("Edit");
  await c.field("Authentication").selectOption("basic");
  await c.field("Username").waitFor();
  assert.equal(await c.field("Token").count(), 0);
  await c.field("Authentication").selectOption("bearer");
  await c.field("Token").waitFor();
  await c.sees(/^Saved$/);
  await c.field("Authentication").selectOption("basic");
  await c.field("Username").fill("${SHOP_USER}");
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.match(c.read("shop.yaml"), /auth: \{type: basic, username: "\$\{SHOP_USER\}"\}/);
});

test("a parameter's new name carries to its placeholders and tests", async (t) => {
  const c = await open(t, shopWith("      mocks:", "      tests: [{arguments: {id: A1}}]\n      mocks:"));
  const before = c.read("shop.yaml");
  await c.tab("Edit");
  await c.click(c.view.getByRole("group", { name: /^Parameters/ }).getByLabel("Name"));
  await c.type("<Control+a>", "<Backspace>", "order", "_no");
  await c.press("Save");
  await c.isTold("Saved shop.yaml");
  assert.equal(c.read("shop.yaml"), before.replace(/\bid\b/g, "order_no"));
  await c.holds(c.field("Path"), "/orders/{{order_no}}");
});

test("the text has colours and Tab", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Edit");
  await c.press("Text");
  await c.sees("baseUrl", c.view.locator(".key"));
  await c.sees("# staging", c.view.locator(".comment"));
  await c.type("<Tab>");
  assert.match(await c.field("Text of the file").inputValue(), /\n {6}- name: Check Order/);
  await c.type("<Shift+Tab>");
  await c.sees(/^Saved$/);
});

test("a problem's label stays on one line in a wide font", async (t) => {
  const c = await open(t, { ...withShop, env: { AGENT_EGRESS_ALLOW: "" } });
  const label = c.view.getByText("Warning", { exact: true }).first();
  await label.waitFor();
  await c.page.evaluate("document.body.style.fontFamily = 'DejaVu Sans, Verdana'");
  const countLines = () => label.evaluate((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getClientRects().length;
  });
  await eventually(async () => assert.equal(await countLines(), 1));
});

test("an edit of an inherited value goes into the extending card", async (t) => {
  const c = await open(t, { cards: { "shop.yaml": shop, "staging.yaml": "extends: shop.yaml\n" } });
  const base = c.read("shop.yaml");
  await c.click(c.view.getByRole("link", { name: "refund" }));
  await c.sees("Changes data");
  await c.click(c.view.getByRole("switch"));
  await c.isTold("is switched off");
  await c.click(c.view.getByRole("link", { name: "Edit" }));
  await c.sees("This card extends shop.yaml");
  c.write("shop.yaml", base.replace("  routes:\n", "  routes:\n    - {name: Inserted, path: /new}\n"));
  await c.view.getByRole("link", { name: "Inserted" }).waitFor();
  await c.click(c.field("Description"));
  await c.type("<End>", " In", " full.");
  await c.press("Save");
  await c.isTold("Saved staging.yaml");
  assert.match(c.read("staging.yaml"), /^extends: shop.yaml\nconfig:\s+routes:\W+name: Refund,\s+enabled: false,\s+description: Refunds an order. In full.\W+$/);
  assert.doesNotMatch(c.read("shop.yaml"), /In full|enabled/);
});

test("Edit opens on the extending card, and not on its base", async (t) => {
  const c = await open(t, { cards: { "shop.generated.yaml": shop, "shop.yaml": "extends: shop.generated.yaml\n" } });
  await c.tab("Edit");
  await c.sees("What you change goes into shop.yaml");
});
