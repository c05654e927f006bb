// The one list from which any word's tag is picked.
import { element } from "../dom.js";
import { cursor } from "./cursor.js";
import { tagWord } from "./editing.js";
import { hint, showGuideline, tagLabel } from "./panel.js";
import { keyOf, matches, nearMatches, offered, renewTags, stepsBelow, tagFor } from "./tags.js";
import { grid, rankedOf, wordsIn } from "./words.js";

const RENEW_AFTER_MS = 15_000;
const input = document.getElementById("picker-query");
const list = document.getElementById("picker-list");
/** While ticked, a picked tag is added to the word's, as one more part of a compound. */
const joiner = document.getElementById("joiner");
let listed = [];
let selected = -1;
/** What the keys wrote on a layout that is not Latin, for finding names in that script. */
let asTyped = "";
/** The tags and branches that the person has gone down through. */
let path = [];
let overview = treeOfTags();
let renewedAt = Date.now();

/** Inflections are many, so they are reached by going down or by typing. */
function treeOfTags() {
  return offered.filter((tag) => !tag.factors.length || !tag.parent);
}

/** The key's own character on a Latin layout, and elsewhere the one at its place on a US board. */
export function latinKey({ key, code, shiftKey }) {
  if (/^[ -~]$/.test(key) && !(code.startsWith("Key") && /[^a-z]/i.test(key))) return key;
  const place = code.match(/^(?:Key|Digit)(.)$/)?.[1];
  return place ?? { Minus: shiftKey ? "_" : "-", Period: ".", Space: " " }[code];
}

/** A letter or a vowel sign of another script. Some lie where a US board has punctuation. */
export const isScriptKey = ({ key }) => /^[^ -~]+$/.test(key);

export function openPicker(event) {
  input.focus();
  if (event.code !== "Space") return type(event);
  let tag = tagFor(cursor.word.dataset.tag);
  while (tag && !listed.includes(tag)) tag = tag.parent && tagFor(tag.parent);
  select(Math.max(0, listed.indexOf(tag)));
}

function type(event) {
  input.setRangeText(latinKey(event) ?? event.key, input.selectionStart, input.selectionEnd, "end");
  asTyped += event.key;
  search();
}

function search() {
  const queries = [input.value, asTyped].map((query) => query.trim().toLowerCase());
  const steps = path.length ? stepsBelow(path.at(-1)) : undefined;
  hint("");
  if (!queries[0]) {
    // The tag that the person is under comes first, for stopping there.
    return steps ? show([path.findLast((tag) => tag.key), ...steps], 1) : show(overview, -1);
  }
  const likely = rankedOf(cursor.word).map(({ key }) => key);
  const found = matches(queries.filter(Boolean), likely, steps);
  if (found.length) return show(found, 0);
  hint(gettext("No tag matches. The nearest are listed."));
  show(steps ?? nearMatches(queries[0]), -1);
}

function show(tags, first) {
  if (tags !== listed) {
    list.replaceChildren(...tags.map((tag, at) => optionFor(tag, at, tags === overview)));
    listed = tags;
  }
  select(first);
}

function optionFor(tag, at, indented) {
  const className = tag.group ? "group" : "";
  const option = element("div", { id: `option-${at}`, className }, ...tagLabel(tag));
  const isAbove = path.includes(tag);
  option.setAttribute("role", "option");
  if (isAbove) {
    const values = path.slice(path.indexOf(tag) + 1).map((branch) => ` › ${branch.code}`);
    option.lastElementChild.append(...values);
  }
  if (tag.key) option.dataset.key = tag.key;
  option.style.setProperty("--depth", indented ? tag.depth : Number(path.length > 0 && !isAbove));
  if (tag.colour) option.style.borderInlineEnd = `3px solid ${tag.colour}`;
  if (tag.group) {
    const title = isAbove ? gettext("Back up") : gettext("Go down");
    const arrow = element("kbd", { title }, isAbove ? "←" : "→");
    option.append(arrow);
    // A group opens. Once it is open, it can be picked like any tag.
    (isAbove ? arrow : option).addEventListener("click", (event) => {
      // The panel takes any other click on a tag as picking it.
      event.stopPropagation();
      if (input.disabled || !cursor.word) return;
      // A finger would only get a keyboard over the list.
      if (event.pointerType !== "touch") input.focus();
      goTo(isAbove ? path.slice(0, -1) : [...path, tag]);
    });
  }
  return option;
}

function goTo(steps) {
  const left = path[steps.length];
  path = steps;
  input.value = asTyped = "";
  search();
  list.scrollTop = 0;
  if (left) select(listed.findIndex((tag) => tag.code === left.code));
}

function select(at) {
  list.children[selected]?.removeAttribute("aria-selected");
  input.removeAttribute("aria-activedescendant");
  selected = at;
  const option = list.children[at];
  if (!option) return;
  option.setAttribute("aria-selected", "true");
  option.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", option.id);
  showGuideline(listed[at]);
}

function reset() {
  input.value = asTyped = "";
  path = [];
  show(overview, -1);
}

export function pick(key) {
  const whole = joiner?.checked && cursor.word.dataset.tag;
  if (joiner) joiner.checked = false;
  reset();
  grid.focus({ preventScroll: true });
  tagWord(whole ? keyOf([whole, key]) : key);
}

input.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const tag = listed[selected];
  const atEnd = input.selectionStart === input.value.length;
  if (step) {
    select(Math.min(Math.max(selected + step, 0), listed.length - 1));
  } else if (event.key === "ArrowRight" && atEnd && tag?.group && !path.includes(tag)) {
    goTo([...path, tag]);
  } else if (["ArrowLeft", "Backspace"].includes(event.key) && path.length && !input.value) {
    goTo(path.slice(0, -1));
  } else if (event.key === "Enter") {
    if (tag?.key) pick(tag.key);
    else if (tag) goTo([...path, tag]);
  } else if (event.key === "Escape" || (event.key === "Backspace" && !input.value)) {
    reset();
    hint("");
    grid.focus({ preventScroll: true });
  } else if (event.key === "Backspace" && asTyped && atEnd) {
    [input.value, asTyped] = [input.value, asTyped].map((text) => text.slice(0, -1));
    search();
  } else if (latinKey(event) || isScriptKey(event)) {
    type(event);
  } else {
    return;
  }
  event.preventDefault();
});
input.addEventListener("input", () => {
  asTyped = "";
  search();
});

/** The list stays as it is under someone who is choosing from it. */
async function followTagSet() {
  renewedAt = Date.now();
  if (!(await renewTags())) return;
  overview = treeOfTags();
  if (document.activeElement !== input) reset();
  for (const word of wordsIn(grid)) {
    const tag = tagFor(word.dataset.tag);
    if (tag) word.lastElementChild.textContent = tag.code;
  }
}

addEventListener("focus", followTagSet);
document.addEventListener("outbox:answered", () => {
  if (Date.now() - renewedAt > RENEW_AFTER_MS) followTagSet();
});
// A re-cut word can take the cursor while its tag is being typed.
grid.addEventListener("moved", () => document.activeElement === input || reset());
reset();
