// The side panel follows the current word.
import { element } from "../dom.js";
import { cursor } from "./cursor.js";
import { tagFor } from "./tags.js";
import { addressOf, formOf, grid, isProvisional, rankedOf } from "./words.js";

const DETAILS_AFTER_MS = 250;
const details = document.getElementById("word-details");
let timer;

export function hint(text) {
  document.getElementById("hint").textContent = text;
}

export function tagLabel(tag) {
  return [
    element("bdi", { className: "code" }, tag.code),
    element("span", { className: "name" }, tag.name),
  ];
}

export function showGuideline(tag) {
  const guideline = document.getElementById("guideline");
  if (!tag) return guideline.replaceChildren();
  const inLanguage = (text) =>
    element("bdi", { className: "context", lang: grid.dataset.language }, text);
  guideline.replaceChildren(
    element(
      "p",
      {},
      ...tagLabel(tag).flatMap((part) => [part, " "]),
      inLanguage(tag.local_name ?? ""),
    ),
    element("p", { dir: "auto" }, tag.guideline ?? ""),
    element("p", {}, inLanguage(tag.examples?.join(" · ") ?? "")),
  );
}

function suggestionButton({ key, percent }, rank) {
  const tag = tagFor(key) ?? { code: "…", name: "" };
  const button = element("button", { type: "button", tabIndex: -1, title: tag.name });
  button.append(element("kbd", {}, rank + 1), ...tagLabel(tag), percent && `${percent}%`);
  button.dataset.key = key;
  return button;
}

function showWord() {
  const { word } = cursor;
  document.getElementById("current-form").textContent = formOf(word);
  const buttons = rankedOf(word).map(suggestionButton);
  const none = element("span", { className: "help" }, gettext("No suggestions for this word."));
  document.getElementById("ranked").replaceChildren(...(buttons.length ? buttons : [none]));
  showGuideline(tagFor(word.dataset.tag));
  clearTimeout(timer);
  if (grid.dataset.words && !isProvisional(word)) timer = setTimeout(loadDetails, DETAILS_AFTER_MS);
}

async function loadDetails() {
  const { word } = cursor;
  // Offline, the panel just lacks them.
  const markup = await fetch(addressOf(word), { redirect: "error" })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (word === cursor.word) details.innerHTML = markup;
}

grid.addEventListener("moved", () => {
  hint("");
  details.replaceChildren();
  showWord();
});
grid.addEventListener("painted", ({ detail }) => detail === cursor.word && showWord());
