// In the review queue's grid, the cursor goes from one waiting word to the next.
import "../grid/main.js";
import { cursor, moveTo } from "../grid/cursor.js";
import { grid, isUndecided, sentenceOf } from "../grid/words.js";

const counter = document.getElementById("words-waiting");
const asked = () => [...grid.querySelectorAll(".word.coarse")];

function moveToWaiting() {
  const waiting = asked().filter(isUndecided);
  const follows = (word) =>
    cursor.word.compareDocumentPosition(word) & Node.DOCUMENT_POSITION_FOLLOWING;
  moveTo(waiting.find(follows) ?? waiting[0]);
}

grid.addEventListener("onward", (event) => {
  event.preventDefault();
  const from = sentenceOf(cursor.word);
  moveToWaiting();
  // An Enter that was meant for the last sentence must not confirm this one.
  if (event.detail === "word" && sentenceOf(cursor.word) !== from)
    cursor.arrivedAt = performance.now();
});

grid.addEventListener("painted", () => {
  const { tag, words } = counter.dataset;
  const refined = asked().filter((word) => !isUndecided(word) && word.dataset.tag !== tag);
  counter.textContent = (words - refined.length).toLocaleString(document.documentElement.lang);
});

moveTo(asked()[0]);
