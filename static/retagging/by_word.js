// Deciding word after word by keyboard. A common word goes in parts, each sent when the last is saved.
import { element } from "../dom.js";

document.addEventListener("htmx:afterRequest", ({ target: form, detail }) => {
  if (!form.matches(".by-word form")) return;
  form.querySelector(".unsaved")?.remove();
  const [button, bar] = ["button", "progress"].map((name) => form.querySelector(name));
  const { applied } = form.elements;
  if (!detail.successful) {
    const text = gettext("Not saved. Check that you are connected and signed in, and try again.");
    form.append(element("p", { className: "errorlist unsaved", role: "alert" }, text));
    button.focus();
    return;
  }
  form.querySelector("select").disabled = Boolean(applied);
  bar.hidden = !button.matches(".go-on");
  if (!bar.hidden) {
    bar.value = applied.value;
    // Until this event is over, htmx would drop the request.
    setTimeout(() => button.click());
  } else if (document.activeElement === document.body || form.matches(":focus-within")) {
    const row = form.closest("tr");
    ((applied && row.nextElementSibling) || row).querySelector("button").focus();
  }
});

addEventListener("beforeunload", (event) => {
  if (document.querySelector(".go-on")) event.preventDefault();
});
