// Builds elements. Strings become text nodes, so nothing from a plan is ever parsed as markup.
/* exported byId, make, button, figure, cells, section, estimateWords, statusBadge, sortHeadings, markSorted, wholeRows */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {Node | string} content
 * @param {() => void} act
 * @param {Record<string, string>} [attributes]
 */
function button(content, act, attributes) {
  const element = make("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", act);
  return element;
}

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/** @param {unknown} value */
function figure(value) {
  if (typeof value !== "number") return value === null || value === undefined ? "" : String(value);
  if (value >= 1e15 || (value > 0 && value < 0.01)) return value.toPrecision(2);
  return numberFormat.format(value >= 1000 ? Math.round(value) : value);
}

/**
 * Rows are told in whole numbers, and a fraction of one as one.
 * @param {unknown} rows
 */
function wholeRows(rows) {
  return typeof rows === "number" && rows > 0 ? Math.max(1, Math.round(rows)) : rows;
}

/** @param {Estimate} estimate */
function estimateWords({ value, quality, unit }) {
  if (value === null) return "unknown";
  if (unit === "flag") return `${quality === "exact" ? "" : "probably "}${value}`;
  const shown = unit === "rows" ? wholeRows(value) : value;
  const hedge = quality === "at_least" ? "at least " : quality === "approximate" && shown ? "about " : "";
  return hedge + figure(shown) + (unit === "count" ? "" : ` ${shown === 1 ? unit.replace(/s$/, "") : unit}`);
}

/** @param {Row} row */
function statusBadge(row) {
  return make("span", { class: `status ${row.grade}` }, row.status);
}

/**
 * @param {Element} headings
 * @param {string} sorted The heading to mark.
 * @param {boolean} descends
 */
function markSorted(headings, sorted, descends) {
  for (const heading of headings.children)
    if (heading.textContent === sorted) heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
    else heading.removeAttribute("aria-sort");
}

/**
 * A row of headings that sort. Figures start with the largest.
 * @param {{heading: string, isFigure: boolean}[]} columns
 * @param {(heading: string, descends: boolean) => void} sort
 */
function sortHeadings(columns, sort) {
  const headings = make("tr", {});
  for (const { heading, isFigure } of columns) {
    const cell = make("th", { class: isFigure ? "figure" : "" });
    const turn = () => {
      const was = cell.getAttribute("aria-sort");
      const descends = was ? was === "ascending" : isFigure;
      markSorted(headings, heading, descends);
      sort(heading, descends);
    };
    cell.append(button(heading, turn));
    headings.append(cell);
  }
  return headings;
}

/**
 * A row of a table. Numbers, and nulls in their place, go to the right.
 * @param {...(Node | string | number | null)} contents
 */
function cells(...contents) {
  const cellOf = (/** @type {Node | string | number | null} */ content) =>
    typeof content === "number" || content === null
      ? make("td", { class: "figure" }, figure(content))
      : make("td", {}, content);
  return make("tr", {}, ...contents.map(cellOf));
}

/**
 * A part that can be folded away; nothing if it has no content.
 * @param {string} title
 * @param {string} tag What holds the content.
 * @param {(Node | string)[]} content
 * @param {boolean} [isOpen]
 */
function section(title, tag, content, isOpen = true) {
  if (!content.length) return "";
  const holder = make(tag, {});
  for (const child of content) holder.append(child);
  return make("details", isOpen ? { open: "" } : {}, make("summary", {}, title), holder);
}
