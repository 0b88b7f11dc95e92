// Drives a stock Firefox over WebDriver BiDi, as Playwright can drive only its own build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { eventually } from "./eventually.ts";
import { pauseMs, pressMs } from "./services.ts";

type Answer = { id?: number; message?: string; result?: { context: string; result?: { sharedId?: string } } };

/** WebDriver's codes for the keys that have no letter. */
export const keys = { control: "\uE009", end: "\uE010", tab: "\uE004" };

export async function launchFirefox() {
  const profile = mkdtempSync(join(tmpdir(), "hookcard-firefox-"));
  const firefox = spawn(process.env.FIREFOX ?? "firefox-esr", ["--headless", "--profile", profile, "--remote-debugging-port=0"], { stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(firefox, "exit");
  let address: string | undefined;
  for await (const line of createInterface(firefox.stderr)) {
    address = /ws:\/\/\S+/.exec(line)?.[0];
    if (address) break;
  }
  firefox.stderr.resume();
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  const waiting: ((answer: Answer) => void)[] = [];
  socket.onmessage = ({ data }) => {
    const answer: Answer = JSON.parse(data);
    if (answer.id !== undefined) waiting[answer.id](answer);
  };

  async function send(method: string, params: object) {
    const answer = await new Promise<Answer>((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params })));
    if (!answer.result) throw new Error(`${method}: ${answer.message}`);
    return answer.result;
  }

  async function open(url: string) {
    const { context } = await send("browsingContext.create", { type: "tab" });
    await send("browsingContext.setViewport", { context, viewport: { width: 1280, height: 800 } });
    await send("browsingContext.navigate", { context, url, wait: "complete" });
    const perform = (source: object) => send("input.performActions", { context, actions: [source] });

    /** Returns a visible element that matches and holds this text, and scrolls to it. */
    async function findNow(selector: string, text = "") {
      const expression = `{
        const found = [...document.querySelectorAll(${JSON.stringify(selector)})].find((one) => one.checkVisibility() && !one.ariaBusy && one.textContent.includes(${JSON.stringify(text)}));
        found?.scrollIntoView({ block: "nearest" });
        found;
      }`;
      const { result } = await send("script.evaluate", { expression, target: { context }, awaitPromise: false });
      if (result?.sharedId) return { sharedId: result.sharedId };
      throw new Error(`there is no ${selector} with the text "${text}"`);
    }

    return {
      find: (selector: string, text?: string) => eventually(() => findNow(selector, text)),
      // An element that is redrawn after it was found fails the move, before anything is pressed.
      click: (selector: string, text?: string) => eventually(async () => {
        const origin = { type: "element", element: await findNow(selector, text) };
        await perform({
          type: "pointer", id: "mouse",
          actions: [{ type: "pointerMove", x: 0, y: 0, origin }, { type: "pointerDown", button: 0 }, { type: "pause", duration: pressMs }, { type: "pointerUp", button: 0 }],
        });
      }),
      /** Types each piece and pauses. Control stays down for the rest of a piece that starts with it. */
      async type(...pieces: string[]) {
        for (const piece of pieces) {
          const down = (value: string) => ({ type: "keyDown", value });
          const up = (value: string) => ({ type: "keyUp", value });
          const strokes = piece.startsWith(keys.control) ? [...[...piece].map(down), ...[...piece].map(up)] : [...piece].flatMap((key) => [down(key), up(key)]);
          await perform({ type: "key", id: "keyboard", actions: [...strokes, { type: "pause", duration: pauseMs }] });
        }
      },
    };
  }

  await send("session.new", { capabilities: {} });
  return {
    open,
    async close() {
      socket.close();
      firefox.kill();
      await ended;
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}
