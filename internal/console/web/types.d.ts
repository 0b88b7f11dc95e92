// What the Go handlers take and give, and the few types that the modules share.
// A value of a card, an argument or a reply is always JSON text, which keeps its order and its digits.

interface Problem { file: string; line: number; column: number; warning: boolean; message: string; source?: string; path?: string[] }

interface ToolRow {
  id: string; name: string; route: string; method: string; path: string; summary: string; file: string; line: number; tokens: number;
  state: "served" | "off" | "withheld" | "filtered" | "unlisted";
}
interface Catalog {
  revision: string; path: string; demo: boolean; mock: boolean; restart: string; egressAllow: string;
  given: string[]; files: string[]; tools: ToolRow[]; builtIns: ToolRow[]; problems: Problem[];
}
interface Schema {
  type?: string; description?: string; enum?: string[]; default?: unknown;
  properties?: Record<string, Schema>; required?: string[]; items?: Schema; anyOf?: Schema[];
}
interface Definition { description?: string; inputSchema: Schema }
interface ToolDetail {
  row: ToolRow; definition: string; readOnly: boolean; examples: string; mocks: string[]; hasMock: boolean; problems: Problem[];
  transform: string; hasMapping: boolean; choices: Record<string, string[]>; version: string;
}

interface Destination { card: string; method: string; host: string; path: string }
interface CallRequest { tool: string; arguments: string; mock?: string; confirmed?: string; again?: Destination }
interface Exchange {
  tool: string; method: string; url: string; request: string; status: number; statusText: string; ms: number; attempts: number;
  headers: Record<string, string[]>; bytes: number; tooLarge: boolean;
}
interface ReplyBody { text: string; json: string; picture: string; binary: boolean }
interface Result { text: string; picture: string; isError: boolean; detail: string; hints: string[] }
interface Outcome { question: { text: string; state: string } | null; id: string; exchanges: Exchange[]; result: Result; canTransform: boolean }

interface Cursor { Segment: number; Offset: number }
interface RecordedCall extends Destination {
  time: string; id: string; tool: string; caller: string; mode: string; arguments: string; whole: boolean; mock: boolean;
  status: number; attempts: number; requests: number; chars: number; ms: number; outcome: string; result: string;
}
interface ToolUsage { tool?: string; calls: number; failures: number; chars: number; median: number; p95: number }
interface Usage { from: string; to: string; partial: boolean; all: ToolUsage; tools: ToolUsage[]; buckets: ToolUsage[] }

interface Field {
  key: string; doc: string; enum?: string[]; secret?: boolean; switch?: boolean; fields?: Field[];
  kind: "text" | "number" | "boolean" | "value" | "pairs" | "list" | "group" | "groups";
}
interface RouteOutline { path: string[]; line: number; json: string; name: string; method: string; off: boolean }
interface CardOutline { path: string[]; json: string; routes: RouteOutline[]; base: string; foreign: boolean }
/** A route with its card, or a card that has no routes. */
interface Place { card: CardOutline; route?: RouteOutline }
/** Without json, it removes the value. */
interface Edit { path: string[]; json?: string; after?: string[] }
interface FileText { file: string; version: string; text: string }
interface Opened extends FileText { cards: CardOutline[]; shared: string[][]; problems: Problem[]; conflict: boolean; notes: string[] }
interface Comparison { mine: string; disk: string; merged: string }
interface CreateRequest { pasted?: string; baseUrl?: string; form?: Record<string, string | boolean> }

interface Api {
  revision: [{}, string];
  catalog: [{}, Catalog];
  search: [{ query: string }, string[]];
  tool: [{ id: string }, ToolDetail];
  variable: [{ name: string; value: string }, {}];
  preview: [CallRequest, { request: string; curl: string; failure: string }];
  call: [CallRequest, Outcome];
  body: [{ call: string; index: number }, ReplyBody];
  mock: [{ call: string; index: number }, string];
  reshape: [{ call: string; transform: string }, Result];
  history: [{ tool: string; failed: boolean; limit: number; after?: Cursor }, { calls: RecordedCall[]; cursor: Cursor }];
  usage: [{ tool: string }, Usage];
  fields: [{}, Field[]];
  open: [{ file: string }, Opened];
  check: [FileText, Problem[]];
  edit: [FileText & { edit?: Edit }, Opened];
  save: [FileText, Opened];
  compare: [{ base: string; mine: string; disk: string }, Comparison];
  create: [CreateRequest & { unsaved: FileText[] }, Opened];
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
  /** Ctrl+S. */
  save?(): void;
  /** Ctrl+Enter. */
  submit?(): void;
}

type Child = Node | string | false | null | undefined | Child[];
