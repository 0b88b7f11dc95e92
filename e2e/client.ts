// Visits a server with the official TypeScript client and prints what it saw, for clients_test.go to check.
// usage: node client.ts SDK_MAJOR REVISION CARDS_FOLDER (URL | COMMAND ARG…)
import { copyFile } from "node:fs/promises";
import { join } from "node:path";

const [major, revision, cards, server, ...args] = process.argv.slice(2);
const url = args.length === 0 ? new URL(server) : undefined;
const identity = { name: "e2e", version: "1" };
const capabilities = { elicitation: { form: {} } };

const questions: string[] = [];
const reloaded = Promise.withResolvers<void>();
const listChanged = { tools: { onChanged: () => reloaded.resolve() } };

/** Says no to the first question, and yes to the second. */
function answer(request: { params: { message: string } }) {
  questions.push(request.params.message);
  return { action: "accept" as const, content: { approve: questions.length > 1 } };
}

async function connectWithSdk1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");

  const client = new Client(identity, { capabilities, listChanged });
  client.setRequestHandler(ElicitRequestSchema, answer);
  const transport = url ? new StreamableHTTPClientTransport(url) : new StdioClientTransport({ command: server, args });
  // This SDK tells only its transport which revision was agreed, and the one for stdio does not listen.
  let agreed: string | undefined;
  if (transport instanceof StdioClientTransport) {
    Object.assign(transport, { setProtocolVersion: (version: string) => (agreed = version) });
  }
  await client.connect(transport);
  return { client, agreed: "protocolVersion" in transport ? transport.protocolVersion : agreed };
}

async function connectWithSdk2() {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");

  const mode = revision >= "2026-07-28" ? "auto" : "legacy";
  const client = new Client(identity, { capabilities, listChanged, versionNegotiation: { mode } });
  client.setRequestHandler("elicitation/create", answer);
  await client.connect(url ? new StreamableHTTPClientTransport(url) : new StdioClientTransport({ command: server, args }));
  return { client, agreed: client.getNegotiatedProtocolVersion() };
}

const { client, agreed } = await (major === "1" ? connectWithSdk1() : connectWithSdk2());

async function toolNames() {
  const { tools } = await client.listTools();
  return tools.map((tool) => tool.name).sort();
}

async function call(name: string, values: Record<string, string | number>) {
  const result = await client.callTool({ name, arguments: values });
  const [{ text }] = result.content as { text: string }[];
  return { text, isError: result.isError };
}

async function toolNamesWithAnotherCard() {
  await copyFile("testdata/stock.yaml", join(cards, "stock.yaml"));
  await reloaded.promise;
  return toolNames();
}

const visit = {
  revision: agreed,
  tools: await toolNames(),
  order: await call("check_order", { order_id: "A/1 é" }),
  mistake: await call("check_order", {}),
  refused: await call("refund", { amount: 99.5 }),
  approved: await call("refund", { amount: 2.5 }),
  questions,
  toolsAfterReload: await toolNamesWithAnotherCard(),
};
await client.close();
console.log(JSON.stringify(visit));
