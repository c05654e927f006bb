// A word that a split or a merge makes is shown, and can be tagged, before the server has made it.
// Until then it has a negative id.
import { Store } from "./store.js";

const KEPT_MS = 24 * 60 * 60 * 1000;
// Stored, since another tab may be the one to send what was typed on such a word.
const store = new Store("names");

export const provisionalId = () => -1 - Math.floor(Math.random() * 2 ** 48);

/** From each provisional id of an entry to the word that the server made. */
export function learnNames({ makes = [], result: { made = [] } }) {
  const names = makes.length === made.length ? makes.map(({ token }, at) => [token, made[at]]) : [];
  for (const [id, word] of names) store.put(id, { id, word, at: Date.now() });
  return new Map(names);
}

export const knownNames = () => new Map(store.all().map(({ id, word }) => [id, word]));

for (const { id, at } of store.all()) if (Date.now() - at > KEPT_MS) store.remove(id);

/** Puts the real words in place of the provisional ones, at any depth. */
export function rename(value, names) {
  if (typeof value !== "object" || !value) return;
  const real = names.get(value.token);
  if (real) Object.assign(value, { token: real.token }, "form" in value && { form: real.form });
  for (const inner of Object.values(value)) rename(inner, names);
}
