// Opens each test's console in a Chromium page of its own.

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { chromium, type Locator, type Page } from "playwright-core";
import { pauseMs, pressMs, type Setup, startServices, timeoutMs } from "./services.ts";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

export async function open(t: TestContext, setup?: Setup) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(timeoutMs);
  t.after(() => context.close());
  const services = await startServices(t, setup);
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
  page.on("dialog", (dialog) => (dialog.type() === "beforeunload" ? dialog.accept() : errors.push(`a script opened ${dialog.type()}`)));
  t.after(() => assert.deepEqual(errors, []));
  await page.goto(services.link);
  return { ...services, ...controlsOf(page) };
}

export function controlsOf(page: Page) {
  // The views that are not shown stay in the page, hidden.
  const view = page.locator("main > :not([hidden])");
  const click = (control: Locator) => control.click({ delay: pressMs });
  return {
    page, view, click,
    tab: async (name: string) => {
      const link = page.getByRole("navigation").getByRole("link", { name });
      await click(link);
      await link.and(page.locator("[aria-current=page]")).waitFor(); // or the next step may find the view that was left
    },
    press: (name: string) => click(page.getByRole("button", { name, exact: true }).and(page.locator(":not([aria-busy])")).first()),
    /** Types each piece, with a pause between them. A piece in <angle brackets> is a key. */
    type: async (...pieces: string[]) => {
      for (const [i, piece] of pieces.entries()) {
        if (i > 0) await page.waitForTimeout(pauseMs);
        const key = /^<(.+)>$/.exec(piece)?.[1];
        await (key ? page.keyboard.press(key) : page.keyboard.type(piece));
      }
    },
    field: (label: string) => view.getByLabel(label, { exact: true }).first(),
    argument: (name: string) => view.locator(`[id="argument ${name}"]`),
    panel: (title: string) => view.locator(".panel", { has: page.getByRole("heading", { name: title }) }),
    isFocused: (control: Locator) => control.and(page.locator(":focus")).waitFor(),
    sees: (wanted: string | RegExp, within = page.locator("body")) => within.getByText(wanted).filter({ visible: true }).first().waitFor(),
    seesNo: (unwanted: string | RegExp) => view.getByText(unwanted).filter({ visible: true }).first().waitFor({ state: "detached" }),
  };
}
