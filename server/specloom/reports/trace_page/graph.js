// Draws the requirement, decision and task columns with their links.

const SVG = "http://www.w3.org/2000/svg";
const NODE_MARGINS = 8; // As in graph.css.
const LANE_PITCH = 14;
const LEAST_SHARE = 0.75; // Of the widest column's width.
const FAR = 600; // Longer lines are faint until lit: their ends are never on screen together.
const SIDES = { ArrowLeft: "left", ArrowRight: "right" };

class Graph {
  constructor(bundle, onSelect) {
    this.bundle = bundle;
    this.element = bundle.element.querySelector(".graph");
    this.lists = [...this.element.querySelectorAll("ol")];
    this.canvas = this.element.querySelector("svg");
    this.details = bundle.element.querySelector(".details");
    this.lines = [];
    this.element.addEventListener("keydown", (event) => this.move(event));
    this.element.addEventListener("focusin", (event) => this.makeTabStop(this.nodeAt(event)));
    for (const type of ["pointerover", "focusin"]) {
      this.element.addEventListener(type, (event) => this.highlight(this.nodeAt(event)));
    }
    for (const type of ["pointerleave", "focusout"]) this.element.addEventListener(type, () => this.highlight());
    this.element.addEventListener("click", (event) => {
      const node = this.nodeAt(event);
      if (node && !event.target.closest("a")) onSelect(node);
    });
    const fit = () => this.element.checkVisibility() && this.place();
    addEventListener("resize", fit);
    matchMedia("print").addEventListener("change", fit);
  }

  nodeAt(event) {
    const element = event.target.closest(".node");
    return this.bundle.nodes.find((node) => node.element === element);
  }

  /** Shows what passes the filters or, if an item is selected, only its trace. Returns how many items show. */
  draw(filters, selected) {
    this.filters = filters;
    this.visible = selected ? traced([selected], filters) : this.bundle.matching(filters);
    for (const node of this.bundle.nodes) {
      node.element.hidden = !this.visible.has(node);
      node.element.querySelector("button").setAttribute("aria-pressed", node === selected);
    }
    this.details.hidden = !selected;
    this.details.querySelector("div").replaceChildren(...(selected ? describe(selected) : []));
    this.shareWidth();
    this.place();
    for (const [index, list] of this.lists.entries()) list.append(...this.columns[index].map((node) => node.element));
    this.makeTabStop(selected ?? this.columns.flat()[0]);
    return this.visible.size;
  }

  /** A column with few cards can let them grow tall, so it leaves some of its width to the fuller ones. */
  shareWidth() {
    const counts = this.lists.map((_, column) => [...this.visible].filter((node) => node.column === column).length);
    const shares = counts.map((count) => Math.max(LEAST_SHARE, Math.sqrt(count / Math.max(1, ...counts))));
    this.element.style.gridTemplateColumns = shares.map((share) => `minmax(0, ${share}fr)`).join(" ");
  }

  /** Text wraps, so each width has its own layout. */
  place() {
    const columns = this.boxes();
    const height = layOut(columns);
    this.columns = columns.map((boxes) => boxes.filter((box) => box.node).map((box) => box.node));
    for (const list of this.lists) list.style.height = `${height}px`;
    for (const node of this.visible) node.element.style.top = `${node.box.y}px`;
    this.canvas.replaceChildren(...this.lines.map((line) => line.path));
    this.drawLines();
  }

  /** A box for each visible node, and a narrow lane wherever a link must pass through the middle column. */
  boxes() {
    const columns = this.lists.map(() => []);
    const add = (column, height, node) => {
      const box = { column, height, node, neighbours: [] };
      columns[column].push(box);
      return box;
    };
    const nodes = this.bundle.nodes.filter((node) => this.visible.has(node));
    for (const node of nodes) node.box = add(node.column, node.element.offsetHeight + NODE_MARGINS, node);
    this.lines = nodes.flatMap((node) => {
      let lane;
      return this.drawnEdges(node).map((edge) => {
        if (edge.right.column - node.column < 2) return lineThrough([node.box, edge.right.box], edge);
        lane ??= add(node.column + 1, LANE_PITCH);
        return lineThrough([node.box, lane, edge.right.box], edge);
      });
    });
    for (const { boxes } of this.lines) {
      for (let index = 1; index < boxes.length; index++) {
        boxes[index].neighbours.push(boxes[index - 1]);
        boxes[index - 1].neighbours.push(boxes[index]);
      }
    }
    return columns;
  }

  /** A node's edges to the right, without those that only repeat a cited path through a decision. */
  drawnEdges(node) {
    const visible = (from) => edgesTo("right", from, this.filters).filter((edge) => this.visible.has(edge.right));
    const cited = (from) => visible(from).flatMap((edge) => (edge.inferred ? [] : [edge.right]));
    const implied = new Set(cited(node).flatMap(cited));
    return visible(node).filter((edge) => !implied.has(edge.right));
  }

  drawLines() {
    const origin = this.canvas.getBoundingClientRect();
    const frames = this.lists.map((list) => list.getBoundingClientRect());
    const port = (box, side) => [frames[box.column][side] - origin.left, frames[0].top - origin.top + centre(box)];
    for (const line of this.lines) {
      let route = "";
      for (const [index, box] of line.boxes.slice(1).entries()) {
        const [x1, y1] = port(line.boxes[index], "right");
        const [x2, y2] = port(box, "left");
        route += `${route ? "L" : "M"}${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
      }
      line.path.setAttribute("d", route);
      line.path.classList.toggle("far", Math.abs(line.boxes[0].y - line.boxes.at(-1).y) > FAR);
    }
  }

  highlight(node) {
    const lit = traced(node ? [node] : [], this.filters);
    for (const each of this.visible) each.element.classList.toggle("lit", lit.has(each));
    for (const { edge, path } of this.lines) path.classList.toggle("lit", lit.has(edge.left) && lit.has(edge.right));
  }

  /** Tab reaches one item only, and the arrow keys the rest. */
  makeTabStop(stop) {
    for (const node of this.visible) {
      for (const control of node.element.querySelectorAll("a, button")) control.tabIndex = node === stop ? 0 : -1;
    }
  }

  move(event) {
    const node = this.nodeAt(event);
    const next = node && this.neighbour(node, event.key);
    if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    focusNode(next);
  }

  /** Up and down stay in the column. Left and right follow a link, or else go to the nearest item. */
  neighbour(node, key) {
    const column = this.columns[node.column];
    const side = SIDES[key];
    if (!side) {
      const at = column.indexOf(node);
      return column[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: column.length - 1 }[key]];
    }
    const linked = edgesTo(side, node, this.filters).map((edge) => edge[side]);
    const beyond = [...this.visible].filter((other) => (other.column - node.column) * (side === "left" ? -1 : 1) > 0);
    const distance = (other) => Math.abs(other.column - node.column) * 1e7 + Math.abs(other.box.y - node.box.y);
    return beyond.sort((a, b) => linked.includes(b) - linked.includes(a) || distance(a) - distance(b))[0];
  }
}

function lineThrough(boxes, edge) {
  const path = document.createElementNS(SVG, "path");
  path.classList.add(edge.inferred ? "inferred" : "cited");
  return { boxes, edge, path };
}

function focusNode(node) {
  node.element.querySelector("button").focus();
}

function describe(node) {
  const link = node.element.querySelector("a").cloneNode(true);
  link.tabIndex = 0;
  return [link, ...node.element.querySelector(".about").cloneNode(true).children];
}
