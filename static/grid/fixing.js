// Fixing the text in place: cutting words and sentences, and mending a form.
import { element, getJson, onAnswer, stepWith } from "../dom.js";
import { cursor } from "./cursor.js";
import { hint } from "./panel.js";
import { addressOf, formOf, grid, isProvisional, sentenceOf, wordsIn } from "./words.js";
import { writeRecut } from "./writes.js";

const [menu, split, mend, letters, newForm] = ["fix", "split", "mend", "letters", "mend-form"].map(
  (id) => document.getElementById(id),
);

/** The word that the open dialog is about. The cursor may move while it is open. */
let subject;

export function chooseFix() {
  subject = cursor.word;
  menu.showModal();
}

export function fix(word, request) {
  const sentence = sentenceOf(word);
  if (!grid.dataset.words) return hint(gettext("The text cannot be changed here."));
  if (request.do === "merge" && !word.nextElementSibling && !sentence.matches(".line"))
    return hint(gettext("This is the last word of its sentence. Join the sentences first."));
  if (request.do === "break" && wordsIn(sentence)[0] === word && !sentence.matches(".line"))
    return hint(gettext("This word starts its sentence already."));
  const warning = gettext(
    "This sentence came with a dependency tree. Once it is changed, it is exported without its heads.",
  );
  const harmless = request.do.endsWith("usable") || !sentence.matches(".parsed");
  if (harmless || confirm(warning)) writeRecut(word, request);
}

export async function chooseCuts(word) {
  if (!grid.dataset.words) return;
  if (isProvisional(word)) return hint(gettext("The last fix is still on its way."));
  subject = word;
  // Open at once, so that keys meant for it never reach the grid.
  letters.replaceChildren("…");
  split.showModal();
  letters.focus();
  const clusters = (await getJson(`${addressOf(word)}letters/`))?.letters;
  if (!(clusters?.length > 1)) {
    split.close();
    return hint(clusters ? gettext("This word is a single letter.") : gettext("No connection."));
  }
  let offset = 0;
  const parts = clusters.flatMap((cluster) => {
    offset += [...cluster].length;
    const cut = element("input", { type: "checkbox", value: offset, ariaLabel: `${cluster} |` });
    return [element("span", {}, cluster), cut];
  });
  letters.dir = getComputedStyle(word.firstElementChild).direction;
  letters.replaceChildren(...parts.slice(0, -1));
  parts[1].focus();
}

menu.addEventListener("keydown", (event) => {
  const button = menu.querySelector(`[data-code="${event.code}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

onAnswer(menu, (choice) => {
  if (choice === "split") return chooseCuts(subject);
  if (choice !== "mend") {
    const usable = choice === "unusable" && sentenceOf(subject).matches(".unusable");
    return fix(subject, { do: usable ? "usable" : choice });
  }
  newForm.value = formOf(subject);
  mend.showModal();
});

onAnswer(mend, () => {
  if (newForm.value !== formOf(subject)) fix(subject, { do: "mend", new_form: newForm.value });
});

let focusedCut;
letters.addEventListener("focusin", ({ target }) => {
  focusedCut = target.closest("input");
});
stepWith(letters, () => {
  const rightwards = letters.dir === "rtl" ? -1 : 1;
  return { ArrowRight: rightwards, ArrowLeft: -rightwards };
});
onAnswer(split, () => {
  const marked = [...letters.querySelectorAll(":checked")];
  if (!marked.length && !focusedCut) return;
  const cuts = (marked.length ? marked : [focusedCut]).map(({ value }) => Number(value));
  fix(subject, { do: "split", cuts });
});
