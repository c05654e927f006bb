// Edits that the server could not apply. Each stays on every page until the person settles it.
import { element, fill, isolated } from "../dom.js";
import { outboxFor } from "./outbox.js";
import { Store } from "./store.js";

const store = new Store("problems");
const tray = document.getElementById("problems");

function describe({ mine, theirs, refused }) {
  const values = {
    word: isolated(mine.form),
    mine: isolated(mine.code || gettext("no tag")),
    theirs: isolated(theirs?.code || gettext("no tag")),
    person: isolated(theirs?.by || gettext("An import")),
    reason: refused,
  };
  if (mine.text) return fill(gettext("%(word)s: the text was not changed. %(reason)s"), values);
  if (refused) return fill(gettext("%(word)s: %(mine)s was not saved. %(reason)s"), values);
  const message = theirs
    ? gettext("%(word)s: %(person)s has meanwhile chosen %(theirs)s, and you chose %(mine)s.")
    : gettext("%(word)s: you chose %(mine)s, but the word was re-cut or withdrawn meanwhile.");
  return fill(message, values);
}

function insist({ url, mine, theirs, edit }) {
  const again = edit ?? {
    token: mine.token,
    tag: mine.tag || null,
    defer: mine.state === "deferred",
  };
  outboxFor(url).add(
    { edits: [{ ...again, ...(theirs && { version: theirs.version, after: [] }) }] },
    [mine],
  );
}

function show(problem) {
  document.getElementById(problem.id)?.remove();
  const word = document.getElementById(`w${problem.mine.token}`);
  word?.classList.add("in-conflict");
  const notice = element("div", { id: problem.id, className: "notice error step" });
  const choice = (label, act) => {
    const onclick = () => {
      act?.(problem);
      store.remove(problem.id);
      notice.remove();
      word?.classList.remove("in-conflict");
      document.getElementById("grid")?.focus({ preventScroll: true });
    };
    return element("button", { type: "button", onclick }, label);
  };
  const context = element("bdi", { className: "context" }, problem.mine.context);
  notice.append(element("div", {}, element("div", {}, describe(problem)), context));
  if (problem.theirs)
    notice.append(choice(gettext("Keep theirs")), choice(gettext("Use mine"), insist));
  else notice.append(choice(gettext("Dismiss")));
  if (problem.refused && problem.edit) notice.append(choice(gettext("Try again"), insist));
  tray.append(notice);
}

document.addEventListener("outbox:answered", ({ detail }) => {
  for (const { url, write, words, result } of detail.entries) {
    const { refused, conflicts = [], lost = [] } = result;
    for (const mine of words) {
      const conflict = conflicts.includes(mine.token);
      if (!refused && !conflict && !lost.includes(mine.token)) continue;
      const id = `problem-${mine.token}`;
      // That a refused change cannot be undone matters less than why it was refused.
      if (write.undoes && document.getElementById(id)) continue;
      const problem = {
        id,
        url,
        mine,
        refused,
        edit: write.edits?.find((edit) => edit.token === mine.token),
        theirs: conflict ? detail.words.find((word) => word.token === mine.token) : undefined,
      };
      store.put(problem.id, problem);
      show(problem);
    }
  }
});

store.all().forEach(show);
