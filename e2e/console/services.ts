// Gives each test a folder of cards, an API on loopback and a console of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";

// A hand holds the button down for a while, and a pause in typing is long enough for the page to act on it.
export const pressMs = 80;
export const pauseMs = 400;
export const timeoutMs = Number(process.env.TIMEOUT_MS ?? 20_000);

export type Received = { method: string; url: string; authorization: string; body: string };

export type Setup = {
  /** File names and their text, in which API stands for the API's address. */
  cards?: Record<string, string>;
  /** The API's answer to every request. By default it echoes the request. Without a body, the response is left as it is. */
  answer?: (request: Received, response: ServerResponse) => string | Buffer | undefined;
  env?: Record<string, string>;
};

export async function startServices(t: TestContext, { cards = {}, answer = (request) => JSON.stringify(request), env = {} }: Setup = {}) {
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
  /** Replaces the file in one step, or the console may read it while it is empty. */
  function write(name: string, content: string) {
    const staged = join(home, "staged");
    writeFileSync(staged, content.replace(/\bAPI(?=$|[/\s"])/g, api));
    renameSync(staged, join(home, "cards", name));
  }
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

  t.after(async () => {
    server.closeAllConnections();
    await Promise.all(stops.map((stop) => stop()));
    server.close();
    rmSync(home, { recursive: true });
  });
  return { api, received, home, read, write, hookcard, startConsole, ...(await startConsole("0")) };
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
