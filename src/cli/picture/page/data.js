// What html.c and blocks.c write into the page. The scripts in this folder are joined into one.
"use strict";
/* exported readList, readDetail */

/**
 * @typedef {{state: string, time: string}} Phase
 * @typedef {object} Cell
 * @property {string} heading
 * @property {number | null} value
 * @property {boolean} [isBound] It is only a lower bound.
 * @property {string} [unit] Values in different units do not compare.
 * @property {string} [factorOf] The estimate that was multiplied by the value.
 *
 * @typedef {object} Row
 * @property {string} status
 * @property {string} grade pass, note, warning, undecided or failure.
 * @property {string} place
 * @property {string} subject
 * @property {string} note
 * @property {string} words Its whole statement, tables, findings and rules, for the filter.
 * @property {Cell[]} cells
 * @property {string[]} [causes] A diff's.
 * @property {string} [tally] What the totals call its status. These four are a replay's.
 * @property {string} [id]
 * @property {string} [service]
 * @property {Phase[]} [phases]
 * @typedef {{row: Row, number: number}} Item The number counts from 1.
 *
 * @typedef {{id: number, name: string, kind: string, line: number, table: string | null,
 *   children: number[], tokens: [string, string][]} & Record<string, unknown>} Operator
 * @typedef {{id: string, severity: string, operator: number, message: string, help: string,
 *   fix: string | null}} Finding
 * @typedef {{value: number | boolean | null, quality: string, unit: string}} Estimate
 * @typedef {{file: string, line: number, layout: string, statement: string | null, remark?: string,
 *   operators: Operator[], findings: Finding[], estimates: Record<string, Estimate>}} Plan
 * @typedef {{label: string, top: number, parent: number | null, hue: number, rows: number | null}} Flow
 * @typedef {{name: string, effect: string, result: string, conditions: string[]}} Step
 * @typedef {object} Tree
 * @property {string} label
 * @property {string} drawing
 * @property {string | null} measure
 * @property {number} worst
 * @property {number | null} cause The position of the operator to blame, or of what changed.
 * @property {boolean} hasLines
 * @property {number[][] | null} predicates Which of each operator's tokens are; null if none can be.
 * @property {Plan} plan
 * @property {Flow[]} flows
 * @property {Step[]} walk
 * @typedef {{reasons: string, trees: Tree[]}} Detail
 *
 * @typedef {{file: string, line: number | null, message: string}} Fault
 * @typedef {{table: string, scans: number, full_scans: number | null, unknown_scans: number,
 *   rows: Estimate}} Table
 * @typedef {{words: string, note?: string, tables?: Table[],
 *   causes?: {cause: string, plans: number, regressed: number}[]}} Summary
 */

/**
 * @param {Element} block
 * @returns {Promise<any>}
 */
async function readBlock(block) {
  const text = block.textContent || "";
  if (block.getAttribute("type") === "application/json") return JSON.parse(text);
  const packed = new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]);
  const inflate = new /** @type {any} */ (window).DecompressionStream("deflate");
  return new Response(/** @type {any} */ (packed.stream()).pipeThrough(inflate)).json();
}

/**
 * @param {string} kind
 * @returns {Promise<any[]>}
 */
async function readList(kind) {
  return (await Promise.all(Array.from(document.querySelectorAll(`script.${kind}`), readBlock))).flat();
}

/**
 * @param {number} position
 * @returns {Promise<Detail | null>}
 */
async function readDetail(position) {
  for (const block of document.querySelectorAll("script.details")) {
    const count = Number(block.getAttribute("data-count"));
    if (position < count) return (await readBlock(block))[position];
    position -= count;
  }
  return null;
}
