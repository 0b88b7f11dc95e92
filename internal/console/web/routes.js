// The list beside Edit.

import { catalog, editHref, href } from "./api.js";
import { drafts, unsaved } from "./drafts.js";
import { markOf } from "./sidebar.js";

/** @type {(file: string, route: RouteOutline) => string} */
export const routeHref = (file, { name, line }) => editHref({ file, route: name, line });

/**
 * Every file with its routes: the open one as it is being edited, the others as they are served.
 * @param {import("./drafts.js").Draft} [open]
 */
export function routeItems(open) {
  /** @type {Map<string, import("./sidebar.js").Item[]>} */
  const routes = new Map([...catalog.files, ...unsaved().map((draft) => draft.file)].sort().map((file) => [file, []]));
  for (const row of catalog.tools) {
    routes.get(row.file)?.push({ href: editHref(row), label: row.route, tool: row.name, method: row.method, mark: markOf(row), words: `${row.name} ${row.path} ${row.file}` });
  }
  if (open?.cards?.length && !open.cards[0].foreign) {
    const served = new Map(routes.get(open.file)?.map((item) => [item.label, item]));
    routes.set(open.file, open.cards.flatMap((card) => card.routes).map((route) => ({
      words: open.file, ...served.get(route.name),
      href: routeHref(open.file, route), label: route.name || "unnamed", method: route.method || "GET", mark: route.off ? "off" : "",
    })));
  }
  const faulty = new Set(catalog.problems.filter((problem) => !problem.warning).map((problem) => problem.file));
  /** @param {string} file */
  function markOfFile(file) {
    if (drafts.get(file)?.isUnsaved) return "unsaved";
    return faulty.has(file) ? "fault" : "";
  }
  return [...routes].flatMap(([file, below]) => [{ href: href("edit", { file }), label: file, words: "", isFile: true, mark: markOfFile(file) }, ...below]);
}
