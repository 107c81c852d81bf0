// The panel beside the pictures: the chosen operator, then its plan.
/* exported describe */
/* global make, figure, cells, section, estimateWords */

const OPERATOR_FACTS = {
  table: "table",
  index: "index",
  access: "access",
  rows: "rows per request",
  requests: "requests",
  total_rows: "rows in all",
  accessed_rows: "rows accessed",
  actual_rows: "actual rows",
  cost: "cost",
  own_cost: "own cost",
  own_ms: "own time, ms",
  memory_kb: "memory, KB",
};

/** @param {Operator} op */
function operatorRows(op) {
  const facts = Object.entries(OPERATOR_FACTS)
    .filter(([field]) => op[field] !== null && op[field] !== undefined)
    .map(([field, label]) => cells(label, (field === "accessed_rows" && op.accessed_quality === "at_least" ? "at least " : "") + figure(op[field])));
  const tokens = op.tokens.map(([key, value]) => cells(make("span", { class: "faint" }, key), make("pre", {}, value)));
  return [...facts, ...tokens];
}

/**
 * @param {Finding} finding
 * @param {(id: number) => string} linkTo
 */
function findingItem(finding, linkTo) {
  const link = make("a", { href: linkTo(finding.operator) }, `#${finding.operator}`);
  const help = make("span", { class: "faint" }, ` Try: ${finding.help}.`);
  const fix = finding.fix ? [make("pre", {}, finding.fix)] : [];
  const heading = [make("b", {}, finding.id), ` (${finding.severity}) at `, link];
  return make("li", {}, ...heading, `: ${finding.message}.`, help, ...fix);
}

/**
 * @param {Tree} tree
 * @param {(id: number) => string} linkTo
 */
function flowRows(tree, linkTo) {
  const deepestDrawn = 16;
  /** @type {number[]} */
  const depths = [];
  return tree.flows.map((flow) => {
    const depth = flow.parent === null ? 0 : depths[flow.parent] + 1;
    depths.push(depth);
    const style = `background: var(--hue${flow.hue})`;
    const link = make("a", { class: "swatch", style, href: linkTo(tree.plan.operators[flow.top].id) }, flow.label);
    const indent = `margin-left: ${Math.min(depth, deepestDrawn)}em`;
    return cells(make("span", { style: indent }, depth ? "↑ " : "", link), flow.rows);
  });
}

/** @param {Step} step */
function stepItem(step) {
  const grades = new Map([["true", "warning"], ["unknown", "note"]]);
  const result = make("span", { class: `status ${grades.get(step.result) || "idle"}` }, step.result);
  return make("li", {}, result, " ", make("b", {}, step.name), ` (${step.effect})`, make("pre", {}, step.conditions.join("\n")));
}

/**
 * @param {Detail} detail
 * @param {Tree} tree
 * @param {Operator} op
 * @param {(id: number) => string} linkTo
 */
function describe(detail, tree, op, linkTo) {
  const plan = tree.plan;
  const side = detail.trees.length > 1 ? `${tree.label}: ` : "";
  const present = (/** @type {string | null | undefined} */ text) => (text ? [text] : []);
  const estimates = Object.entries(plan.estimates).map(([name, estimate]) => cells(name, estimateWords(estimate)));
  return [
    section(tree.walk.length ? "Why" : "Changes", "pre", present(detail.reasons)),
    section(`${side}${op.name} #${op.id}, line ${op.line}`, "table", operatorRows(op)),
    section("Findings", "ul", plan.findings.map((finding) => findingItem(finding, linkTo))),
    section("Fragments, and the rows that they send up", "table", tree.flows.length > 1 ? flowRows(tree, linkTo) : []),
    section("Rule walk", "ul", tree.walk.map(stepItem)),
    section("Estimates", "table", estimates),
    section("Note", "div", present(plan.remark)),
    section("Statement", "pre", present(plan.statement)),
  ];
}
