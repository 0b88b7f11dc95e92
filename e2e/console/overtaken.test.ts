// An action has its effect even when a later request of the same kind starts before its own is answered.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page, Route } from "playwright-core";
import { eventually } from "./eventually.ts";
import { open } from "./harness.ts";
import { shop, withShop } from "./services.ts";

/** Holds the page's requests of one name until they are released. */
async function hold(page: Page, name: string) {
  const held: Route[] = [];
  let isHolding = true;
  await page.route(`**/api/${name}`, (route) => (isHolding ? held.push(route) : route.continue()));
  return {
    waitFor: (count: number) => eventually(() => assert.ok(held.length >= count)),
    /** Each is answered before the next is let go. */
    async release() {
      for (const route of held) {
        await route.continue();
        await (await route.request().response())?.finished();
      }
      isHolding = false;
    },
  };
}

test("Test gets the focus when the cards reload while it opens", async (t) => {
  const c = await open(t, withShop);
  await c.sees("Looks up one order.");
  const requests = await hold(c.page, "tool");
  await c.click(c.view.getByRole("link", { name: "Test" }));
  await requests.waitFor(1);
  c.write("shop.yaml", shop.replace("Looks up one", "Finds one"));
  await requests.waitFor(2);
  await requests.release();
  await c.isFocused(c.argument("id"));
});

test("Enter in the search opens the best match, however soon after typing", async (t) => {
  const c = await open(t, { cards: { "shop.yaml": shop.replace("The customer asks.", "The parcel arrived damaged.") } });
  const requests = await hold(c.page, "search");
  // In one step, so that Enter comes before the search that typing starts.
  await c.view.getByRole("searchbox").evaluate((search: HTMLInputElement) => {
    search.value = "damaged parcels";
    search.dispatchEvent(new Event("input"));
    search.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  await requests.waitFor(2);
  await requests.release();
  await c.view.getByRole("heading", { name: "refund" }).waitFor();
});

test("a transform that fails is not saved, however soon after typing", async (t) => {
  const c = await open(t, withShop);
  await c.tab("Test");
  await c.press("Send");
  await c.sees("200 OK");
  const requests = await hold(c.page, "reshape");
  await c.field("Transform").evaluate((program: HTMLTextAreaElement) => {
    program.value = ".url | keys";
    program.dispatchEvent(new Event("input"));
    dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
  });
  await requests.waitFor(2);
  await requests.release();
  await c.isTold("Not saved, as the transform fails");
});
