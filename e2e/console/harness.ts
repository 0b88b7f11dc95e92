// Opens each test's console in a Chromium page of its own.

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";
import { eventually } from "./eventually.ts";
import { pauseMs, pressMs, type Setup, startServices, timeoutMs } from "./services.ts";

// With LATENCY_MS, each request of the page is held for up to that long, which brings out a test that does not wait.
const latencyMs = Number(process.env.LATENCY_MS ?? 0);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

export async function open(t: TestContext, setup?: Setup) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(timeoutMs);
  t.after(() => context.close());
  await context.addInitScript(recordToasts);
  if (latencyMs) await context.route("**/api/*", (route) => setTimeout(Math.random() * latencyMs).then(() => route.continue()));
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

/** A toast goes after a moment, and a busy machine may not look in time. */
const recordToasts = `
  window.toasts = [];
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target.id === "toast") toasts.push(...[...addedNodes].map((node) => node.textContent));
    }
  }).observe(document, { childList: true, subtree: true });
`;

export function controlsOf(page: Page) {
  // The views that are not shown stay in the page, hidden.
  const view = page.locator("main > :not([hidden])");
  const click = (control: Locator) => control.click({ delay: pressMs });
  const panel = (title: string) => view.locator(".panel", { has: page.getByRole("heading", { name: title }) });
  return {
    page, view, click, panel,
    tab: async (name: string) => {
      const link = page.getByRole("navigation").getByRole("link", { name });
      await click(link);
      await link.and(page.locator("[aria-current=page]")).waitFor(); // or the next step may find the view that was left
    },
    press: (name: string) => click(page.getByRole("button", { name, exact: true }).and(page.locator(":not([aria-busy])")).first()),
    /** Presses a button of the dialog, where the page behind it may have one of the same name. */
    answer: (name: string) => click(page.getByRole("dialog").getByRole("button", { name, exact: true })),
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
    isFocused: (control: Locator) => control.and(page.locator(":focus")).waitFor(),
    holds: (control: Locator, value: string) => eventually(async () => assert.equal(await control.inputValue(), value)),
    modelGets: (value: unknown) => eventually(async () => {
      const result = await panel("What the model gets").locator("pre").innerText();
      assert.deepEqual(JSON.parse(result), value);
    }),
    /** Waits for a toast. Each counts once, so an earlier one does not pass for the next. */
    isTold: (wanted: string) => eventually(async () => {
      const toasts = await page.evaluate<string[]>("toasts");
      const at = toasts.findIndex((toast) => toast.includes(wanted));
      assert.ok(at >= 0, `no toast says "${wanted}": ${JSON.stringify(toasts)}`);
      await page.evaluate(`toasts.splice(0, ${at + 1})`);
    }),
    sees: (wanted: string | RegExp, within = page.locator("body")) => within.getByText(wanted).filter({ visible: true }).first().waitFor(),
    seesNo: (unwanted: string | RegExp) => view.getByText(unwanted).filter({ visible: true }).first().waitFor({ state: "detached" }),
  };
}
