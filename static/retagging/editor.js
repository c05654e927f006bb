// The tag tree by keyboard and mouse. Without this script its links and forms still work.
const tree = document.getElementById("tree");
const mover = document.getElementById("mover");
const rows = [...tree.querySelectorAll("[role=treeitem]")];
const byTag = new Map(rows.map((row) => [row.dataset.tag, row]));
let edited = false;
let dragged;

const parentOf = (row) => byTag.get(row?.dataset.parent);
const siblingOf = (row, step) => {
  const siblings = rows.filter((other) => other.dataset.parent === row.dataset.parent);
  return siblings[siblings.indexOf(row) + step];
};

function focus(row) {
  if (!row) return;
  for (const other of rows) other.tabIndex = other === row ? 0 : -1;
  row.focus();
}

function expand(row, expanded) {
  row.setAttribute("aria-expanded", expanded);
  for (const each of rows) {
    const parent = parentOf(each);
    each.hidden = Boolean(parent && (parent.hidden || !isExpanded(parent)));
  }
}

const isExpanded = (row) => row.getAttribute("aria-expanded") === "true";
const mayLeave = () => !edited || confirm(gettext("Leave this tag without saving your changes?"));

function move(row, parent, before) {
  if (!mover) return;
  mover.action = `${mover.dataset.address}?tag=${row.dataset.tag}`;
  mover.elements.parent.value = parent?.dataset.tag ?? "";
  mover.elements.before.value = before?.dataset.tag ?? "";
  mover.submit();
}

const shown = () => rows.filter((row) => !row.hidden);
const KEYS = {
  ArrowDown: (row) => focus(shown()[shown().indexOf(row) + 1]),
  ArrowUp: (row) => focus(shown()[shown().indexOf(row) - 1]),
  ArrowRight: (row) => row.hasAttribute("aria-expanded") && expand(row, true),
  ArrowLeft: (row) => (isExpanded(row) ? expand(row, false) : focus(parentOf(row))),
  Home: () => focus(rows[0]),
  End: () => focus(shown().at(-1)),
};
const WITH_SHIFT = {
  ArrowDown: (row) => siblingOf(row, 1) && move(row, parentOf(row), siblingOf(row, 2)),
  ArrowUp: (row) => siblingOf(row, -1) && move(row, parentOf(row), siblingOf(row, -1)),
  ArrowRight: (row) => siblingOf(row, -1) && move(row, siblingOf(row, -1)),
  ArrowLeft: (row) =>
    parentOf(row) && move(row, parentOf(parentOf(row)), siblingOf(parentOf(row), 1)),
};

tree.addEventListener("keydown", (event) => {
  const command = (event.shiftKey ? WITH_SHIFT : KEYS)[event.key];
  if (!command || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  command(event.target);
});

tree.addEventListener("click", (event) => {
  const row = event.target.closest("[role=treeitem]");
  if (!row || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  focus(row);
  if (event.target.matches(".twisty") && row.hasAttribute("aria-expanded")) {
    expand(row, !isExpanded(row));
  } else if (mayLeave()) {
    htmx.ajax("GET", row.href, { source: "#tag", target: "#tag" });
    history.replaceState(null, "", row.href);
    for (const other of rows) other.setAttribute("aria-selected", other === row);
    edited = false;
  }
});
for (const type of ["input", "submit"]) {
  document.getElementById("tag").addEventListener(type, () => {
    edited = type === "input";
  });
}
addEventListener("beforeunload", (event) => edited && event.preventDefault());

/** Near a row's upper or lower edge a tag goes beside it, and elsewhere under it. */
function dropPlace({ target, clientY }) {
  const row = target.closest("[role=treeitem]");
  if (!mover || !row || !dragged || row === dragged) return {};
  const { top, height } = row.getBoundingClientRect();
  const share = (clientY - top) / height;
  if (share < 0.25) return { row, place: "before" };
  return { row, place: share > 0.75 && !isExpanded(row) ? "after" : "under" };
}

function clearDropMark() {
  tree.querySelector("[data-drop]")?.removeAttribute("data-drop");
}

tree.addEventListener("dragstart", ({ target }) => {
  dragged = target.closest("[role=treeitem]");
});
tree.addEventListener("dragover", (event) => {
  const { row, place } = dropPlace(event);
  clearDropMark();
  if (!row) return;
  event.preventDefault();
  row.dataset.drop = place;
});
tree.addEventListener("dragend", () => {
  clearDropMark();
  dragged = undefined;
});
tree.addEventListener("drop", (event) => {
  const { row, place } = dropPlace(event);
  if (!row) return;
  event.preventDefault();
  const before = place === "before" ? row : siblingOf(row, 1);
  if (place === "under") move(dragged, row);
  else if (before !== dragged) move(dragged, parentOf(row), before);
});

focus(tree.querySelector("[aria-selected=true]"));
