// Writes wait here, in order, until the server has answered for them. Sending one twice is harmless.
//
// Events on the document: `outbox:changed`; `outbox:added` with an entry; and `outbox:answered`
// with the entries, each with its `result`, the server's view of their words, and the `names` of new words.
import { csrfToken } from "../dom.js";
import { knownNames, learnNames, rename } from "./renaming.js";
import { Store } from "./store.js";

const WRITES_AT_ONCE = 20;
const TIMEOUT_MS = 20_000;
const LONGEST_WAIT_MS = 4000;
const ADOPT_AFTER_MS = 3000;

const store = new Store("outbox");
export const outboxes = new Map();

class Outbox {
  /** "", or why the last try failed: "offline", "signed out" or "refused". */
  trouble = "";
  /** More to say in each request. */
  extra = () => ({});
  #sending = false;
  #wait = 0;

  constructor(url) {
    this.url = url;
    this.entries = this.#stored();
  }

  #stored() {
    const own = store.all().filter((entry) => entry.url === this.url);
    return own.sort((one, other) => one.made - other.made);
  }

  /** Take over what another tab has left unsent. It may have been closed. */
  adopt() {
    const known = new Set(this.entries.map(({ write }) => write.id));
    for (const entry of this.#stored()) {
      if (known.has(entry.write.id) || Date.now() - entry.made < ADOPT_AFTER_MS) continue;
      this.entries.push(entry);
      announce("added", entry);
    }
  }

  /** `words` is how the write leaves each word, for showing it again after a reload. */
  add(write, words, more = {}) {
    const made = Math.max(Date.now(), (this.entries.at(-1)?.made ?? 0) + 1);
    const entry = { url: this.url, made, write: { id: newId(), ...write }, words, ...more };
    store.put(entry.write.id, entry);
    this.entries.push(entry);
    announce("added", entry);
    announce("changed");
    this.send();
    return entry;
  }

  async send() {
    if (this.#sending || !this.entries.length) return;
    this.#sending = true;
    // What follows a split or a merge may be about its words, so it waits for their ids.
    const through = this.entries.findIndex(({ makes }) => makes) + 1 || Infinity;
    const sent = this.entries.slice(0, Math.min(through, WRITES_AT_ONCE));
    const known = knownNames();
    // The entry that makes a word keeps its provisional id, for the page to find it by.
    for (const { write, words } of sent) rename([write, words], known);
    const answer = await this.#post(sent);
    this.#sending = false;
    if (answer) {
      this.#wait = 0;
      this.entries.splice(0, sent.length);
      const entries = sent.map((entry, at) => ({ ...entry, result: answer.results[at] }));
      const names = learnNames(entries.at(-1));
      for (const entry of names.size ? this.entries : []) {
        rename(entry, names);
        store.put(entry.write.id, entry);
      }
      announce("answered", { ...answer, entries, names });
      for (const entry of sent) store.remove(entry.write.id);
      this.send();
    } else {
      this.#wait = Math.min(LONGEST_WAIT_MS, this.#wait * 2 + 250);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.send(), this.#wait);
    }
    announce("changed");
  }

  async #post(entries) {
    const writes = entries.map(({ write, made }) => ({
      ...write,
      waited: Math.max(0, Math.floor((Date.now() - made) / 1000)),
    }));
    try {
      const response = await fetch(this.url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
        body: JSON.stringify({ user: Number(document.body.dataset.user), writes, ...this.extra() }),
        redirect: "error",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const answer = response.ok && (await response.json());
      // A hotel's or a proxy's page can come with any status, so only our own answer counts.
      if (answer && writes.every((write, at) => answer.results[at].id === write.id)) {
        this.trouble = "";
        return answer;
      }
      this.trouble = { 401: "signed out", 403: "refused", 404: "refused" }[response.status];
    } catch {
      this.trouble = undefined;
    }
    this.trouble ??= "offline";
  }
}

export function outboxFor(url) {
  if (!outboxes.has(url)) outboxes.set(url, new Outbox(url));
  return outboxes.get(url);
}

/** Send whatever an earlier page, or another tab, left behind. */
function resume() {
  for (const url of new Set(store.all().map(({ url }) => url))) {
    outboxFor(url).adopt();
    outboxFor(url).send();
    announce("changed");
  }
}

function announce(name, detail) {
  document.dispatchEvent(new CustomEvent(`outbox:${name}`, { detail }));
}

/** crypto.randomUUID needs HTTPS, which a classroom's network lacks. */
function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// By then the page's other scripts are listening for the answers.
addEventListener("DOMContentLoaded", resume);
addEventListener("online", resume);
setInterval(resume, ADOPT_AFTER_MS);
addEventListener("beforeunload", (event) => {
  const unsaved = [...outboxes.values()].some((outbox) => outbox.entries.length);
  if (unsaved && !store.durable) event.preventDefault();
});
