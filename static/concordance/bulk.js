// Retagging what a search has found: the preview, and the notice that follows it.
import { fill, isolated, onAnswer, stepWith } from "../dom.js";
import { grid, rankedOf } from "../grid/words.js";
import { hasUnsaved, outbox, record, undo } from "../grid/writes.js";

const [retag, dialog, notice] = ["retag", "bulk", "retagged"].map((id) =>
  document.getElementById(id),
);
const boxesIn = (part) => [...part.querySelectorAll(".line input")];
const tickedIn = (part) => boxesIn(part).filter((box) => box.checked);
/** The write that the notice is about. */
let announced;

/** A word that nobody has seen must not become gold. */
const sight = new IntersectionObserver(
  (entries) => {
    for (const { target, intersectionRatio } of entries) {
      if (intersectionRatio < 0.9) continue;
      target.control.checked = true;
      sight.unobserve(target);
    }
    countTicks();
  },
  { threshold: 0.9 },
);

function countTicks() {
  for (const group of dialog.querySelectorAll("section")) {
    const [all, ticked] = [group.querySelector(".tick-all"), tickedIn(group).length];
    all.checked = ticked === boxesIn(group).length;
    all.indeterminate = ticked > 0 && !all.checked;
  }
  const [button, count] = [dialog.querySelector(".primary"), tickedIn(dialog).length];
  const label = ngettext("Retag %(count)s word", "Retag %(count)s words", count);
  button.textContent = fill(label, { count });
  button.disabled = !count;
}

dialog.addEventListener("htmx:afterSwap", () => {
  for (const box of boxesIn(dialog)) {
    // The server has yet to hear what this person decided about it.
    if (hasUnsaved(Number(box.value))) box.checked = false;
    else if (box.closest(".unchecked")) sight.observe(box.parentElement);
  }
  countTicks();
  dialog.showModal();
});
dialog.addEventListener("change", ({ target }) => {
  for (const box of target.matches(".tick-all") ? boxesIn(target.closest("section")) : [target]) {
    box.checked = target.checked;
    sight.unobserve(box.parentElement);
  }
  countTicks();
});
dialog.addEventListener("close", () => {
  sight.disconnect();
  grid.focus({ preventScroll: true });
});
stepWith(dialog, () => ({ ArrowDown: 1, ArrowUp: -1 }));

function goOnFrom(place) {
  retag.elements.place.value = place;
  const button = retag.querySelector("button");
  button.textContent = place ? gettext("Preview the next") : gettext("Preview");
}
retag?.addEventListener("change", () => goOnFrom(""));

/** With the version that the preview showed, so that a later edit is never overwritten. */
function changeOf(box, key, code) {
  const { version, layer, state, tag } = box.dataset;
  const line = box.parentElement;
  const textOf = (selector) => line.querySelector(selector).textContent;
  const [token, form, shown] = [Number(box.value), textOf("mark"), rankedOf(box)[0]?.key];
  const text = { token, form, context: `${textOf(".before")} ${form} ${textOf(".after")}` };
  return {
    edit: { token, tag: key, shown, version: Number(version), layer: Number(layer) },
    before: { ...text, state, tag, code: textOf(".code") },
    after: { ...text, state: shown && shown !== key ? "corrected" : "accepted", tag: key, code },
  };
}

function announce(count) {
  const text = ngettext(
    "%(count)s word is now %(code)s.",
    "%(count)s words are now %(code)s.",
    count,
  );
  notice.hidden = !count;
  notice.firstElementChild.textContent = fill(text, { count, code: isolated(announced.code) });
}

onAnswer(dialog, () => {
  const { key, code, place } = dialog.firstElementChild.dataset;
  const changes = tickedIn(dialog).map((box) => changeOf(box, key, code));
  record(changes, { in_bulk: true });
  announced = { id: outbox.entries.at(-1).write.id, code };
  announce(changes.length);
  goOnFrom(place);
  grid.focus({ preventScroll: true });
});

document.addEventListener("outbox:answered", ({ detail }) => {
  const entry = detail.entries.find(({ write }) => write.id === announced?.id);
  if (!entry) return;
  const { refused, conflicts = [], lost = [] } = entry.result;
  announce(refused ? 0 : entry.words.length - conflicts.length - lost.length);
});

// The grid undoes its last write, so the notice goes as soon as there is a later one.
document.addEventListener("outbox:added", () => {
  announced = undefined;
  if (notice) notice.hidden = true;
});
notice?.querySelector("button").addEventListener("click", () => {
  undo();
  goOnFrom("");
  grid.focus({ preventScroll: true });
});
