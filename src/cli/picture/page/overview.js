// The first view: counts, and a table of every item that can be sorted and filtered.
/* exported Overview */
/* global byId, make, button, figure, cells, section, estimateWords, drawTimeline */

const PAGE_ROWS = 200;
const GRADES = ["failure", "warning", "note", "pass"];

/** @typedef {{heading: string, isFigure: boolean, value: (row: Row) => string | number}} Column */

class Overview {
  /**
   * @param {Row[]} rows
   * @param {Summary} summary
   * @param {Fault[]} faults
   */
  constructor(rows, summary, faults) {
    this.items = rows.map((row, position) => ({
      row,
      position,
      text: [row.place, row.subject, row.note, row.service].join("\n").toLowerCase(),
    }));
    this.headings = Object.keys(rows.length ? rows[0].figures : {}).filter((heading) =>
      rows.some((row) => row.figures[heading] !== null)
    );
    this.status = "";
    this.shown = PAGE_ROWS;
    // Failures come first, except in a workload, which is already ranked.
    if (!summary.tables) this.items.sort((a, b) => GRADES.indexOf(a.row.grade) - GRADES.indexOf(b.row.grade));

    this.addStatuses();
    this.addHeadings();
    this.addExtras(summary, faults);
    byId("filter").addEventListener("input", () => this.draw());
    byId("more").addEventListener("click", () => this.draw(2 * this.shown));
    this.draw();
  }

  addStatuses() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { row } of this.items) counts.set(row.status, (counts.get(row.status) || 0) + 1);
    const choices = Array.from(counts, ([status, count]) => {
      const choice = button(`${count} ${status}`, () => {
        this.status = this.status === status ? "" : status;
        for (const other of choices) other.setAttribute("aria-pressed", String(other === choice && this.status !== ""));
        this.draw();
      });
      return choice;
    });
    byId("statuses").append(...choices);
  }

  addHeadings() {
    /** @type {Column[]} */
    const columns = [
      { heading: "Result", isFigure: false, value: (row) => GRADES.indexOf(row.grade) + row.status },
      { heading: "Place", isFigure: false, value: (row) => row.place },
      { heading: "Statement", isFigure: false, value: (row) => row.subject },
      { heading: "Notes", isFigure: false, value: (row) => row.note },
      ...this.headings.map((heading) => ({
        heading,
        isFigure: true,
        value: (/** @type {Row} */ row) => (row.figures[heading] === null ? -1 : Number(row.figures[heading])),
      })),
    ];
    const headings = columns.map((column) => {
      const heading = make("th", { class: column.isFigure ? "figure" : "" });
      const sort = () => {
        const was = heading.getAttribute("aria-sort");
        const descends = was ? was === "ascending" : column.isFigure;
        for (const other of headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
        this.sortBy(column, descends ? -1 : 1);
      };
      heading.append(button(column.heading, sort));
      return heading;
    });
    byId("items").children[0].append(make("tr", {}, ...headings));
  }

  /**
   * @param {Summary} summary
   * @param {Fault[]} faults
   */
  addExtras(summary, faults) {
    const causes = (summary.causes || []).map(({ cause, plans, regressed }) =>
      make("li", {}, `${plans} ${plans === 1 ? "plan" : "plans"} ${cause}${regressed ? ` (${regressed} regressed)` : ""}`)
    );
    const tables = (summary.tables || []).map(({ table, scans, full_scans, rows }) =>
      make("li", {}, make("b", {}, table), `: ${estimateWords(rows)} in ${scans} scans, ${full_scans} of them full`)
    );
    const problems = faults.map(({ file, line, message }) => make("li", {}, `${file}${line ? `:${line}` : ""}: ${message}`));
    byId("extras").append(
      section(`Errors and warnings (${faults.length})`, "ul", problems, faults.length <= 10),
      section(`By cause (${causes.length})`, "ul", causes, causes.length <= 15),
      section("Tables scanned most", "ul", tables, false),
      summary.note ? make("p", { class: "faint" }, summary.note) : ""
    );
  }

  /**
   * @param {Column} column
   * @param {number} direction
   */
  sortBy(column, direction) {
    const collator = new Intl.Collator("en", { numeric: true });
    this.items.sort((a, b) => {
      const [first, second] = [column.value(a.row), column.value(b.row)];
      return direction * (column.isFigure ? Number(first) - Number(second) : collator.compare(`${first}`, `${second}`));
    });
    this.draw();
  }

  draw(shown = PAGE_ROWS) {
    const words = byId("filter").value.toLowerCase().split(/\s+/);
    const matching = this.items.filter(
      ({ row, text }) => (!this.status || row.status === this.status) && words.every((word) => text.includes(word))
    );
    const listed = matching.slice(0, shown);
    this.shown = shown;
    const body = make("tbody", {});
    for (const { row, position } of listed) {
      const status = make("span", { class: `status ${row.grade}` }, row.status);
      const place = row.phases ? row.place : make("a", { href: `#${position + 1}` }, row.place);
      const line = cells(status, place, row.subject, row.note);
      for (const heading of this.headings)
        line.append(make("td", { class: "figure" }, row.bounds.includes(heading) ? "≥" : "", figure(row.figures[heading])));
      body.append(line);
    }
    byId("items").children[1].replaceWith(body);
    byId("timeline").replaceChildren(...drawTimeline(listed.map(({ row }) => row)));
    byId("shown").textContent = `Showing ${listed.length} of ${matching.length}.`;
    byId("more").hidden = listed.length === matching.length;
  }
}
