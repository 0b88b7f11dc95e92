// For what no locator can wait for.

import { setTimeout } from "node:timers/promises";
import { timeoutMs } from "./services.ts";

const retryMs = 50;

/** Tries until the attempt does not throw. When the time is up, its last error is the test's. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await setTimeout(retryMs);
  }
}
