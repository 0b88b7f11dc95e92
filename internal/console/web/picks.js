// The fields that are ticked in a reply, as a jq program and back. The program is their only record.

/** @typedef {(string | null)[]} Pick The keys that lead to a field. null stands for each item of a list. */

const plainKey = /^[A-Za-z_]\w*$/;
const anyKey = String.raw`[A-Za-z_]\w*|"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;

/**
 * @param {Pick[]} picks at least one
 * @param {unknown[]} values all that the program will be given in this reply
 * @returns {string}
 */
export function programOf(picks, values = []) {
  const ofObjects = picks.filter(([first]) => first !== null);
  const ofItems = below(picks, null);
  const forObjects = () => `{${membersOf(ofObjects, values.filter(isObject)).join(", ")}}`;
  const forLists = () => `map(${programOf(ofItems, itemsOf(values))})`;
  // jq takes fields of null, but does not map it.
  if (!ofItems.length && values.every((value) => value === null || isObject(value))) return forObjects();
  if (!ofObjects.length && values.every(Array.isArray)) return forLists();
  // The types are mixed, so each part is kept to the type that it was ticked in.
  return [ofObjects.length && `objects |= ${forObjects()}`, ofItems.length && `arrays |= ${forLists()}`].filter(Boolean).join(" | ");
}

/**
 * @param {Pick[]} picks
 * @param {Record<string, unknown>[]} objects
 */
function membersOf(picks, objects) {
  return [...new Set(picks.map(([key]) => key))].filter((key) => key !== null).map((key) => {
    const name = plainKey.test(key) ? key : JSON.stringify(key);
    const inner = below(picks, key);
    if (inner.some((pick) => !pick.length)) return name;
    const values = objects.map((object) => (Object.hasOwn(object, key) ? object[key] : null));
    const isList = inner.every(([first]) => first === null) && values.every((value) => value === null || Array.isArray(value));
    // "[]?" lets a list be missing from some of the items.
    if (isList) return `${name}: [.${name}[]? | ${programOf(below(inner, null), itemsOf(values))}]`;
    return `${name}: (.${name} | ${programOf(inner, values)})`;
  });
}

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(values: unknown[]) => unknown[]} */
const itemsOf = (values) => values.filter(Array.isArray).flat();

/** @type {(picks: Pick[], step: string | null) => Pick[]} */
const below = (picks, step) => picks.filter(([first]) => first === step).map((pick) => pick.slice(1));

/**
 * The reverse of programOf. rest is what was added by hand after a "|". Any other program gives undefined.
 * @param {string} program
 * @returns {{picks: Pick[], rest: string} | undefined}
 */
export function picksOf(program) {
  let rest = program;
  /** @type {Pick[]} */
  const picks = [];

  /** @param {string} pattern */
  function take(pattern) {
    const match = new RegExp(`^\\s*(?:${pattern})`).exec(rest);
    rest = rest.slice(match?.[0].length ?? 0);
    return match?.[0].trim();
  }

  /** @type {(path: Pick) => boolean} */
  function readValue(path) {
    if (take("arrays\\s*\\|=")) return readList(path);
    if (!take("objects\\s*\\|=")) return /^\s*map/.test(rest) ? readList(path) : readObject(path);
    return readObject(path) && (!take("\\|\\s*arrays\\s*\\|=") || readList(path));
  }

  /** @type {(path: Pick) => boolean} */
  function readList(path) {
    return Boolean(take("map\\(") && readValue([...path, null]) && take("\\)"));
  }

  /** @param {Pick} path */
  function readObject(path) {
    if (!take("\\{")) return false;
    do {
      if (!readMember(path)) return false;
    } while (take(","));
    return Boolean(take("\\}"));
  }

  /** @param {Pick} path */
  function readMember(path) {
    const name = take(anyKey);
    if (!name) return false;
    const key = name[0] === '"' ? JSON.parse(name) : name;
    if (!take(":")) {
      picks.push([...path, key]);
      return true;
    }
    const opening = take("[[(]\\.");
    if (!opening || take(anyKey) !== name) return false;
    if (opening === "(.") return Boolean(take("\\|") && readValue([...path, key]) && take("\\)"));
    return Boolean(take("\\[\\]\\?\\s*\\|") && readValue([...path, key, null]) && take("\\]"));
  }

  if (/^\s*\.?\s*$/.test(program)) return { picks, rest: "" };
  if (take("\\.(?=\\s*\\|)") || (readValue([]) && /^\s*(\||$)/.test(rest))) return { picks, rest: rest.trim() };
}

/** @type {(path: Pick, prefix: Pick) => boolean} */
export const startsWith = (path, prefix) => prefix.every((step, i) => path[i] === step);

/**
 * Returns the program with one field ticked or unticked.
 * @param {string} program
 * @param {Pick} path
 * @param {boolean} isTicked
 * @param {string} reply as JSON, of which only the types are read
 */
export function withPick(program, path, isTicked, reply) {
  const { picks, rest } = picksOf(program) ?? { picks: [], rest: "" };
  const next = picks.filter((pick) => !startsWith(pick, path));
  if (isTicked) next.push(path);
  if (!next.length) return rest && `. ${rest}`;
  return `${programOf(next, [JSON.parse(reply)])} ${rest}`.trimEnd();
}
