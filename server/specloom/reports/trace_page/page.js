// The filters, the choice of bundle and view, and the link to VS Code when the page is in its webview.

const editor = globalThis.acquireVsCodeApi?.();
const form = document.querySelector("#filters");
const sections = [...document.querySelectorAll(".bundle")];
const opened = new Map();
let selected;
let knownOffsets;

/** The chosen bundle and its graph. A bundle is read only when it is first shown. */
function current() {
  const section = sections.find((each) => each.dataset.bundle === form.elements.bundle.value);
  if (!opened.has(section)) {
    const bundle = new Bundle(section);
    opened.set(section, { bundle, graph: bundle.nodes.length ? new Graph(bundle, select) : undefined });
  }
  return opened.get(section);
}

function readFilters() {
  const { query, gaps, inferred } = form.elements;
  return { query: query.value.trim().toLowerCase(), gaps: gaps.checked, inferred: inferred.checked };
}

/** Shows only the rows that pass the filters, and returns how many do. */
function filterRows(panel, filters) {
  const rows = [...panel.querySelectorAll("tbody tr")];
  for (const row of rows) {
    const matches = row.textContent.toLowerCase().includes(filters.query);
    row.hidden = !matches || (filters.gaps && !row.classList.contains("gap"));
  }
  return rows.filter((row) => !row.hidden).length;
}

/** Offers the views that this bundle has, and returns the panel of the chosen one. */
function choosePanel(section) {
  const panels = new Map([...section.querySelectorAll(".panel")].map((panel) => [panel.dataset.view, panel]));
  for (const radio of form.elements.view) radio.parentElement.hidden = !panels.has(radio.value);
  if (!panels.has(form.elements.view.value)) form.elements.view.value = panels.keys().next().value;
  for (const [view, panel] of panels) panel.hidden = view !== form.elements.view.value;
  return panels.get(form.elements.view.value);
}

function render() {
  const { bundle, graph } = current();
  for (const section of sections) section.hidden = section !== bundle.element;
  for (const button of document.querySelectorAll("#coverage button")) {
    button.ariaCurrent = button.value === bundle.element.dataset.bundle;
  }
  const panel = choosePanel(bundle.element);
  const filters = readFilters();
  const views = { graph: () => graph.draw(filters, selected), matrix: () => drawMatrix(bundle, filters) };
  const shown = views[panel.dataset.view]?.() ?? filterRows(panel, filters);
  document.querySelector("#nothing").textContent =
    shown === 0 && (filters.query || filters.gaps) ? "Nothing here passes the filters." : "";
}

/** Narrows the graph to one item's trace, or widens it again. */
function select(node) {
  selected = node === selected ? undefined : node;
  render();
  if (selected) current().bundle.element.querySelector(".details").scrollIntoView({ block: "nearest" });
  focusNode(node);
  remember();
}

// VS Code reloads the page after each edit to a spec, so the reader's place is kept with the editor.
// Only the reader's own steps change it: an item or a bundle may be gone for a moment.
function remember() {
  knownOffsets = readOffsets();
  const item = selected && identityOf(selected);
  editor?.setState({ fields: Object.fromEntries(new FormData(form)), item, offsets: knownOffsets });
}

function onScrollEnd() {
  if (String(readOffsets()) !== String(knownOffsets)) remember();
}

/** A requirement and a task may both be "1.1". */
function identityOf(node) {
  return `${node.role} ${labelOf(node)}`;
}

function scrollers() {
  const inView = current().bundle.element.querySelectorAll(".panel:not([hidden]) .scroll");
  return [document.scrollingElement, document.querySelector("#coverage"), ...inView];
}

function readOffsets() {
  return scrollers().map((each) => [each.scrollLeft, each.scrollTop]);
}

function restore({ fields, item, offsets }) {
  const { bundle, view, query, gaps, inferred } = form.elements;
  if (!sections.some((section) => section.dataset.bundle === fields.bundle)) return render();
  [bundle.value, view.value, query.value] = [fields.bundle, fields.view, fields.query];
  [gaps.checked, inferred.checked] = ["gaps" in fields, "inferred" in fields];
  selected = current().bundle.nodes.find((node) => identityOf(node) === item);
  render();
  for (const [index, each] of scrollers().entries()) each.scrollTo(...(offsets[index] ?? [0, 0]));
  knownOffsets = readOffsets();
}

function refilter() {
  selected = undefined;
  render();
  remember();
}

function onClick(event) {
  const source = event.target.closest("a[data-path]");
  const chosen = event.target.closest("#coverage button");
  if (source && editor) {
    event.preventDefault();
    event.stopPropagation();
    editor.postMessage({ path: source.dataset.path, line: Number(source.dataset.line) });
  } else if (chosen) {
    form.elements.bundle.value = chosen.value;
    refilter();
  } else if (event.target.closest(".details > button")) {
    select(selected);
  }
}

function onKey(event) {
  if (event.key === "Escape" && selected) {
    select(selected);
  } else if (event.key === "/" && event.target !== form.elements.query) {
    event.preventDefault();
    form.elements.query.focus();
  }
}

if (sections.length) {
  document.documentElement.classList.add("interactive");
  form.addEventListener("input", refilter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // Captured, to come before VS Code's own handling of links.
  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", onKey);
  // Captured, since it does not bubble from the matrix and the tables.
  document.addEventListener("scrollend", onScrollEnd, true);
  const state = editor?.getState();
  if (state) restore(state);
  else render();
}
