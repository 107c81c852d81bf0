// Ties the views to the address: #3 is the third item, and #3/1/18 operator 18 of its first tree.
/* global readBlocks, readDetail, byId, make, Viewer, describe, Overview */

/** @type {Row[]} */
const allRows = readBlocks("row");
/** @type {Fault[]} */
const allFaults = readBlocks("fault");
/** @type {Summary} */
const runSummary = readBlocks("summary")[0];
const isSingle = allRows.length === 1 && !allFaults.length && !allRows[0].phases;

/** @type {{number: number, detail: Detail, viewers: Viewer[]} | null} */
let opened = null;
/** @type {[Viewer, number][]} */
let found = [];

/**
 * @param {number} number
 * @param {number} tree
 */
function linker(number, tree) {
  return (/** @type {number} */ id) => `#${number}/${tree + 1}/${id}`;
}

/** @param {number} number */
function openItem(number) {
  const detail = readDetail(number - 1);
  if (!detail) return null;
  const row = allRows[number - 1];
  const viewers = detail.trees.map(
    (tree, i) => new Viewer(tree, (position) => location.replace(linker(number, i)(tree.plan.operators[position].id)))
  );
  const status = make("span", { class: `status ${row.grade}` }, row.status);
  byId("title").replaceChildren(status, " ", make("b", {}, row.place), ` ${row.subject}`);
  byId("trees").replaceChildren(...viewers.map((viewer) => viewer.element));
  byId("search").value = byId("matches").textContent = "";
  found = [];
  for (const viewer of viewers) viewer.start();
  viewers[viewers.length - 1].svg.focus();
  return { number, detail, viewers };
}

function followAddress() {
  const [given, tree, id] = location.hash.slice(1).split("/").map(Number);
  const number = isSingle ? 1 : given;
  const isItem = Boolean(allRows[number - 1]) && !allRows[number - 1].phases;
  byId("item").hidden = !isItem;
  byId("overview").hidden = isItem;
  if (!opened || opened.number !== number) opened = isItem ? openItem(number) : null;
  if (!opened) return;
  const { detail, viewers } = opened;
  const side = viewers[tree - 1] ? tree - 1 : viewers.length - 1;
  const viewer = viewers[side];
  const linked = viewer.positions.get(id);
  const position = linked === undefined ? viewer.tree.worst : linked;
  for (const other of viewers) other.choose(other === viewer ? position : -1);
  byId("panel").replaceChildren(...describe(detail, viewer.tree, viewer.tree.plan.operators[position], linker(number, side)));
}

function findOperators() {
  const words = byId("search").value.trim().toLowerCase();
  found = (opened ? opened.viewers : []).flatMap((viewer) =>
    viewer.search(words).map((position) => /** @type {[Viewer, number]} */ ([viewer, position]))
  );
  byId("matches").textContent = words && `${found.length} found; Enter goes to the next`;
}

/** @param {KeyboardEvent} event */
function goToNextFound(event) {
  const next = event.key === "Enter" && found.shift();
  if (!next) return;
  found.push(next);
  next[0].onChoose(next[1]);
}

/** The dark theme is the one media rule on colours, so forcing a theme is rewriting its condition. */
function themeSwitch() {
  const rules = /** @type {CSSMediaRule[]} */ (Array.from(document.styleSheets[0].cssRules));
  const media = rules.filter((rule) => rule.media && rule.media.mediaText.includes("dark"))[0].media;
  return () => {
    const isDark = !matchMedia(media.mediaText).matches;
    media.mediaText = isDark ? "all" : "not all";
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  };
}

byId("home").textContent = document.title;
byId("totals").textContent = runSummary.words;
byId("back").hidden = isSingle;
byId("theme").addEventListener("click", themeSwitch());
byId("search").addEventListener("input", findOperators);
byId("search").addEventListener("keydown", goToNextFound);
addEventListener("hashchange", followAddress);
new Overview(allRows, runSummary, allFaults);
followAddress();
