// The first view: counts, and a table of every item that can be sorted and filtered.
/* exported Overview */
/* global byId, make, button, figure, cells, sortHeadings, markSorted, statusBadge, drawExtras, drawTimeline */

const PAGE_ROWS = 200;
const GRADES = ["failure", "undecided", "warning", "note", "pass"];
const collator = new Intl.Collator("en", { numeric: true });

/** @typedef {{heading: string, isFigure: boolean, order: (a: Row, b: Row, direction: number) => number}} Column */

/** @param {Row} row */
function tallyOf(row) {
  return row.tally || row.status;
}

/**
 * @param {string} heading
 * @param {(row: Row) => string} words
 * @returns {Column}
 */
function textColumn(heading, words) {
  return { heading, isFigure: false, order: (a, b, direction) => direction * collator.compare(words(a), words(b)) };
}

/**
 * In either direction, unknown figures come last, and each unit stays together.
 * @param {string} heading
 * @param {number} position
 * @returns {Column}
 */
function figureColumn(heading, position) {
  const order = (/** @type {Row} */ first, /** @type {Row} */ second, /** @type {number} */ direction) => {
    const [a, b] = [first.cells[position], second.cells[position]];
    if (a.value === null || b.value === null) return Number(a.value === null) - Number(b.value === null);
    return collator.compare(a.unit || "", b.unit || "") || direction * (a.value - b.value);
  };
  return { heading, isFigure: true, order };
}

/**
 * @param {Cell} cell
 * @param {boolean} showsUnit
 */
function figureCell({ heading, value, isBound, unit, factorOf }, showsUnit) {
  if (value === null) return make("td", { class: "figure" });
  const words = !factorOf ? figure(value) : value > 0 && value < 1 ? `÷${figure(1 / value)}` : `×${figure(value)}`;
  const label = factorOf || (showsUnit && unit);
  return make("td", { class: "figure", "data-heading": heading }, isBound ? "≥" : "", words, label ? make("small", {}, label) : "");
}

class Overview {
  /**
   * @param {Row[]} rows
   * @param {Summary} summary
   * @param {Fault[]} faults
   * @param {() => void} onChange Called when the user has changed `query`.
   */
  constructor(rows, summary, faults, onChange) {
    this.onChange = onChange;
    /** What is listed, and how: filter, status, cause, sort, order and shown. */
    this.query = new URLSearchParams();
    this.isDrawn = false;
    this.items = rows.map((row, position) => ({
      row,
      number: position + 1,
      text: [row.status, row.place, row.subject, row.note, row.words, row.service].join("\n").toLowerCase(),
    }));
    // Failures come first, except in a workload, which is already ranked.
    if (!summary.tables) this.items.sort((a, b) => GRADES.indexOf(a.row.grade) - GRADES.indexOf(b.row.grade));
    this.figures = Array.from(rows[0]?.cells.keys() || []).filter((i) => rows.some((row) => row.cells[i].value !== null));
    this.showsUnits = new Set(rows.flatMap((row) => row.cells.flatMap((cell) => (cell.value !== null && cell.unit) || []))).size > 1;
    this.columns = [
      textColumn("Result", (row) => GRADES.indexOf(row.grade) + row.status),
      textColumn("Statement", (row) => row.subject || row.place),
      textColumn("Notes", (row) => row.note),
      ...this.figures.map((position) => figureColumn(rows[0].cells[position].heading, position)),
    ];
    this.headings = sortHeadings(this.columns, (sort, descends) => this.change({ sort, order: descends ? "descending" : "" }));
    byId("items").children[0].append(this.headings);
    this.addStatuses();
    this.causeChoice = button("", () => this.filterBy({ cause: "" }), { "aria-pressed": "true" });
    byId("statuses").append(this.causeChoice);
    const byCause = (/** @type {string} */ cause) => this.filterBy({ cause, status: "", filter: "" });
    const byTable = (/** @type {string} */ table) => this.filterBy({ filter: table, status: "" });
    byId("extras").append(...drawExtras(summary, faults, { byCause, byTable }));
    byId("filter").addEventListener("input", () => this.change({ filter: byId("filter").value }));
    byId("more").addEventListener("click", () => this.showMore());
  }

  addStatuses() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { row } of this.items) counts.set(tallyOf(row), (counts.get(tallyOf(row)) || 0) + 1);
    for (const [status, count] of counts) {
      const toggle = () => this.change({ status: this.get("status") === status ? "" : status });
      byId("statuses").append(button(`${count} ${status}`, toggle, { "data-status": status }));
    }
  }

  /** @param {string} name */
  get(name) {
    return this.query.get(name) || "";
  }

  get shown() {
    return Number(this.get("shown")) || PAGE_ROWS;
  }

  /** @param {Record<string, string>} values An empty one is removed. */
  change(values) {
    for (const [name, value] of Object.entries({ shown: "", ...values }))
      if (value) this.query.set(name, value);
      else this.query.delete(name);
    this.draw();
    this.onChange();
  }

  /** @param {Record<string, string>} values */
  filterBy(values) {
    this.change(values);
    byId("filter").focus();
  }

  showMore() {
    const first = this.shown;
    this.change({ shown: String(2 * first) });
    /** @type {HTMLElement} */ (byId("items").children[1].children[first]).focus();
  }

  /** @param {URLSearchParams} query */
  follow(query) {
    if (this.isDrawn && `${query}` === `${this.query}`) return;
    this.query = query;
    this.draw();
  }

  /** @param {number} number */
  focusOn(number) {
    const line = byId(`row${number}`);
    (line?.querySelector("a") || line)?.focus();
  }

  matching() {
    const words = this.get("filter").toLowerCase().split(/\s+/);
    const [status, cause] = [this.get("status"), this.get("cause")];
    const items = this.items.filter(
      ({ row, text }) =>
        (!status || tallyOf(row) === status) && (!cause || row.causes?.includes(cause)) && words.every((word) => text.includes(word))
    );
    const column = this.columns.find(({ heading }) => heading === this.get("sort"));
    const direction = this.get("order") ? -1 : 1;
    return column ? items.sort((a, b) => column.order(a.row, b.row, direction)) : items;
  }

  /** @param {Item} item */
  line({ row, number }) {
    const title = row.subject || row.place.replace(/.*\//, "");
    const query = `${this.query}`;
    const link = row.phases ? title : make("a", { href: `#${number}${query && `?${query}`}` }, title);
    const place = make("small", { class: "place", title: row.place }, make("bdi", {}, row.place));
    const line = cells(statusBadge(row), make("div", {}, link, place), row.note);
    line.id = `row${number}`;
    line.tabIndex = -1;
    for (const position of this.figures) line.append(figureCell(row.cells[position], this.showsUnits));
    return line;
  }

  drawControls() {
    if (byId("filter").value !== this.get("filter")) byId("filter").value = this.get("filter");
    for (const choice of byId("statuses").querySelectorAll("[data-status]"))
      choice.setAttribute("aria-pressed", String(choice.getAttribute("data-status") === this.get("status")));
    this.causeChoice.textContent = `${this.get("cause")} ✕`;
    this.causeChoice.hidden = !this.get("cause");
    markSorted(this.headings, this.get("sort"), Boolean(this.get("order")));
  }

  draw() {
    const matching = this.matching();
    const listed = matching.slice(0, this.shown);
    const body = make("tbody", {});
    for (const item of listed) body.append(this.line(item));
    this.drawControls();
    byId("items").children[1].replaceWith(body);
    byId("timeline").replaceChildren(...drawTimeline(listed, (number) => this.focusOn(number)));
    byId("shown").textContent = `Showing ${listed.length} of ${matching.length}.`;
    byId("more").hidden = listed.length === matching.length;
    this.isDrawn = true;
  }
}
