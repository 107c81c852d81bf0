// One plan's picture, with pan, zoom, folding, search and the keyboard.
/* exported Viewer */
/* global make, button */

const SMALLEST_READABLE = 0.56;

class Viewer {
  /**
   * @param {Tree} tree
   * @param {(position: number) => void} onChoose
   */
  constructor(tree, onChoose) {
    this.tree = tree;
    this.onChoose = onChoose;
    this.chosen = -1;
    this.view = { x: 0, y: 0, scale: 1 };
    /** @type {Set<number>} */
    this.folded = new Set();

    const operators = tree.plan.operators;
    this.positions = new Map(operators.map((op, position) => [op.id, position]));
    this.children = operators.map((op) => op.children.map((id) => this.positions.get(id) || 0));
    this.parents = operators.map(() => -1);
    this.children.forEach((children, parent) => children.forEach((child) => (this.parents[child] = parent)));

    this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.svg.setAttribute("class", "picture");
    this.svg.setAttribute("tabindex", "0");
    this.svg.setAttribute("role", "application");
    this.svg.setAttribute("aria-label", `${tree.label}: arrow keys move, Enter folds, plus and minus zoom, 0 fits`);
    this.svg.innerHTML = `<g>${tree.drawing}</g>`; // drawing.c has escaped it.
    this.scene = /** @type {SVGGElement} */ (this.svg.firstElementChild);
    this.boxes = /** @type {SVGGElement[]} */ (Array.from(this.scene.querySelectorAll(".box")));
    this.element = make("section", { class: "viewer" }, this.makeBar(), this.svg);
    this.listen();
  }

  makeBar() {
    const { label, measure, worst } = this.tree;
    const legend = `${measure ? `Heat and %: share of ${measure}. ` : ""}Edge width: rows. !: a finding.`;
    return make(
      "div",
      { class: "bar" },
      make("b", {}, label),
      button("+", () => this.zoom(1.25), { "aria-label": "Zoom in" }),
      button("−", () => this.zoom(0.8), { "aria-label": "Zoom out" }),
      button("Fit", () => this.fit(0)),
      button("Fold", () => this.fold(this.chosen), { title: "Fold or unfold below the chosen operator" }),
      measure ? button("Worst", () => this.onChoose(worst)) : "",
      make("span", { class: "faint" }, legend)
    );
  }

  listen() {
    const positionOf = (/** @type {Event} */ event) =>
      this.boxes.findIndex((box) => box.contains(/** @type {Node} */ (event.target)));
    let dragged = 0;
    this.svg.addEventListener("pointerdown", () => (dragged = 0));
    this.svg.addEventListener("pointermove", (event) => {
      if (!event.buttons) return;
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.pan(event.movementX, event.movementY);
    });
    this.svg.addEventListener("click", (event) => {
      if (dragged < 5 && positionOf(event) >= 0) this.onChoose(positionOf(event));
    });
    this.svg.addEventListener("dblclick", (event) => this.fold(positionOf(event)));
    this.svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      const frame = this.svg.getBoundingClientRect();
      if (!event.ctrlKey && !event.metaKey) this.pan(-event.deltaX, -event.deltaY);
      else this.zoom(event.deltaY < 0 ? 1.1 : 0.9, event.clientX - frame.left, event.clientY - frame.top);
    });
    this.svg.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const at = Math.max(0, this.chosen);
    const siblings = this.children[this.parents[at]] || [];
    const go = (/** @type {number | undefined} */ position) => () => {
      if (position !== undefined && position >= 0) this.onChoose(position);
    };
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowUp: go(this.parents[at]),
      ArrowDown: go(this.children[at][0]),
      ArrowLeft: go(siblings[siblings.indexOf(at) - 1]),
      ArrowRight: go(siblings[siblings.indexOf(at) + 1]),
      Home: go(0),
      Enter: () => this.fold(at),
      "+": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      0: () => this.fit(0),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const view = this.view;
    view.x += dx;
    view.y += dy;
    this.scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
  }

  /**
   * Keeps the point (x, y) of the frame in its place.
   * @param {number} factor
   */
  zoom(factor, x = this.svg.clientWidth / 2, y = this.svg.clientHeight / 2) {
    this.view.scale *= factor;
    this.pan((this.view.x - x) * (factor - 1), (this.view.y - y) * (factor - 1));
  }

  /** @param {number} smallest The scale below which it shows only a part. */
  fit(smallest) {
    const margin = 16;
    const { clientWidth, clientHeight } = this.svg;
    const { x, y, width, height } = this.scene.getBBox();
    const whole = Math.min(1.15, clientWidth / (width + 2 * margin), clientHeight / (height + 2 * margin));
    const scale = Math.max(smallest, whole) || 1;
    this.view = { x: clientWidth / 2 - (x + width / 2) * scale, y: (margin - y) * scale, scale };
    this.pan(0, 0);
  }

  start() {
    this.fit(SMALLEST_READABLE);
    const changed = this.boxes.findIndex((box) => box.classList.contains("differs"));
    this.reveal(changed < 0 ? this.tree.worst : changed);
  }

  /**
   * Unfolds what hides the operator, and pans no further than it takes to bring it into view.
   * @param {number} position
   */
  reveal(position) {
    for (let above = this.parents[position]; above >= 0; above = this.parents[above])
      if (this.folded.has(above)) this.fold(above);
    const frame = this.svg.getBoundingClientRect();
    const box = this.boxes[position].getBoundingClientRect();
    const shift = (/** @type {number} */ before, /** @type {number} */ after) =>
      before < 0 ? 60 - before : after < 0 ? after - 60 : 0;
    this.pan(shift(box.left - frame.left, frame.right - box.right), shift(box.top - frame.top, frame.bottom - box.bottom));
  }

  /** @param {number} position -1 for none. */
  choose(position) {
    if (this.chosen >= 0) this.boxes[this.chosen].classList.remove("chosen");
    this.chosen = position;
    if (position < 0) return;
    this.boxes[position].classList.add("chosen");
    this.reveal(position);
  }

  /** @param {number} position */
  fold(position) {
    if (position < 0 || !this.children[position].length) return;
    if (!this.folded.delete(position)) this.folded.add(position);
    this.boxes[position].classList.toggle("folded");
    /** @type {boolean[]} */
    const hidden = [];
    for (const parent of this.parents) hidden.push(parent >= 0 && (hidden[parent] || this.folded.has(parent)));
    for (const part of this.scene.children) part.classList.toggle("hidden", hidden[Number(part.getAttribute("data-at"))]);
  }

  /**
   * Dims the operators that lack the words, and returns the positions of the others.
   * @param {string} words In lower case.
   */
  search(words) {
    this.svg.classList.toggle("searching", words !== "");
    return this.tree.plan.operators.flatMap((op, position) => {
      const text = [op.name, op.table, op.alias, op.index, ...op.tokens.flat()].join("\n").toLowerCase();
      return this.boxes[position].classList.toggle("match", words !== "" && text.includes(words)) ? [position] : [];
    });
  }
}
