// Gives each test a folder of cards, an API on loopback, a console and a page of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after, type TestContext } from "node:test";
import { chromium, firefox, type Locator, type Page } from "playwright-core";

// The channel has Playwright speak WebDriver BiDi, which is all that a stock Firefox offers.
export const inFirefox = Boolean(process.env.FIREFOX);
const browser = inFirefox
  ? await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

export type Received = { method: string; url: string; authorization: string; body: string };

export type Setup = {
  /** File names and their text, in which API stands for the API's address. */
  cards?: Record<string, string>;
  /** The API's answer to every request. By default it echoes the request. Without a body, the response is left as it is. */
  answer?: (request: Received, response: ServerResponse) => string | Buffer | undefined;
  env?: Record<string, string>;
};

export async function open(t: TestContext, { cards = {}, answer = (request) => JSON.stringify(request), env = {} }: Setup = {}) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const one = { method: request.method ?? "", url: request.url ?? "", authorization: request.headers.authorization ?? "", body: await text(request) };
    received.push(one);
    response.statusCode = one.url.includes("missing") ? 404 : 200;
    response.setHeader("Content-Type", "application/json");
    const body = answer(one, response);
    if (body !== undefined) response.end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const api = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const home = mkdtempSync(join(tmpdir(), "hookcard-console-"));
  const read = (name: string) => readFileSync(join(home, "cards", name), "utf8");
  const write = (name: string, content: string) => writeFileSync(join(home, "cards", name), content.replace(/\bAPI(?=$|[/\s"])/g, api));
  if (Object.keys(cards).length) mkdirSync(join(home, "cards")); // else the console makes it
  for (const [name, content] of Object.entries(cards)) write(name, content);

  const stops: (() => Promise<unknown>)[] = [];
  function hookcard(...args: string[]) {
    const child = spawn(process.env.HOOKCARD ?? "hookcard", args, {
      cwd: home, stdio: ["pipe", "pipe", "ignore"], env: { AGENT_EGRESS_ALLOW: "127.0.0.1", HOOKCARD_STATE_DIR: join(home, "state"), ...env },
    });
    const ended = once(child, "exit");
    const stop = () => {
      child.kill();
      return ended;
    };
    stops.push(stop);
    return { stdin: child.stdin, lines: createInterface(child.stdout), stop };
  }
  async function startConsole(port: string) {
    const { lines, stop } = hookcard("console", "cards", "--http", port);
    for await (const line of lines) if (line.includes("http://")) return { link: line.trim(), stop };
    throw new Error("the console printed no link");
  }

  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions: inFirefox ? [] : ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(Number(process.env.TIMEOUT_MS ?? 20_000));
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
  page.on("dialog", (dialog) => (dialog.type() === "beforeunload" ? dialog.accept() : errors.push(`a script opened ${dialog.type()}`)));
  t.after(async () => {
    await context.close();
    server.closeAllConnections();
    await Promise.all(stops.map((stop) => stop()));
    server.close();
    rmSync(home, { recursive: true });
    assert.deepEqual(errors, []);
  });

  const { link, stop } = await startConsole("0");
  await page.goto(link);
  return { api, received, home, read, write, hookcard, startConsole, stop, link, ...controlsOf(page) };
}

// A hand holds the button down for a while, and a pause in typing is long enough for the page to act on it.
const pressMs = 80;
const pauseMs = 400;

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

export const shop = `# The shop's orders.
name: Shop
config:
  baseUrl: API   # staging
  routes:
    # Asked for by support.
    - name: Check Order
      description: Looks up one order.  # keep it short
      whenToUse: The customer names an order.
      path: /orders/{{id}}
      parameters:
        - {name: id, example: A1}
      mocks:
        - {name: lost, statusCode: 404, body: {error: no such order}}

    - name: Refund
      description: Refunds an order.
      whenToUse: The customer asks.
      method: POST
      path: /refunds
      parameters:
        - {name: amount, type: integer, example: 12345678901234567890}
`;
export const withShop = { cards: { "shop.yaml": shop } };
