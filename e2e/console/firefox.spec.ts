// The main paths, in Firefox.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { keys, launchFirefox } from "./bidi.ts";
import { eventually } from "./eventually.ts";
import { shop, startServices, withShop } from "./services.ts";

const firefox = await launchFirefox();
after(() => firefox.close());

test("a curl line becomes a tested card, whose result is made small and appears in History", async (t) => {
  const s = await startServices(t, { answer: () => '[{"id":12345678901234567890,"title":"Late","body":"Long."}]' });
  const page = await firefox.open(s.link);
  await page.click(".paste");
  await page.type(`curl ${s.api}/issues?state=open`);
  await page.click("button", "Create from text");
  await page.click("button", "Save and test");
  await page.find(".panel h2", "Request"); // a click goes to a position, so what would move its target must be there first
  await page.click("button", "Send");
  await page.click(".tree label", "id");
  await page.click(".tree label", "title");
  await page.click("button", "Save transform");
  await page.find(".outcome .tag", "Result");
  await page.find(".outcome pre", "12345678901234567890");
  await eventually(() => assert.match(s.read(readdirSync(join(s.home, "cards"))[0]), /transform: .?map\(\{id, title\}\)/));
  await page.click("nav a", "History");
  await page.find(".panel h2", "Over time");
  await page.click(".call summary");
  await page.click("button", "Run again");
  await eventually(() => assert.equal(s.received.length, 2));
  await page.find(".outcome .facts", "200 OK");
});

test("the form and the text are edited, and a change on disk is kept too", async (t) => {
  const s = await startServices(t, withShop);
  const page = await firefox.open(s.link);
  await page.click("nav a", "Edit");
  await page.click("[name='route/description']");
  await page.type(keys.end, " Typed", " slowly.");
  s.write("shop.yaml", shop.replace("Refunds an order.", "Theirs."));
  await page.click("button[name=Save]");
  await page.click("dialog button", "Keep both");
  await page.find(".heading p", "Saved");
  assert.match(s.read("shop.yaml"), /order\. Typed slowly\.  # keep it short[^]*Theirs\./);

  await page.click("button", "Text");
  await page.find(".editor .key", "baseUrl");
  await page.type(keys.end, keys.tab + "# first");
  await page.find(".heading p", "Unsaved changes");
  await page.type(keys.control + "s");
  await page.find(".heading p", "Saved");
  assert.match(s.read("shop.yaml"), /name: Check Order  # first\n/);
});
