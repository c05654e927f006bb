// Reading and changing the words on the page. Their state lives in their attributes.
import { tagFor } from "./tags.js";

export const grid = document.getElementById("grid");

export const wordFor = (token) => document.getElementById(`w${token}`);
export const tokenOf = (word) => Number(word.id.slice(1));
export const formOf = (word) => word.firstElementChild.textContent;
export const sentenceOf = (word) => word.closest(".sentence");
export const wordsIn = (part) => [...part.querySelectorAll(".word")];
export const isProvisional = (word) => tokenOf(word) < 0;
export const isBlank = (word) => word.dataset.state === "blank";
export const isUndecided = (word) => isBlank(word) || word.dataset.state === "suggested";
/** In a doubt-first round: context, which nobody is asked to check. */
export const isMachines = (word) => word.dataset.state === "machine";
export const needsLook = (word) =>
  isBlank(word) || (isUndecided(word) && word.matches(".doubtful"));
export const unfinishedSentences = () => [
  ...grid.querySelectorAll(".sentence:not(.finished, .withheld)"),
];

/** The word's suggestions, best first. */
export function rankedOf(word) {
  return word.dataset.ranked
    .split(" ")
    .filter(Boolean)
    .map((pair) => pair.split(":"))
    .map(([key, percent]) => ({ key, percent }));
}

/** How a word looks, in the fields that the server also sends. */
export function lookOf(word) {
  const { state, tag } = word.dataset;
  return { token: tokenOf(word), state, tag, code: word.lastElementChild.textContent };
}

export function paint({ token, state, tag, code }) {
  const word = wordFor(token);
  if (!word) return;
  Object.assign(word.dataset, { state, tag });
  word.lastElementChild.textContent = code;
  const sentence = sentenceOf(word);
  const finished = sentence.matches(".unusable") || !wordsIn(sentence).some(isUndecided);
  sentence.classList.toggle("finished", finished);
  grid.dispatchEvent(new CustomEvent("painted", { detail: word }));
}

/** The look of a word with no decision: the suggestion that it came to the screen with. */
export function undecidedLook(word) {
  // Neither side of a dispute is a suggestion, which Enter would accept.
  const tag = (!word.matches(".disputed") && rankedOf(word)[0]?.key) || "";
  const state = tag ? "suggested" : "blank";
  return { token: tokenOf(word), state, tag, code: tagFor(tag)?.code ?? "" };
}

export function showSuggestions(word, fresh) {
  word.dataset.ranked = fresh.ranked;
  for (const mark of ["doubtful", "unseen"])
    word.classList.toggle(mark, fresh.marks.includes(mark));
  paint(fresh);
}

/** Where the server tells about a word. */
export const addressOf = (word) => grid.dataset.words.replace(/0\/$/, `${tokenOf(word)}/`);
