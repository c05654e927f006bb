// Between the page and the outbox: a change shows at once, and is put right by the server's answer.
import { outboxFor } from "../saving/outbox.js";
import { rename } from "../saving/renaming.js";
import { foreseen, redraw, showFix } from "./cutting.js";
import {
  formOf,
  grid,
  lookOf,
  paint,
  rankedOf,
  sentenceOf,
  tokenOf,
  undecidedLook,
  wordFor,
  wordsIn,
} from "./words.js";

/** Undefined on a page that is read only. */
export const outbox = grid.dataset.save && outboxFor(grid.dataset.save);

/** By token: the ids of this person's writes since the version that the word carries. */
const writesSince = new Map();
const done = [];
const undone = [];
const changedText = [];

const isFix = ({ words }) => words[0]?.text;

export const hasUnsaved = (token) => writesSince.has(token);

/** Each change is a word, its new `look`, and perhaps a `comment`. */
export function write(changes) {
  record(
    changes.map(({ word, look, comment }) => ({
      edit: {
        token: look.token,
        tag: (look.state !== "suggested" && look.tag) || null,
        defer: look.state === "deferred",
        comment,
        shown: rankedOf(word)[0]?.key,
        version: Number(word.dataset.version),
        layer: layerOf(word),
      },
      before: (comment || differs(word, look)) && described(word, lookOf(word)),
      after: described(word, look),
    })),
  );
}

/** As one write, and one step of undo. A change with no `before` alters nothing on the page. */
export function record(changes, options = {}) {
  const edits = changes.map(({ edit }) => ({ ...edit, after: writesSince.get(edit.token) ?? [] }));
  const looks = changes.map(({ after }) => after);
  const { id } = outbox.add({ edits, ...options }, looks).write;
  const altered = changes.filter(({ before }) => before);
  if (!altered.length) return;
  remember({
    id,
    before: altered.map(({ before }) => before),
    after: altered.map(({ after }) => after),
  });
}

export function writeRecut(word, recut) {
  const text = { ...described(word, lookOf(word)), text: true };
  const request = { ...recut, token: tokenOf(word), form: formOf(word) };
  const effect = { ...foreseen(word, recut), sentence: sentenceOf(word).dataset.sentence };
  const { id } = outbox.add({ recut: request }, [text], effect).write;
  remember({ id, before: [{ ...text, ...effect.makes?.[0] }], after: [{ ...text }] });
}

function remember(step) {
  done.push(step);
  undone.length = 0;
}

function layerOf(word) {
  const { layer } = sentenceOf(word).dataset;
  return layer ? Number(layer) : undefined;
}

export const undo = () => reverse(done, undone);
export const redo = () => reverse(undone, done);

/** Returns the first word that it changed, if that is on the page. */
function reverse(from, to) {
  const step = from.pop();
  if (!step) return;
  const { id } = outbox.add({ undoes: step.id }, step.before).write;
  to.push({ id, before: step.after, after: step.before });
  return wordFor(step.before[0].token);
}

function differs(word, look) {
  return word.dataset.tag !== look.tag || word.dataset.state !== look.state;
}

/** With enough of the text to make sense of on another page, should it meet a conflict. */
function described(word, look) {
  const words = wordsIn(sentenceOf(word));
  const at = words.indexOf(word);
  const context = words
    .slice(Math.max(0, at - 3), at + 4)
    .map(formOf)
    .join(" ");
  return { ...look, form: formOf(word), context };
}

function showEntry(entry) {
  if (entry.url !== outbox.url) return;
  if (isFix(entry)) return showFix(entry);
  for (const look of entry.words) {
    writesSince.set(look.token, [...(writesSince.get(look.token) ?? []), entry.write.id]);
    paint(look);
  }
}

function takeNames(names) {
  rename([done, undone], names);
  for (const [provisional, { token }] of names) {
    wordFor(provisional)?.setAttribute("id", `w${token}`);
    if (writesSince.has(provisional)) writesSince.set(token, writesSince.get(provisional));
  }
}

function showAnswer({ entries, words, sentences, names }) {
  if (entries[0].url !== outbox.url) return;
  if (names.size) takeNames(names);
  if (entries.some(isFix)) changedText.push(sentences);
  // While a later fix waits, the page is ahead of the server.
  if (changedText.length && !outbox.entries.some(isFix)) redraw(changedText.splice(0));
  const waiting = new Set(outbox.entries.flatMap((entry) => entry.words.map((look) => look.token)));
  for (const saved of words.filter(({ token }) => !waiting.has(token))) {
    writesSince.delete(saved.token);
    const word = wordFor(saved.token);
    if (!word) continue;
    word.dataset.version = saved.version;
    paint(["suggested", "blank"].includes(saved.state) ? undecidedLook(word) : saved);
  }
  for (const { write } of entries.filter(({ result }) => result.refused)) {
    for (const steps of [done, undone]) {
      const at = steps.findIndex(({ id }) => id === write.id);
      if (at >= 0) steps.splice(at, 1);
    }
  }
}

if (outbox) {
  outbox.entries.forEach(showEntry);
  // A portion that arrives may hold words that a waiting bulk edit has changed.
  grid.addEventListener("htmx:load", () => {
    for (const look of outbox.entries.flatMap(({ words }) => words)) if (!look.text) paint(look);
  });
  document.addEventListener("outbox:added", ({ detail }) => showEntry(detail));
  document.addEventListener("outbox:answered", ({ detail }) => showAnswer(detail));
}
