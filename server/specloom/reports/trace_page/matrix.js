// Draws the requirement-by-task table. It is built on demand, since most of its cells are empty.

const MARKS = { cited: "\u25cf", inferred: "\u25cb", indirect: "\u25c7" }; // As in the legend.
const WIDEST_CELL = 1000; // HTML's limit on colspan.

/** Fills the bundle's table with what passes the filters, and returns the number of rows. */
function drawMatrix(bundle, filters) {
  const visible = bundle.matching(filters);
  const withRole = (role) => bundle.nodes.filter((node) => node.role === role && visible.has(node));
  const tasks = withRole("tasks");
  const rows = withRole("requirements");
  const table = bundle.element.querySelector(".matrix table");
  table.replaceChildren();
  table.style.setProperty("--tasks", tasks.length);
  table
    .createTHead()
    .insertRow()
    .append(document.createElement("td"), ...tasks.map((task) => heading(task, "col")));
  const body = table.createTBody();
  for (const requirement of rows) {
    const row = body.insertRow();
    row.append(heading(requirement, "row"));
    fillRow(row, requirement, tasks, filters);
  }
  table.parentElement.hidden = rows.length === 0;
  return rows.length;
}

function heading(node, scope) {
  const cell = document.createElement("th");
  const content = document.createElement("div");
  const link = node.element.querySelector("a").cloneNode(true);
  const title = node.element.querySelector("button").textContent;
  link.tabIndex = scope === "row" ? 0 : -1;
  content.append(link);
  if (scope === "row") {
    content.append(...[...node.element.querySelectorAll(".gap-badge")].map((badge) => badge.cloneNode(true)), title);
  }
  Object.assign(cell, { scope, title: [title, node.state].filter(Boolean).join(": ") });
  cell.classList.toggle("gap", node.isGap);
  cell.classList.toggle("done", node.state === "done");
  cell.append(content);
  return cell;
}

function fillRow(row, requirement, tasks, filters) {
  const relations = relationsOf(requirement, filters);
  let blank;
  for (const task of tasks) {
    const relation = relations.get(task);
    if (relation) {
      const cell = row.insertCell();
      const title = `${labelOf(task)} and ${labelOf(requirement)}: ${relation.how}`;
      Object.assign(cell, { className: relation.mark, textContent: MARKS[relation.mark], title, ariaLabel: title });
      blank = undefined;
    } else if (blank && blank.colSpan < WIDEST_CELL) {
      blank.colSpan += 1;
    } else {
      blank = row.insertCell();
    }
  }
}

/** How each task serves a requirement. A task that cites requirements is not credited with its decision's others. */
function relationsOf(requirement, filters) {
  const relations = new Map();
  const edges = edgesTo("right", requirement, filters);
  const citesRequirements = (task) => task.edges.some((edge) => edge.left.role === "requirements" && !edge.inferred);
  const offer = (task, mark, how) => {
    if (mark !== "inferred" || relations.get(task)?.mark !== "indirect") relations.set(task, { mark, how });
  };
  for (const first of edges) {
    for (const second of edgesTo("right", first.right, filters)) {
      if (citesRequirements(second.right)) continue;
      const through = `through ${labelOf(first.right)}`;
      if (first.inferred || second.inferred) offer(second.right, "inferred", `inferred, ${through}`);
      else offer(second.right, "indirect", through);
    }
  }
  for (const { right, inferred, score, basis } of edges) {
    if (inferred) offer(right, "inferred", basis === "model" ? "by the model" : `inferred, score ${score}`);
    else offer(right, "cited", "cited");
  }
  return relations;
}

function labelOf(node) {
  return node.element.querySelector("a").textContent;
}
