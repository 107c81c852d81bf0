// The words beside the pictures: why the plan got its result, the chosen operator, then its plan.
/* exported explain, describe */
/* global make, figure, cells, section, estimateWords, wholeRows */

/** @typedef {(id: number, words: string, attributes?: Record<string, string>) => HTMLElement} Linker */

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

/**
 * @param {Operator} op
 * @param {string} field
 */
function factWords(op, field) {
  const isTotal = field.endsWith("_rows");
  const hedge = field === "accessed_rows" && op.accessed_quality === "at_least" ? "at least " : "";
  return hedge + figure(isTotal ? wholeRows(op[field]) : op[field]);
}

/**
 * Predicates come first, as they mostly explain the rest.
 * @param {Tree} tree
 * @param {number} position
 */
function operatorRows(tree, position) {
  const op = tree.plan.operators[position];
  const predicates = tree.predicates ? tree.predicates[position] : [];
  const facts = Object.entries(OPERATOR_FACTS)
    .filter(([field]) => op[field] !== null && op[field] !== undefined)
    .map(([field, label]) => cells(label, factWords(op, field)));
  const tokens = op.tokens.map(([key, value], i) =>
    cells(make("span", { class: predicates.includes(i) ? "" : "faint" }, key), make("pre", {}, value))
  );
  const lacksPredicates = !tree.predicates && ["scan", "join"].includes(op.kind);
  const lack = make("span", { class: "faint" }, `Layout ${tree.plan.layout} prints none. A fuller layout shows them.`);
  return [
    ...(lacksPredicates ? [cells("predicates", lack)] : []),
    ...predicates.map((i) => tokens[i]),
    ...facts,
    ...tokens.filter((_, i) => !predicates.includes(i)),
  ];
}

/**
 * @param {Finding} finding
 * @param {Linker} link
 */
function findingItem(finding, link) {
  const help = make("div", { class: "faint" }, `Try: ${finding.help}.`);
  const fix = finding.fix ? [make("pre", { class: "fix" }, finding.fix)] : [];
  const heading = [make("b", {}, finding.id), ` (${finding.severity}) at `, link(finding.operator, `#${finding.operator}`)];
  return make("li", {}, ...heading, `: ${finding.message}.`, help, ...fix);
}

/**
 * Makes a link of each "hash join #7" and "(#7".
 * @param {string} text
 * @param {Map<number, string>} names Of the operators, by their ids.
 * @param {Linker} link
 */
function linkOperators(text, names, link) {
  const parts = [];
  let end = 0;
  for (const { 0: mention, 1: id, index = 0 } of text.matchAll(/#(\d+)\b/g)) {
    const name = names.get(Number(id));
    const isNamed = text.endsWith(`${name} `, index);
    if (!name || !(isNamed || text[index - 1] === "(")) continue;
    const start = isNamed ? index - name.length - 1 : index;
    parts.push(text.slice(end, start), link(Number(id), text.slice(start, (end = index + mention.length))));
  }
  return [...parts, text.slice(end)];
}

/**
 * The reasons that the terminal gives, with their indents.
 * @param {Detail} detail
 * @param {Linker} link To the last tree, which is the one that reasons name.
 */
function explain(detail, link) {
  const names = new Map(detail.trees[detail.trees.length - 1].plan.operators.map((op) => [op.id, op.name]));
  return detail.reasons.split("\n").filter(Boolean).map((line) => {
    const [, indent, words, fix] = /^( *)(.*?)(?:; fix: (.*))?$/.exec(line) || [];
    const attributes = { class: indent ? "" : "reason", style: `margin-left: ${indent.length / 2}em` };
    return make("div", attributes, ...linkOperators(words, names, link), fix ? make("pre", { class: "fix" }, fix) : "");
  });
}

/**
 * @param {Tree} tree
 * @param {Linker} link
 */
function flowRows(tree, link) {
  const deepestDrawn = 16;
  /** @type {number[]} */
  const depths = [];
  return tree.flows.map((flow) => {
    const depth = flow.parent === null ? 0 : depths[flow.parent] + 1;
    depths.push(depth);
    const style = `background: var(--hue${flow.hue})`;
    const swatch = link(tree.plan.operators[flow.top].id, flow.label, { class: "swatch", style });
    const indent = `margin-left: ${Math.min(depth, deepestDrawn)}em`;
    return cells(make("span", { style: indent }, depth ? "↑ " : "", swatch), /** @type {number | null} */ (wholeRows(flow.rows)));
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
 * @param {number} position
 * @param {Linker} link
 */
function describe(detail, tree, position, link) {
  const plan = tree.plan;
  const op = plan.operators[position];
  const findings = (/** @type {boolean} */ isHere) =>
    plan.findings.filter((finding) => (finding.operator === op.id) === isHere).map((finding) => findingItem(finding, link));
  const side = detail.trees.length > 1 ? `${tree.label}: ` : "";
  const present = (/** @type {string | null | undefined} */ text) => (text ? [text] : []);
  const estimates = Object.entries(plan.estimates).map(([name, estimate]) => cells(name, estimateWords(estimate)));
  return [
    make("h2", {}, `${side}${op.name} #${op.id}${tree.hasLines ? `, line ${op.line}` : ""}`),
    make("ul", { class: "here" }, ...findings(true)),
    make("table", { class: "operator" }, ...operatorRows(tree, position)),
    section("Findings at other operators", "ul", findings(false)),
    section("Statement", "pre", present(plan.statement)),
    section("Fragments, and the rows that they send up", "table", tree.flows.length > 1 ? flowRows(tree, link) : []),
    section("Rule walk", "ul", tree.walk.map(stepItem)),
    section("Estimates", "table", estimates),
    section("Note", "div", present(plan.remark)),
  ];
}
