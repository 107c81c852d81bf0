// What stands above the table: errors, a diff's causes, and a workload's tables.
/* exported drawExtras */
/* global make, button, figure, cells, section, wholeRows, sortHeadings */

/**
 * @typedef {object} Filters
 * @property {(cause: string) => void} byCause
 * @property {(table: string) => void} byTable
 */

/**
 * @param {Table[]} tables
 * @param {Filters} filters
 */
function scannedTables(tables, filters) {
  const body = make("tbody", {});
  /** @type {Record<string, (table: Table) => unknown>} */
  const values = {
    Table: (table) => table.table,
    "Rows accessed": (table) => table.rows.value,
    Scans: (table) => table.scans,
    Full: (table) => table.full_scans,
  };
  const lines = new Map(
    tables.map((table) => {
      const full = table.full_scans === null ? "unknown" : (table.unknown_scans ? "≥" : "") + figure(table.full_scans);
      const rows = (table.rows.quality === "at_least" ? "≥" : "") + figure(wholeRows(table.rows.value) ?? "unknown");
      const line = cells(button(table.table, () => filters.byTable(table.table), { class: "link" }));
      for (const words of [rows, figure(table.scans), full])
        line.append(make("td", { class: "figure" }, words));
      return [table, line];
    })
  );
  const columns = Object.keys(values).map((heading, i) => ({ heading, isFigure: i > 0 }));
  const head = sortHeadings(columns, (heading, descends) => {
    const value = values[heading];
    const order = (/** @type {Table} */ a, /** @type {Table} */ b) =>
      heading === "Table" ? a.table.localeCompare(b.table) : Number(value(a) ?? -1) - Number(value(b) ?? -1);
    for (const table of tables.slice().sort((a, b) => (descends ? order(b, a) : order(a, b))))
      body.append(lines.get(table) || "");
  });
  for (const line of lines.values()) body.append(line);
  return make("table", { id: "tables" }, make("thead", {}, head), body);
}

/**
 * @param {Summary} summary
 * @param {Fault[]} faults
 * @param {Filters} filters
 */
function drawExtras(summary, faults, filters) {
  const causes = (summary.causes || []).map(({ cause, plans, regressed }) => {
    const link = button(`${plans} ${plans === 1 ? "plan" : "plans"} ${cause}`, () => filters.byCause(cause), { class: "link" });
    return make("li", {}, link, regressed ? ` (${regressed} regressed)` : "");
  });
  const problems = faults.map(({ file, line, message }) => make("li", {}, `${file}${line ? `:${line}` : ""}: ${message}`));
  const tables = summary.tables?.length ? [scannedTables(summary.tables, filters)] : [];
  return [
    section(`Errors and warnings (${faults.length})`, "ul", problems, faults.length <= 10),
    section(`By cause (${causes.length})`, "ul", causes, causes.length <= 15),
    section("Tables scanned most", "div", tables, false),
    summary.note ? make("p", { class: "faint" }, summary.note) : "",
  ];
}
