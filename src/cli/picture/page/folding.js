// Closes up a picture around what is folded. The boxes keep their levels, and move only sideways.
/* exported closeUp */

/** How far apart boxes stand, as in layout.c. */
const BOX_GAP = 24;

/**
 * The outline of a subtree, from its deepest level up. Its top box stands at `origin`.
 * @typedef {{left: number[], right: number[], origin: number}} Outline
 */

/**
 * Puts `added` to the right of `all`. The taller one takes in the other, so time stays linear.
 * @param {Outline} all
 * @param {Outline} added
 * @param {number} pitch
 * @returns {[Outline, number]} Both as one, whose origin is that of `all`; and how far from that `added` stands.
 */
function putBeside(all, added, pitch) {
  const shared = Math.min(all.left.length, added.left.length);
  const level = (/** @type {Outline} */ outline, /** @type {number} */ depth) => outline.left.length - 1 - depth;
  let shift = -Infinity;
  for (let depth = 0; depth < shared; depth++)
    shift = Math.max(shift, all.right[level(all, depth)] + pitch - added.left[level(added, depth)]);
  const distance = added.origin + shift - all.origin;
  const isTaller = added.left.length > shared;
  for (let depth = 0; depth < shared; depth++)
    if (isTaller) added.left[level(added, depth)] = all.left[level(all, depth)] - shift;
    else all.right[level(all, depth)] = added.right[level(added, depth)] + shift;
  return [isTaller ? { ...added, origin: all.origin - shift } : all, distance];
}

/**
 * @param {number[][]} children Those that are shown, for each position.
 * @param {number} pitch
 * @returns {number[]} Each operator's distance from its parent.
 */
function offsetsOf(children, pitch) {
  const offsets = children.map(() => 0);
  /** @type {Outline[]} */
  const outlines = new Array(children.length);
  for (let position = children.length - 1; position >= 0; position--) {
    const below = children[position];
    let outline = below.length ? outlines[below[0]] : { left: [], right: [], origin: 0 };
    for (const child of below.slice(1)) [outline, offsets[child]] = putBeside(outline, outlines[child], pitch);
    const middle = below.length ? Math.round(offsets[below[below.length - 1]] / 2) : 0;
    for (const child of below) offsets[child] -= middle;
    outline.origin += middle;
    outline.left.push(outline.origin);
    outline.right.push(outline.origin);
    outlines[position] = outline;
  }
  return offsets;
}

/**
 * Moves the parts that drawing.c made. The operator at `fixed` stays where it is.
 * @param {SVGGElement} scene
 * @param {SVGGElement[]} boxes
 * @param {number[]} parents
 * @param {number[][]} children Those that are shown, for each position.
 * @param {number} fixed
 */
function closeUp(scene, boxes, parents, children, fixed) {
  const width = Number(boxes[0].querySelector("rect")?.getAttribute("width"));
  const offsets = offsetsOf(children, width + BOX_GAP);
  const spots = boxes.map((box) => box.transform.baseVal.getItem(0).matrix).map(({ e, f }) => ({ x: e, y: f }));
  /** @type {number[]} */
  const distances = [];
  parents.forEach((parent, position) => distances.push(parent < 0 ? 0 : distances[parent] + offsets[position]));
  const xs = distances.map((distance) => spots[fixed].x + distance - distances[fixed]);
  boxes.forEach((box, position) => box.setAttribute("transform", `translate(${xs[position]} ${spots[position].y})`));
  for (const part of scene.querySelectorAll(".region > *, .edge")) {
    const position = Number(part.closest("[data-at]")?.getAttribute("data-at"));
    const path = part.getAttribute("d");
    if (path) {
      const [from, to] = [xs[parents[position]] + width / 2, xs[position] + width / 2];
      part.setAttribute("d", path.replace(/^M\S+/, `M${from}`).replace(/H[^V]+/, `H${to}`));
    } else {
      part.setAttribute("x", String(Number(part.getAttribute("x")) + xs[position] - spots[position].x));
    }
  }
}
