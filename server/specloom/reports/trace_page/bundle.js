// A bundle's items and links, read from its part of the page, and which of them the filters let through.

class Bundle {
  constructor(element) {
    this.element = element;
    this.nodes = [];
    for (const [column, list] of element.querySelectorAll(".graph ol").entries()) {
      for (const item of list.children) {
        const { key, state } = item.dataset;
        const isGap = item.classList.contains("gap");
        const words = item.textContent.toLowerCase();
        this.nodes.push({ key, element: item, column, role: list.dataset.role, state, isGap, words, edges: [] });
      }
    }
    const byKey = new Map(this.nodes.map((node) => [Number(node.key), node]));
    for (const [left, right, score, basis] of JSON.parse(element.dataset.edges)) {
      const edge = { left: byKey.get(left), right: byKey.get(right), score, basis, inferred: score !== null };
      edge.left.edges.push(edge);
      edge.right.edges.push(edge);
    }
  }

  /** The nodes that match the search and the gap filter, with everything that they trace to. */
  matching(filters) {
    const hits = this.nodes.filter((node) => (node.isGap || !filters.gaps) && node.words.includes(filters.query));
    return traced(hits, filters);
  }
}

/** A node's edges towards one side ("left" or "right"). */
function edgesTo(side, node, filters) {
  return node.edges.filter((edge) => edge[side] !== node && (filters.inferred || !edge.inferred));
}

/** These nodes, and all that can be reached from them without turning round. */
function traced(nodes, filters) {
  const found = ["left", "right"].flatMap((side) => {
    const reached = new Set(nodes);
    for (const node of reached) {
      for (const edge of edgesTo(side, node, filters)) reached.add(edge[side]);
    }
    return [...reached];
  });
  return new Set(found);
}
