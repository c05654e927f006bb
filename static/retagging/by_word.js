// Deciding word after word by keyboard, and saying so when a decision has not been saved.
import { element } from "../dom.js";

document.addEventListener("htmx:afterRequest", ({ target: form, detail }) => {
  if (!form.matches(".by-word form")) return;
  form.querySelector(".unsaved")?.remove();
  if (detail.successful) {
    const row = form.closest("tr");
    const next = form.elements.undo && row.nextElementSibling;
    (form.elements.more ?? (next || row).querySelector("button")).focus();
  } else {
    const text = gettext("Not saved. Check that you are connected and signed in, and try again.");
    form.append(element("span", { className: "errorlist unsaved", role: "alert" }, text));
  }
});
