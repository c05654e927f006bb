// Keys, buttons and taps, and the command that each stands for.
import { previewAlike } from "./alike.js";
import { cursor, moveAcross, moveLine, moveTo, moveToDoubt, moveToEnd } from "./cursor.js";
import { askToDefer, clearWord, confirmSentence, takeSuggestion } from "./editing.js";
import { chooseCuts, chooseFix, fix } from "./fixing.js";
import { hint } from "./panel.js";
import { isScriptKey, latinKey, openPicker, pick } from "./picker.js";
import { grid, sentenceOf, wordsIn } from "./words.js";
import { outbox, redo, undo } from "./writes.js";
import { zoom } from "./zoom.js";

const READING_MS = 300;
const panel = document.getElementById("panel");

/** A key that is held down, or pressed while waiting, must not confirm what nobody has read. */
const isHasty = (event) => event.repeat || event.timeStamp - cursor.arrivedAt < READING_MS;

const always = {
  help: () => document.getElementById("help").showModal(),
  larger: () => zoom(1),
  smaller: () => zoom(-1),
  leave: () => panel.querySelector("button").focus(),
};
const moving = {
  left: () => moveAcross(-1),
  right: () => moveAcross(1),
  up: () => moveLine(-1),
  down: () => moveLine(1),
  first: () => moveToEnd(0),
  last: () => moveToEnd(-1),
  doubt: (event) => moveToDoubt(event.shiftKey ? -1 : 1),
};
const editing = {
  confirm: (event) => isHasty(event) || confirmSentence(),
  suggestion: (event) => event.repeat || takeSuggestion(Number(event.code.at(-1)) - 1),
  picker: openPicker,
  defer: askToDefer,
  clear: clearWord,
  alike: previewAlike,
  split: () => chooseCuts(cursor.word),
  merge: () => fix(cursor.word, { do: "merge" }),
  fix: chooseFix,
  undo: () => moveTo(undo()),
  redo: () => moveTo(redo()),
};

const BY_NAME = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "first",
  End: "last",
  Tab: "doubt",
  Enter: "confirm",
  Delete: "clear",
  Backspace: "clear",
  Escape: "leave",
  F1: "help",
  "?": "help",
  "/": "defer",
  "=": "alike",
  "[": "split",
  "]": "merge",
  "\\": "fix",
  "+": "larger",
  "-": "smaller",
};
const BY_PLACE = {
  Slash: "defer",
  Equal: "alike",
  Minus: "smaller",
  Space: "picker",
  BracketLeft: "split",
  BracketRight: "merge",
  Backslash: "fix",
};
const BY_PLACE_WITH_SHIFT = { Slash: "help", Equal: "larger" };

function commandFor(event) {
  if (event.isComposing || event.keyCode === 229 || event.altKey) return;
  const letter = latinKey(event)?.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    return { z: event.shiftKey ? "redo" : "undo", y: "redo" }[letter];
  }
  if (/^(Digit|Numpad)[1-5]$/.test(event.code) && event.key.length < 3) return "suggestion";
  if (/^[a-z]$/.test(letter)) return "picker";
  if (event.key in BY_NAME) return BY_NAME[event.key];
  const byPlace = (event.shiftKey && BY_PLACE_WITH_SHIFT[event.code]) || BY_PLACE[event.code];
  return byPlace ?? (isScriptKey(event) ? "picker" : undefined);
}

const mayEdit = () => outbox && cursor.word && !sentenceOf(cursor.word).matches(".withheld");

function run(name, event) {
  const command = always[name] || (cursor.word && moving[name]) || (mayEdit() && editing[name]);
  if (!command) return;
  event.preventDefault();
  // Which words it will have is not known, so a tag might have nowhere to go.
  if (editing[name] && !/^(un|re)do$/.test(name) && sentenceOf(cursor.word).matches(".waiting"))
    return hint(gettext("The last fix is still on its way."));
  if (name !== "confirm") cursor.wantsMore = false;
  command(event);
}

document.addEventListener("keydown", (event) => {
  if (event.target === grid || event.target === document.body) run(commandFor(event), event);
});

grid.addEventListener("click", (event) => {
  const sentence = event.target.closest(".sentence");
  if (!sentence) return;
  grid.focus({ preventScroll: true });
  moveTo(event.target.closest(".word"), { scroll: false });
  if (event.target.matches(".confirm")) {
    // A move may fill in blank words, and those would be confirmed unseen.
    const hadBlank = sentence.querySelector("[data-state=blank]");
    moveTo(hadBlank ?? wordsIn(sentence)[0], { scroll: false });
    if (!hadBlank) run("confirm", event);
  }
});

panel.addEventListener("click", (event) => {
  const { key, command } = event.target.closest("[data-key], [data-command]")?.dataset ?? {};
  if (key || command) grid.focus({ preventScroll: true });
  if (key && mayEdit() && !sentenceOf(cursor.word).matches(".waiting")) pick(key);
  run(command, event);
});
