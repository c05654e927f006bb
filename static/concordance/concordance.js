// What a page of search results adds to the grid: lines that keep coming.
import { cursor, moveTo } from "../grid/cursor.js";
import { hint } from "../grid/panel.js";
import { grid, tokenOf, wordFor, wordsIn } from "../grid/words.js";

if (!cursor.word) document.getElementById("search").elements.form.focus();

/** A word that was retagged can be found again, and a re-cut sentence is shown whole. */
function dropRepeats() {
  const token = cursor.word && tokenOf(cursor.word);
  const whole = [...grid.querySelectorAll(".sentence:not(.line)")];
  const sentences = new Set(whole.map(({ dataset }) => dataset.sentence));
  for (const line of grid.querySelectorAll(".line")) {
    const [word] = wordsIn(line);
    if (!word || sentences.has(line.dataset.sentence) || wordFor(tokenOf(word)) !== word)
      line.remove();
  }
  if (!cursor.word?.isConnected) moveTo(wordFor(token) ?? wordsIn(grid)[0], { scroll: false });
}
grid.addEventListener("htmx:load", ({ target }) => {
  if (target.matches(".onward, .nothing")) dropRepeats();
});
document.addEventListener("outbox:answered", dropRepeats);

grid.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.matches("form, details") && !detail.successful)
    hint(gettext("That did not arrive. Check the connection, or reload the page."));
});
