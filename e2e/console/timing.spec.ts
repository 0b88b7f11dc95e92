// Prints how long each view takes to open for the first time, among 2,000 tools. It does not judge the times.

import { test } from "node:test";
import type { Locator } from "playwright-core";
import { open } from "./harness.ts";

const tools = 2000;

const route = (n: number) => `
    - name: restock_${n}
      description: Restocks an item in store ${n}.
      whenToUse: The store runs low.
      method: POST
      path: /stores/${n}/items/{{item}}
      parameters:
        - {name: item, type: integer, description: The item's number.}
        - {name: limit, type: integer, in: query, required: false, description: The most units to hold.}
        - {name: count, type: integer, description: Units to add.}`;

function card(first: number, routes: number) {
  return `name: Stores ${first}\nconfig:\n  baseUrl: API\n  routes:${Array.from({ length: routes }, (_, i) => route(first + i)).join("")}\n`;
}

const layouts: Record<string, Record<string, string>> = {
  "in files of ten": Object.fromEntries(Array.from({ length: tools / 10 }, (_, i) => [`stores${i}.yaml`, card(10 * i, 10)])),
  "in one file": { "stores.yaml": card(0, tools) },
  "in one file that another extends": { "stores.yaml": card(0, tools), "mine.yaml": "extends: stores.yaml\n" },
};

/** Returns the milliseconds from a click until the last change that it causes has been painted. */
function timeClick(control: Locator) {
  return control.evaluate(async (element: HTMLElement) => {
    const quietMs = 1000;
    const began = performance.now();
    let painted = began;
    const observer = new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => (painted = performance.now()))));
    observer.observe(document.body, { subtree: true, childList: true });
    element.click();
    while (performance.now() - painted < quietMs) await new Promise((resolve) => setTimeout(resolve, 100));
    observer.disconnect();
    return Math.round(painted - began);
  });
}

for (const [layout, cards] of Object.entries(layouts)) {
  test(`tools ${layout}`, async (t) => {
    const c = await open(t, { cards });
    await c.sees("restock_0");
    const times: string[] = [];
    const time = async (name: string, control: Locator) => times.push(`${name} ${await timeClick(control)} ms`);
    const tab = (name: string) => c.page.getByRole("navigation").getByRole("link", { name });

    await time("Test", tab("Test"));
    await c.argument("item").waitFor();
    await time("Edit", tab("Edit"));
    await c.field("Description").waitFor();
    await time("as text", c.view.getByText("Text", { exact: true }));
    await c.view.locator("textarea").first().waitFor();
    await time("History", tab("History"));
    await time("Tools", tab("Tools"));
    await c.sees("restock_0", c.view);
    t.diagnostic(times.join(", "));
  });
}
