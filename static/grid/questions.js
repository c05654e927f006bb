// The Questions page: replying in words, and seeing at once that a question is answered.
import { element } from "../dom.js";
import { cursor, moveTo } from "./cursor.js";
import { grid, isUndecided, lookOf, wordFor } from "./words.js";
import { write } from "./writes.js";

const threadOf = (word) => grid.querySelector(`.thread[data-word="${word.id}"]`);

grid.addEventListener("submit", (event) => {
  event.preventDefault();
  const thread = event.target.closest(".thread");
  const word = wordFor(thread.dataset.word.slice(1));
  const comment = event.target.elements.reply.value.trim();
  if (!word || !comment) return;
  const deferred = { ...lookOf(word), state: "deferred", tag: "", code: "" };
  write([{ word, look: isUndecided(word) ? deferred : lookOf(word), comment }]);
  event.target.reset();
  moveTo(word);
  grid.focus({ preventScroll: true });
});

document.addEventListener("outbox:added", ({ detail }) => {
  for (const { token, comment } of detail.write.edits ?? []) {
    const word = wordFor(token);
    if (!comment || !word) continue;
    const author = element("span", { className: "help" }, gettext("you, just now"));
    const entry = element("li", {}, author, element("div", {}, element("bdi", {}, comment)));
    threadOf(word)?.querySelector(".history").append(entry);
  }
});

grid.addEventListener("painted", ({ detail: word }) => {
  const answer = threadOf(word)?.querySelector(".answer");
  if (!answer) return;
  answer.hidden = isUndecided(word) || !word.dataset.tag;
  answer.lastElementChild.textContent = lookOf(word).code;
});

// The words round a question are finished, so the cursor goes only to other questions.
grid.addEventListener("onward", (event) => {
  event.preventDefault();
  if (cursor.word.dataset.state !== "deferred") moveTo(grid.querySelector("[data-state=deferred]"));
});
