// One portion follows another on the same page, fetched shortly before it is needed.
import { cursor, moveToWork } from "./cursor.js";
import { grid, isUndecided, unfinishedSentences, wordsIn } from "./words.js";
import { outbox } from "./writes.js";

const WORDS_AHEAD = 60;
const PORTIONS_KEPT = 3;
let askedTooEarly = false;

const isUnfinished = (section) => section.querySelector(".sentence:not(.finished)");
const wordsLeft = () => unfinishedSentences().flatMap(wordsIn).filter(isUndecided).length;
const heldInputs = () => [...grid.querySelectorAll("[name=portion]")];

/** Only ever after an edit, so that looking at a page deals nothing out. */
function askForMore() {
  const tail = document.getElementById("tail");
  const left = wordsLeft();
  if (!tail || left > WORDS_AHEAD || (left && "whenFinished" in tail.dataset)) return;
  htmx.trigger(tail, "wanted");
}

function dropOldPortions() {
  for (const section of [...grid.querySelectorAll(".portion")].slice(0, -PORTIONS_KEPT)) {
    if (isUnfinished(section) || section.contains(cursor.word)) return;
    const top = cursor.word.getBoundingClientRect().top;
    section.remove();
    grid.scrollTop += cursor.word.getBoundingClientRect().top - top;
  }
}

/** A doubt-first portion can come back to a sentence, and a new round to an unfinished one. */
function dropRepeats(section) {
  const earlier = grid.querySelector(`.portion[data-address="${section.dataset.address}"]`);
  if (earlier !== section) earlier.remove();
  for (const sentence of section.querySelectorAll(".sentence")) {
    const first = grid.querySelector(`[data-sentence="${sentence.dataset.sentence}"]`);
    if (first !== sentence) first.remove();
  }
}

if (outbox && document.getElementById("tail")) {
  const inHand = () => heldInputs().filter((input) => isUnfinished(input.parentElement));
  outbox.extra = () => ({ portions: inHand().map((input) => Number(input.value)) });

  document.addEventListener("outbox:answered", ({ detail }) => {
    const gone = inHand().some((input) => detail.gone.includes(Number(input.value)));
    // While writes wait, the server's idea of what is finished lags behind the page's.
    if (!outbox.entries.length) document.getElementById("gone").hidden = !gone;
    if (!gone && (!outbox.entries.length || wordsLeft())) askForMore();
  });

  grid.addEventListener("htmx:load", ({ target }) => {
    if (!target.matches(".portion")) return;
    dropOldPortions();
    dropRepeats(target);
    const choosing = document.querySelector("dialog[open], #picker-query:focus");
    if (cursor.word.isConnected && (choosing || !cursor.wantsMore)) return;
    moveToWork();
    cursor.arrivedAt = performance.now();
  });

  // So that reloading the page comes back to the portion in hand.
  grid.addEventListener("moved", () => {
    const { address } = cursor.word.closest(".portion").dataset;
    if (address !== location.pathname) history.replaceState(null, "", address);
  });

  // The answer that closes a round can cross with a request for the next portion.
  grid.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (target.id === "tail") askedTooEarly = wordsLeft() > 0 || outbox.entries.length > 0;
  });
  grid.addEventListener("htmx:load", ({ target }) => {
    if (target.id === "tail" && askedTooEarly && !outbox.entries.length) askForMore();
  });
}
