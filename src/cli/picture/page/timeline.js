// A replay's time line: a lane for each query, under its service.
/* exported drawTimeline */
/* global make, button, statusBadge */

const PHASE_NAMES = ["waiting", "holding", "executing", "suspended", "cancelling"];
const STOPPED = /^(rejected|cancelled)/;
const DAY = 864e5;

/**
 * A trace that gives seconds and no dates counts from 1970.
 * @param {number} time
 */
function dayOf(time) {
  return time < 365 * DAY ? `day ${Math.floor(time / DAY) + 1}` : new Date(time).toISOString().slice(0, 10);
}

/**
 * Times have no zone, so they are read and written as UTC.
 * @param {Phase} phase
 */
function timeOf(phase) {
  return Date.parse(`${phase.time}Z`);
}

/**
 * @param {number} start
 * @param {number} span
 */
function axis(start, span) {
  const seconds = [0.001, 0.01, 0.1, 1, 5, 15, 60, 300, 600, 1800, 3600, 21600, 86400].find((step) => span / step <= 8000);
  const step = seconds ? seconds * 1000 : Math.ceil(span / 8 / DAY) * DAY;
  const [from, to] = step >= 6e4 ? [11, 16] : step >= 1000 ? [11, 19] : [14, 23];
  const ticks = [];
  for (let time = Math.ceil(start / step) * step; time < start + span; time += step) {
    const style = `left: ${(100 * (time - start)) / span}%`;
    ticks.push(make("span", { class: "tick", style }, step >= DAY ? dayOf(time) : new Date(time).toISOString().slice(from, to)));
  }
  const day = make("span", { class: "faint" }, dayOf(start));
  return make("div", { class: "lane" }, day, make("div", { class: "track faint" }, ...ticks));
}

/**
 * @param {Row} row
 * @param {number} start
 * @param {number} span
 * @param {() => void} goToRow
 */
function lane(row, start, span, goToRow) {
  const phases = row.phases || [];
  const bars = phases.map((phase, i) => {
    const isEnd = !PHASE_NAMES.includes(phase.state);
    const end = i + 1 < phases.length ? timeOf(phases[i + 1]) : isEnd ? timeOf(phase) : start + span;
    const width = (100 * (end - timeOf(phase))) / span;
    const style = `left: ${(100 * (timeOf(phase) - start)) / span}%; width: ${width}%`;
    const title = `${phase.state} from ${dayOf(timeOf(phase))}, ${phase.time.slice(11)}`;
    if (isEnd && !STOPPED.test(row.status)) return "";
    return make("span", { class: `phase ${isEnd ? "cancelling" : phase.state}`, style, title }, width > 14 ? phase.state : "");
  });
  const name = button(row.id || "", goToRow, { class: "link", title: row.subject });
  const track = make("div", { class: "track", title: row.note }, ...bars);
  track.addEventListener("click", goToRow);
  return make("div", { class: "lane" }, name, track, make("span", {}, statusBadge(row)));
}

/**
 * @param {Item[]} items
 * @param {(number: number) => void} goToRow
 */
function drawTimeline(items, goToRow) {
  const numbers = new Map(items.map(({ row, number }) => [row, number]));
  const timed = items.map(({ row }) => row).filter((row) => row.phases && row.phases.length);
  if (!timed.length) return [];
  const times = timed.flatMap((row) => (row.phases || []).map(timeOf));
  const start = times.reduce((a, b) => Math.min(a, b));
  const span = times.reduce((a, b) => Math.max(a, b)) - start || 1000;
  const startOf = (/** @type {Row} */ row) => timeOf((row.phases || [])[0]);
  timed.sort((a, b) => startOf(a) - startOf(b));
  const legend = make("div", { class: "bar" }, ...PHASE_NAMES.map((name) => make("span", { class: `phase ${name}` }, name)));
  const services = Array.from(new Set(timed.map((row) => row.service || "")), (service) => [
    make("h3", {}, service),
    ...timed.filter((row) => row.service === service).map((row) => lane(row, start, span, () => goToRow(numbers.get(row) || 0))),
  ]);
  return [legend, axis(start, span), ...services.flat()];
}
