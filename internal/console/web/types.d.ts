// What the Go handlers take and give, and the few types that the modules share.

type Json = string | number | boolean | null | Json[] | JsonObject;
interface JsonObject { [key: string]: Json | undefined }

interface Problem { file: string; line: number; column: number; warning: boolean; message: string; source?: string }

interface ToolRow {
  id: string; name: string; route: string; method: string; path: string; summary: string;
  file: string; line: number; state: "served" | "off" | "withheld" | "filtered"; tokens: number;
}
interface Catalog {
  revision: string; path: string; demo: boolean; mock: boolean; restart: string; egressAllow: string;
  given: string[]; files: string[]; tools: ToolRow[]; problems: Problem[];
}
interface Property { type?: string; description?: string; enum?: string[]; default?: Json }
interface Schema { properties: Record<string, Property>; required?: string[] }
interface ToolDetail {
  row: ToolRow; definition: { description?: string; inputSchema: Schema }; readOnly: boolean;
  examples: Record<string, string>; mocks: string[]; hasMock: boolean; problems: Problem[];
}

interface CallRequest { tool: string; arguments: string; mock?: string; confirmed?: string }
interface Reply {
  status: number; statusText: string; ms: number; attempts: number; headers: Record<string, string[]>;
  body: string; bytes: number; cut: boolean; binary: boolean; tooLarge: boolean;
}
interface Outcome { question: { request: string; digest: string } | null; reply: Reply | null; result: string; isError: boolean; detail: string }

interface Cursor { Segment: number; Offset: number }
interface RecordedCall {
  time: string; id: string; tool: string; caller: string; mode: string; arguments: string; whole: boolean;
  status: number; attempts: number; ms: number; outcome: string; result: string;
}
interface ToolUsage { tool?: string; calls: number; failures: number; median: number; p95: number }
interface Usage { from: string; to: string; partial: boolean; all: ToolUsage; tools: ToolUsage[]; buckets: ToolUsage[] }

interface Field {
  key: string; doc: string; enum?: string[]; secret?: boolean; fields?: Field[];
  kind: "text" | "number" | "boolean" | "value" | "pairs" | "list" | "group" | "groups";
}
interface RouteOutline { path: string[]; line: number; value: JsonObject }
interface CardOutline extends RouteOutline { routes: RouteOutline[]; foreign: boolean }
/** Without json or rename, it removes the value. */
interface Edit { path: string[]; json?: string; rename?: string; after?: string[] }
interface FileText { file: string; version: string; text: string }
interface Opened extends FileText { cards: CardOutline[]; problems: Problem[]; conflict: boolean; notes: string[] }

interface Api {
  revision: [{}, string];
  catalog: [{}, Catalog];
  tool: [{ id: string }, ToolDetail];
  variable: [{ name: string; value: string }, {}];
  preview: [CallRequest, { request: string; curl: string; failure: string }];
  call: [CallRequest, Outcome];
  history: [{ tool: string; failed: boolean; limit: number; after?: Cursor }, { calls: RecordedCall[]; cursor: Cursor }];
  usage: [{ tool: string }, Usage];
  fields: [{}, Field[]];
  open: [{ file: string }, Opened];
  check: [FileText, Problem[]];
  edit: [FileText & { edit?: Edit }, Opened];
  save: [FileText, Opened];
  create: [{ unsaved: FileText[] } & Record<string, unknown>, Opened];
}

/** A view is built once and then only hidden, so that what was typed into it stays. */
interface View {
  element: HTMLElement;
  /** Called when it is navigated to, and when the cards change while it is shown. */
  update(params: URLSearchParams): Promise<void> | void;
  /** Puts the focus where work goes on, when the control that led here has gone. */
  focus?(): void;
  /** Called twice a second while it is shown. */
  tick?(): Promise<void>;
}

type Child = Node | string | false | null | undefined | Child[];

interface JSON { rawJSON?(text: string): unknown }
