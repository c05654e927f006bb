// Newer suggestions, as the tagger learns. None replaces one that is on the screen.
import { getJson } from "../dom.js";
import { cursor } from "./cursor.js";
import {
  grid,
  isBlank,
  isUndecided,
  sentenceOf,
  showSuggestions,
  tokenOf,
  unfinishedSentences,
  wordFor,
  wordsIn,
} from "./words.js";
import { hasUnsaved } from "./writes.js";

const SENTENCES_AT_ONCE = 20;
const WAIT_MS = 600;
const SLOWING = 1.15;
const MOST_TRIES = 20;

/** By token: suggestions for blank words on the screen, kept until the person comes to them. */
const held = new Map();
let wanted = false;
let refreshing = false;

const isBelowScreen = (sentence) =>
  sentence.getBoundingClientRect().top > grid.getBoundingClientRect().bottom;

async function refreshSoon() {
  wanted = true;
  if (refreshing || !grid.dataset.suggestions) return;
  refreshing = true;
  while (wanted) {
    let awaited;
    wanted = false;
    for (let tries = 0; tries < MOST_TRIES && (awaited || !tries); tries++) {
      await new Promise((resolve) => setTimeout(resolve, WAIT_MS * SLOWING ** tries));
      awaited = await refresh(awaited);
    }
  }
  refreshing = false;
}

/** Returns the run of the tagger that must end first, if there is one. */
async function refresh(awaited) {
  const sentences = unfinishedSentences()
    .filter((sentence) => isBelowScreen(sentence) || wordsIn(sentence).some(isBlank))
    .slice(0, SENTENCES_AT_ONCE);
  if (!sentences.length) return;
  const query = new URLSearchParams(sentences.map(({ dataset }) => ["sentence", dataset.sentence]));
  if (awaited) query.set("awaited", awaited);
  const answer = await getJson(`${grid.dataset.suggestions}?${query}`);
  if (!answer) return;
  const unseen = new Set(sentences.filter(isBelowScreen));
  for (const fresh of answer.words) {
    const word = wordFor(fresh.token);
    if (!word || fresh.state !== "suggested") continue;
    // Whoever has just cut a word is waiting for its suggestions.
    const awaited = isBlank(word) && word.matches(".just-cut");
    if (awaited || unseen.has(sentenceOf(word))) apply(word, fresh);
    else if (isBlank(word)) held.set(fresh.token, fresh);
  }
  return answer.awaited;
}

function apply(word, fresh) {
  held.delete(fresh.token);
  if (isUndecided(word) && !hasUnsaved(fresh.token)) showSuggestions(word, fresh);
}

grid.addEventListener("moved", () => {
  for (const word of wordsIn(sentenceOf(cursor.word))) {
    if (held.has(tokenOf(word))) apply(word, held.get(tokenOf(word)));
  }
});
document.addEventListener("outbox:answered", () => refreshSoon());
grid.addEventListener("htmx:load", () => refreshSoon());
refreshSoon();
