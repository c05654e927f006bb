// The current word, and the ways to move from it. Fires `moved` on the grid.
import { grid, needsLook, sentenceOf, unfinishedSentences, wordsIn } from "./words.js";

export const cursor = {
  word: undefined,
  /** The person has pressed Enter with nothing left on the page, and has done nothing since. */
  wantsMore: false,
  /** When work that they were waiting for took the cursor. */
  arrivedAt: -Infinity,
};

export function moveTo(word, { scroll = true } = {}) {
  if (!word) return;
  if (cursor.word) {
    cursor.word.classList.remove("current");
    sentenceOf(cursor.word)?.classList.remove("active");
  }
  cursor.word = word;
  cursor.wantsMore = false;
  word.classList.add("current");
  sentenceOf(word).classList.add("active");
  grid.setAttribute("aria-activedescendant", word.id);
  grid.dispatchEvent(new Event("moved"));
  if (scroll) reveal(word);
}

/** Scrolls seldom and far, so that the text stays still while it is read. */
function reveal(word) {
  const view = grid.getBoundingClientRect();
  const sentence = sentenceOf(word).getBoundingClientRect();
  const box = sentence.height < view.height * 0.8 ? sentence : word.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.bottom - view.height * 0.08) {
    grid.scrollTop += box.top - view.top - view.height * 0.1;
  }
}

/** The words after the current one, or before it, nearest first. */
function beyond(step) {
  const words = wordsIn(grid);
  const at = words.indexOf(cursor.word);
  return step > 0 ? words.slice(at + 1) : words.slice(0, at).reverse();
}

/** A step to the right of the screen is a step back in a right-to-left text. */
export function moveAcross(rightwards) {
  moveTo(beyond(sentenceOf(cursor.word).dir === "rtl" ? -rightwards : rightwards)[0]);
}

export function moveLine(step) {
  const middle = (box) => box.left + box.width / 2;
  const from = cursor.word.getBoundingClientRect();
  let best;
  for (const word of beyond(step)) {
    const box = word.getBoundingClientRect();
    if (Math.abs(box.top - from.top) < 4) continue;
    if (best && Math.abs(box.top - best.top) >= 4) break;
    const distance = Math.abs(middle(box) - middle(from));
    if (!best || distance < best.distance) best = { word, distance, top: box.top };
  }
  moveTo(best?.word);
}

export function moveToEnd(at) {
  moveTo(wordsIn(sentenceOf(cursor.word)).at(at));
}

export function moveToDoubt(step) {
  moveTo(beyond(step).find((word) => needsLook(word) && !word.closest(".unusable, .withheld")));
}

/** A page that asks about some words only cancels `onward`, and moves the cursor itself. */
const pageMoves = (after) =>
  !grid.dispatchEvent(new CustomEvent("onward", { detail: after, cancelable: true }));

/** Never into the next sentence, where a habitual Enter would confirm words not yet read. */
export function moveOn() {
  if (pageMoves("word")) return;
  moveTo(cursor.word.nextElementSibling ?? cursor.word);
}

/** To the first unfinished sentence after this one, or failing that the first of all. */
export function moveToWork() {
  if (pageMoves("sentence")) return;
  const unfinished = unfinishedSentences();
  const follows = (sentence) =>
    cursor.word?.compareDocumentPosition(sentence) & Node.DOCUMENT_POSITION_FOLLOWING;
  cursor.wantsMore = !unfinished.length;
  if (cursor.wantsMore) return;
  const words = wordsIn(unfinished.find(follows) ?? unfinished[0]);
  moveTo(words.find(needsLook) ?? words[0]);
}
