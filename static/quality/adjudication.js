// The cursor goes from one dispute to the next, and the lists show what has been decided.
import { cursor, moveTo } from "../grid/cursor.js";
import { takeSuggestion } from "../grid/editing.js";
import { grid, isUndecided, lookOf, wordFor, wordsIn } from "../grid/words.js";

const waiting = document.getElementById("waiting");
const lists = [...grid.querySelectorAll(".sides")];

const hasRuling = (word) => ["accepted", "corrected"].includes(word.dataset.state);

function show() {
  for (const sides of lists) {
    // A word that has been split or joined is gone.
    const word = wordFor(sides.dataset.token);
    sides.parentElement.hidden = !word;
    if (!word) continue;
    sides.parentElement.classList.toggle("current", word === cursor.word);
    const answer = sides.querySelector(".answer");
    answer.hidden = !hasRuling(word);
    answer.lastElementChild.textContent = lookOf(word).code;
  }
  const settled = [...grid.querySelectorAll(".sentence")].filter(
    (sentence) => sentence.matches(".unusable") || wordsIn(sentence).every(hasRuling),
  );
  waiting.textContent = (waiting.dataset.count - settled.length).toLocaleString("en");
}

grid.addEventListener("onward", (event) => {
  if (event.detail !== "word") return;
  event.preventDefault();
  const words = wordsIn(grid).filter((word) => !word.closest(".unusable"));
  const after = words.slice(words.indexOf(cursor.word) + 1);
  moveTo(after.find(isUndecided) ?? words.find(isUndecided));
});

grid.addEventListener("click", ({ target }) => {
  const button = target.closest(".sides button");
  if (!button) return;
  grid.focus({ preventScroll: true });
  moveTo(wordFor(button.closest(".sides").dataset.token), { scroll: false });
  takeSuggestion(button.value - 1);
});

grid.addEventListener("moved", show);
document.addEventListener("outbox:changed", () => requestAnimationFrame(show));
show();
