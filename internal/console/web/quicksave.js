// Saves one change from outside Edit: a switch, a transform or a mock.

import { Draft, drafts } from "./drafts.js";

/**
 * Changes a tool's route on disk. Unsaved edits of its file stay unsaved, and get the same change.
 * @param {ToolRow} row
 * @param {(route: RouteOutline, card: CardOutline) => Edit[]} editsOf
 * @returns {Promise<boolean>} whether it was saved
 */
export async function saveRouteEdits(row, editsOf) {
  /** @param {Draft} draft */
  async function change(draft) {
    await draft.settle();
    await draft.outline();
    const place = draft.find(row.route, row.line);
    if (place?.route) await draft.restructure(editsOf(place.route, place.card));
    return Boolean(place);
  }

  const disk = new Draft(row.file);
  await disk.follow();
  const { version } = disk;
  if (!(await change(disk))) throw new Error(`${row.file} does not parse, or no longer holds this route. See it under Edit.`);
  if (!(await disk.save())) return false;
  // An open draft that cannot take the change has a conflict to settle when it is saved.
  const open = drafts.get(row.file);
  if (open?.isUnsaved && open.version === version && (await change(open))) {
    open.startFrom(disk.request);
    open.dispatchEvent(new Event("replaced"));
  }
  return true;
}
