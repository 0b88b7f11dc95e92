// The fields that are ticked in a reply, as a jq program and back. The program is their only record.

/** @typedef {(string | null)[]} Pick The keys that lead to a field. null stands for each item of a list. */

const plainKey = /^[A-Za-z_]\w*$/;
const anyKey = String.raw`[A-Za-z_]\w*|"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;

/**
 * @param {Pick[]} picks at least one
 * @returns {string}
 */
export function programOf(picks) {
  const [first] = picks[0];
  if (first === null) return `map(${programOf(below(picks, null))})`;
  const members = [...new Set(picks.map(([key]) => key))].filter((key) => key !== null).map((key) => {
    const name = plainKey.test(key) ? key : JSON.stringify(key);
    const inner = below(picks, key);
    if (inner.some((pick) => !pick.length)) return name;
    // "[]?" lets a list be missing from some of the items.
    if (inner[0][0] === null) return `${name}: [.${name}[]? | ${programOf(below(inner, null))}]`;
    return `${name}: (.${name} | ${programOf(inner)})`;
  });
  return `{${members.join(", ")}}`;
}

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
    if (take("map\\(")) return readValue([...path, null]) && Boolean(take("\\)"));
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
 */
export function withPick(program, path, isTicked) {
  const { picks, rest } = picksOf(program) ?? { picks: [], rest: "" };
  const next = picks.filter((pick) => !startsWith(pick, path));
  if (isTicked) next.push(path);
  if (!next.length) return rest && `. ${rest}`;
  return `${programOf(next)} ${rest}`.trimEnd();
}
