// A word that a split or a merge makes is shown, and can be tagged, before the server has made it.
// Until then it has a negative id.

export const provisionalId = () => -1 - Math.floor(Math.random() * 2 ** 48);

/** From each provisional id of an entry to the word that the server made. */
export function namesFrom({ makes = [] }, { made = [] }) {
  const same = makes.length === made.length;
  return new Map(same ? makes.map(({ token }, at) => [token, made[at]]) : []);
}

/** Puts the real words in place of the provisional ones, at any depth. */
export function rename(value, names) {
  if (typeof value !== "object" || !value) return;
  const real = names.get(value.token);
  if (real) Object.assign(value, { token: real.token }, "form" in value && { form: real.form });
  for (const inner of Object.values(value)) rename(inner, names);
}
