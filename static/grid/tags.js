// The project's tags, and finding them by what a person types.
const NEAR_MATCHES = 5;
const byKey = new Map();
let palette;

export let offered;

function load(fresh) {
  palette = fresh;
  for (const tag of palette.tags) {
    tag.searchCode = tag.code.toLowerCase();
    tag.searchName = ` ${tag.name} ${tag.local_name}`.toLowerCase();
    byKey.set(tag.key, tag);
  }
  for (const [key, into] of Object.entries(palette.merged)) byKey.set(key, byKey.get(into));
  offered = palette.tags.filter((tag) => tag.offered);
}

load(JSON.parse(document.getElementById("palette").textContent));

/** Fetches the tags again if a lead has changed them, and says whether one has. */
export async function renewTags() {
  const fresh = await fetch(`${palette.address}?version=${palette.version}`, { redirect: "error" })
    .then((response) => response.status === 200 && response.json())
    // The old tags still work: the server follows a merge.
    .catch(() => false);
  if (fresh?.tags) load(fresh);
  return Boolean(fresh?.tags);
}

/** A key is a tag's id, or the ids of a new compound's parts with `+` between them. */
export function tagFor(key) {
  if (byKey.has(key) || !key.includes("+")) return byKey.get(key);
  const parts = key.split("+").map(tagFor);
  if (parts.includes(undefined)) return;
  const joined = (field, between) => parts.map((part) => part[field]).join(between);
  return { key, code: joined("code", palette.separator), name: joined("name", " + "), depth: 0 };
}

/** That of the compound of these tags. */
export function keyOf(parts) {
  const { key, code } = tagFor(parts.join("+"));
  return palette.tags.find((tag) => tag.code === code)?.key ?? key;
}

/**
 * The next step down the tree. Inflected tags are told apart one factor at a time, by branches:
 * a branch has no key, since it is not a tag, but the tags `within` it.
 */
export function stepsBelow(above) {
  const within = above.within ?? offered.filter((tag) => tag.parent === above.key);
  if (within.length < 2) return within;
  const valueAt = (tag, at) => tag.factors[at]?.join(": ");
  const inflected = within.filter((tag) => tag.factors.length);
  const at = inflected[0]?.factors.findIndex((_, place) =>
    inflected.some((tag) => valueAt(tag, place) !== valueAt(inflected[0], place)),
  );
  const branches = new Map();
  for (const tag of within) {
    const value = valueAt(tag, at) ?? tag.key;
    branches.set(value, [...(branches.get(value) ?? []), tag]);
  }
  const everywhere = sharedNames(within);
  return [...branches].map(([value, tags]) => {
    const own = sharedNames(tags).filter((part) => !everywhere.includes(part));
    const name = own.join(", ") || value;
    const code = tags[0].factors[at]?.[1];
    const step = tags.length > 1 ? { code, name, within: tags, group: true } : tags[0];
    return code
      ? { ...step, searchCode: code.toLowerCase(), searchName: step.searchName ?? "" }
      : step;
  });
}

/** An inflected tag's name lists its values, with commas between them. */
function sharedNames(tags) {
  const [first, ...others] = tags.map((tag) => tag.name.split(", "));
  return first.filter((part) => others.every((parts) => parts.includes(part)));
}

/** Lower is better, and Infinity is no match. */
function closeness(tag, query) {
  if (tag.searchCode === query) return 0;
  if (tag.searchCode.startsWith(query)) return 1;
  if (tag.searchName.startsWith(` ${query}`)) return 2;
  const terms = query.split(" ");
  if (terms.every((term) => tag.searchName.includes(` ${term}`))) return 3;
  const text = tag.searchCode + tag.searchName;
  return terms.every((term) => text.includes(term)) ? 4 : Infinity;
}

/** The tags that match any of these readings of the keys, best first. */
export function matches(queries, likely = [], among = offered) {
  const order = (tag) => (likely.includes(tag.key) ? likely.indexOf(tag.key) : likely.length);
  const found = among
    .map((tag) => [Math.min(...queries.map((query) => closeness(tag, query))), tag])
    .filter(([rank]) => rank < Infinity)
    .sort(([a, one], [b, other]) => a - b || one.group - other.group || order(one) - order(other))
    .map(([, tag]) => tag);
  if (among !== offered) return found;
  const codes = new Set(found.map((tag) => tag.code));
  return [...found, ...compounds(queries[0], likely).filter((tag) => !codes.has(tag.code))];
}

function compounds(query, likely) {
  const codes = palette.separator ? query.split(palette.separator) : [];
  const last = codes.pop();
  const first = codes.map((code) => offered.find((tag) => tag.searchCode === code));
  if (!first.length || first.includes(undefined)) return [];
  return matches([last], likely)
    .filter((tag) => !tag.code.includes(palette.separator))
    .map((tag) => tagFor([...first, tag].map((part) => part.key).join("+")));
}

/** For a query that matches nothing: the codes that have most of its letters in order. */
export function nearMatches(query) {
  const shared = (code) => {
    let from = 0;
    return [...query].filter((letter) => {
      const at = code.indexOf(letter, from);
      if (at >= 0) from = at + 1;
      return at >= 0;
    }).length;
  };
  return offered
    .map((tag) => [shared(tag.searchCode) - tag.code.length / 100, tag])
    .filter(([score]) => score > 0)
    .sort(([a], [b]) => b - a)
    .slice(0, NEAR_MATCHES)
    .map(([, tag]) => tag);
}
