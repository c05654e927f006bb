// A large model takes seconds to load, so the page shows that it is busy.
const [link, trial, busy] = ["download", "trial", "model-busy"].map((id) =>
  document.getElementById(id),
);
const bar = busy.querySelector("progress");

function showBusy(below) {
  bar.removeAttribute("value");
  below.after(busy);
  busy.hidden = false;
  busy.scrollIntoView({ block: "nearest" });
}

// A plain link gives no sign of when its file begins to come.
link.addEventListener("click", (event) => {
  event.preventDefault();
  if (!busy.hidden) return;
  showBusy(link.parentElement);
  const request = new XMLHttpRequest();
  request.open("GET", link.href);
  request.responseType = "blob";
  request.onprogress = ({ loaded, total }) => {
    if (total) bar.value = loaded / total;
  };
  request.onloadend = () => {
    busy.hidden = true;
    // The address itself then says what is wrong.
    if (!request.getResponseHeader("Content-Disposition")) return location.assign(link.href);
    const href = URL.createObjectURL(request.response);
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  };
  request.send();
});

trial.addEventListener("submit", () => showBusy(trial));
// The Back button brings the page back as it was left.
addEventListener("pagehide", () => {
  busy.hidden = true;
});
