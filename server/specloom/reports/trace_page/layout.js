// Where the graph's boxes go. No DOM here: a box is {column, height, neighbours}, and gets a `y`.

// A short column starts within this distance of the top, so that the first screen never shows it empty.
const LOWEST_START = 160;

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const centre = (box) => box.y + box.height / 2;

function stack(boxes) {
  let y = 0;
  for (const box of boxes) {
    box.y = y;
    y += box.height;
  }
  return y;
}

/** The mean centre of the box's neighbours that pass the test, or undefined if it has none. */
function pull(box, test) {
  const neighbours = box.neighbours.filter(test);
  return neighbours.length ? mean(neighbours.map(centre)) : undefined;
}

/** Sorts a column by what it links to on its left, which keeps crossings few. Unlinked boxes go last. */
function untangle(boxes) {
  const left = new Map(boxes.map((box) => [box, pull(box, (other) => other.column < box.column) ?? Number.MAX_VALUE]));
  boxes.sort((a, b) => left.get(a) - left.get(b));
}

/** Moves boxes towards their placed neighbours, keeping their order. Boxes that collide move as one block. */
function align(boxes, placed, room) {
  const blocks = [];
  for (const box of boxes) {
    const wanted = pull(box, (other) => placed.has(other.column));
    const last = blocks.at(-1);
    const top = wanted === undefined ? (last ? last.top + last.height : 0) : wanted - box.height / 2;
    let block = { boxes: [box], top, height: box.height };
    while (blocks.length && blocks.at(-1).top + blocks.at(-1).height > block.top) block = merge(blocks.pop(), block);
    blocks.push(block);
  }
  if (blocks.length) blocks[0].top = Math.min(blocks[0].top, LOWEST_START);
  let y = 0;
  let remaining = blocks.reduce((sum, block) => sum + block.height, 0);
  for (const block of blocks) {
    y = Math.max(y, Math.min(block.top, room - remaining));
    remaining -= block.height;
    for (const box of block.boxes) {
      box.y = y;
      y += box.height;
    }
  }
}

function merge(upper, lower) {
  const boxes = upper.boxes.concat(lower.boxes);
  const top = (upper.top * upper.boxes.length + (lower.top - upper.height) * lower.boxes.length) / boxes.length;
  return { boxes, top, height: upper.height + lower.height };
}

/** Orders and places each column's boxes, and returns the height of the whole. The first column keeps its order. */
function layOut(columns) {
  const heights = columns.map((boxes, index) => {
    if (index > 0) untangle(boxes);
    return stack(boxes);
  });
  const room = Math.max(0, ...heights);
  const tallest = heights.indexOf(room);
  const placed = new Set([tallest]);
  const outwards = [...columns.keys()].sort((a, b) => Math.abs(a - tallest) - Math.abs(b - tallest)).slice(1);
  for (const index of outwards) {
    align(columns[index], placed, room);
    placed.add(index);
  }
  return room;
}
