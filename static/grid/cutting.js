// Showing changes to the text: at once where the page can tell the result, and then as the server made them.
import { provisionalId } from "../saving/renaming.js";
import { cursor, moveTo } from "./cursor.js";
import { formOf, grid, lookOf, paint, sentenceOf, tokenOf, wordFor, wordsIn } from "./words.js";

const GAP = /^[ \u00a0\u200b]+|[ \u00a0\u200b]+$/g;

const sentenceFor = (id) => grid.querySelector(`[data-sentence="${id}"]`);

/** The words that a fix replaces and makes. Empty if only the server can tell. */
export function foreseen(word, request) {
  if (sentenceOf(word).matches(".line")) return {};
  const replacing = (words, forms) => ({
    replaces: words.map((old) => ({ token: tokenOf(old) })),
    makes: forms.map((form) => ({ token: provisionalId(), form })),
  });
  if (request.do === "merge") {
    const pair = [word, word.nextElementSibling];
    return replacing(pair, [pair.map(formOf).join("spaced" in grid.dataset ? " " : "")]);
  }
  if (request.do !== "split") return {};
  const letters = [...formOf(word)];
  const pieces = [0, ...request.cuts].map((start, at) => letters.slice(start, request.cuts[at]));
  return replacing([word], pieces.map((piece) => piece.join("").replace(GAP, "")).filter(Boolean));
}

export function showFix({ words: [{ token }], replaces, makes, sentence }) {
  const olds = replaces?.map((old) => wordFor(old.token));
  if (!olds?.every(Boolean)) {
    // After a reload the word may be gone already, and only the answer is missing.
    const place = wordFor(token)?.closest(".sentence") ?? sentenceFor(sentence);
    return place?.classList.add("waiting");
  }
  const words = makes.map((made) => {
    const word = olds[0].cloneNode(true);
    Object.assign(word, { id: `w${made.token}`, className: "word just-cut" });
    Object.assign(word.dataset, { version: 0, ranked: "" });
    word.firstElementChild.textContent = made.form;
    return word;
  });
  olds[0].before(...words);
  for (const old of olds) old.remove();
  for (const made of makes) paint({ token: made.token, state: "blank", tag: "", code: "" });
  if (olds.includes(cursor.word)) moveTo(words[0], { scroll: false });
}

/**
 * Each change is the sentences that one answer brought.
 * Words that are on the page already stay as the person sees them, edits and all.
 */
export function redraw(changes) {
  for (const sentence of grid.querySelectorAll(".waiting")) sentence.classList.remove("waiting");
  if (!cursor.word) return;
  const [current, before] = [cursor.word, wordsIn(grid)];
  const kept = new Map(before.map((word) => [word.id, word]));
  for (const sentences of changes) replace(sentences, kept);
  const words = wordsIn(grid);
  const near = words[before.indexOf(current)] ?? words.at(-1);
  moveTo(current.isConnected ? current : near, { scroll: false });
}

function replace(sentences, kept) {
  const olds = sentences.map(({ id }) => sentenceFor(id));
  let previous;
  sentences.forEach(({ markup }, at) => {
    const anchor = olds[at] ?? previous;
    if (!anchor || !markup) return;
    anchor.insertAdjacentHTML("afterend", markup);
    previous = anchor.nextElementSibling;
    previous.dataset.layer = anchor.dataset.layer;
    for (const fresh of wordsIn(previous)) {
      const word = kept.get(fresh.id);
      fresh.classList.add("just-cut");
      if (!word) continue;
      word.firstElementChild.textContent = formOf(fresh);
      fresh.replaceWith(word);
      paint(lookOf(word));
    }
  });
  for (const old of olds) old?.remove();
}
