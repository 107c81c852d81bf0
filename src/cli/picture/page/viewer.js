// One plan's picture, with pan, zoom, folding, search and the keyboard.
/* exported Viewer */
/* global make, button, closeUp */

const SMALLEST_READABLE = 0.85;
const LARGEST_SCALE = 4;
const MARGIN = 16;

class Viewer {
  /**
   * @param {Tree} tree
   * @param {(position: number) => void} onChoose
   */
  constructor(tree, onChoose) {
    this.tree = tree;
    this.onChoose = onChoose;
    this.chosen = -1;
    /** The operator to open on. */
    this.first = tree.cause ?? tree.worst;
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

  get current() {
    return this.chosen < 0 ? this.first : this.chosen;
  }

  makeBar() {
    const { label, measure, worst, cause } = this.tree;
    const legend = `${measure ? `Heat and %: share of ${measure}. ` : ""}Edge width: rows. !: a finding.`;
    return make(
      "div",
      { class: "bar" },
      make("b", {}, label),
      button("+", () => this.zoomAtChosen(1.25), { "aria-label": "Zoom in" }),
      button("−", () => this.zoomAtChosen(0.8), { "aria-label": "Zoom out" }),
      button("Fit", () => this.fit()),
      button("Fold", () => this.fold(this.current), { title: "Fold or unfold below the chosen operator" }),
      cause === null ? "" : button("Cause", () => this.goTo(cause)),
      measure ? button("Worst", () => this.goTo(worst)) : "",
      make("span", { class: "faint legend" }, legend)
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
    // The keys also work while one of the buttons has the focus, which keeps Enter for itself.
    this.element.addEventListener("keydown", (event) => {
      if (event.target === this.svg || event.key !== "Enter") this.press(event);
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const at = this.current;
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
      "+": () => this.zoomAtChosen(1.25),
      "-": () => this.zoomAtChosen(0.8),
      0: () => this.fit(),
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
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x, y) {
    const view = this.view;
    const smallest = Math.min(view.scale, this.wholeScale() / 2);
    const change = Math.max(smallest, Math.min(LARGEST_SCALE, view.scale * factor)) / view.scale;
    view.scale *= change;
    this.pan((view.x - x) * (change - 1), (view.y - y) * (change - 1));
  }

  /**
   * The middle of a wide plan is often empty, and the chosen operator never is.
   * @param {number} factor
   */
  zoomAtChosen(factor) {
    const { x, y } = this.middleOf(this.current);
    this.zoom(factor, x, y);
    this.reveal(this.current);
  }

  /**
   * In the frame.
   * @param {number} position
   */
  middleOf(position) {
    const frame = this.svg.getBoundingClientRect();
    const box = this.boxes[position].getBoundingClientRect();
    return { x: box.left + box.width / 2 - frame.left, y: box.top + box.height / 2 - frame.top, box, frame };
  }

  wholeScale() {
    const frame = this.svg.getBoundingClientRect();
    const { width, height } = this.scene.getBBox();
    return Math.min(1.15, frame.width / (width + 2 * MARGIN), frame.height / (height + 2 * MARGIN)) || 1;
  }

  fit() {
    const { x, y, width } = this.scene.getBBox();
    const scale = this.wholeScale();
    this.view = { x: this.svg.getBoundingClientRect().width / 2 - (x + width / 2) * scale, y: (MARGIN - y) * scale, scale };
    this.pan(0, 0);
  }

  start() {
    this.fit();
    this.reveal(this.first, true);
  }

  /** @param {number} position */
  goTo(position) {
    this.onChoose(position);
    this.reveal(position, true);
  }

  /**
   * Puts the operator in the middle, but leaves no margin empty that the plan could fill.
   * @param {number} position
   */
  centre(position) {
    const { x, y, frame } = this.middleOf(position);
    const scene = this.scene.getBoundingClientRect();
    /** @type {(wanted: number, before: number, after: number) => number} */
    const within = (wanted, before, after) =>
      before + after > 0 ? (after - before) / 2 : Math.max(after - MARGIN, Math.min(MARGIN - before, wanted));
    this.pan(
      within(frame.width / 2 - x, scene.left - frame.left, frame.right - scene.right),
      within(frame.height / 2 - y, scene.top - frame.top, frame.bottom - scene.bottom)
    );
  }

  /**
   * Unfolds what hides the operator, and brings it into view if it is not.
   * @param {number} position
   * @param {boolean} [mustBeReadable]
   */
  reveal(position, mustBeReadable) {
    for (let above = this.parents[position]; above >= 0; above = this.parents[above])
      if (this.folded.has(above)) this.fold(above);
    const isSmall = mustBeReadable && this.view.scale < SMALLEST_READABLE;
    if (isSmall) this.zoom(SMALLEST_READABLE / this.view.scale, 0, 0);
    const { box, frame } = this.middleOf(position);
    if (isSmall || box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom)
      this.centre(position);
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
    const shown = this.children.map((children, parent) => (this.folded.has(parent) ? [] : children));
    closeUp(this.scene, this.boxes, this.parents, shown, position);
    if (hidden[this.chosen]) this.onChoose(position);
  }

  /**
   * Dims the operators that lack the words, and returns the positions of the others.
   * @param {string} words In lower case.
   */
  search(words) {
    this.svg.classList.toggle("searching", words !== "");
    const loose = (/** @type {string} */ text) => text.replace(/[\s_]+/g, " ");
    const id = /#(\d+)$/.exec(words);
    const wanted = loose(words.slice(0, id?.index)).trim();
    return this.tree.plan.operators.flatMap((op, position) => {
      const text = [op.name, op.table, op.alias, op.index, ...op.tokens.flat()].join("|").toLowerCase();
      const matches = words !== "" && (!id || op.id === Number(id[1])) && loose(text).includes(wanted);
      return this.boxes[position].classList.toggle("match", matches) ? [position] : [];
    });
  }
}
