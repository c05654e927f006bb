// Once every word on the page is decided, Enter goes on, but not before all is saved.
import { grid, unfinishedSentences } from "../grid/words.js";
import { outbox } from "../grid/writes.js";

const form = document.getElementById("onward");
let wanted = false;

function leaveIfSaved() {
  if (!wanted || outbox.entries.length) return;
  wanted = false;
  form.submit();
}

function showWhetherDone() {
  const done = !unfinishedSentences().length;
  form.querySelector("[data-when=undecided]").hidden = done;
  form.querySelector("[data-when=done]").hidden = !done;
  form.querySelector("button").classList.toggle("primary", done);
  if (done) form.scrollIntoView({ block: "nearest" });
}

// In the next frame the cursor has moved, which may scroll too.
if (form?.querySelector("[data-when]"))
  document.addEventListener("outbox:changed", () => requestAnimationFrame(showWhetherDone));

if (form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    wanted = true;
    leaveIfSaved();
  });
  document.addEventListener("outbox:changed", leaveIfSaved);
  // A change made while waiting means that the person is not done after all.
  document.addEventListener("outbox:added", () => {
    wanted = false;
  });
  // Heard before the grid hears it, so that the Enter which decides the last words stays here.
  grid.addEventListener("keydown", ({ key, repeat, target }) => {
    if (key === "Enter" && !repeat && target === grid && !unfinishedSentences().length)
      form.requestSubmit();
  });
}
