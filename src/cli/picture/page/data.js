// What html.c writes into the page. The scripts in this folder are joined into one.
"use strict";
/* exported readBlocks, readDetail */

/**
 * @typedef {{state: string, time: string}} Phase
 * @typedef {object} Row
 * @property {string} status
 * @property {string} grade pass, note, warning or failure.
 * @property {string} place
 * @property {string} subject
 * @property {string} note
 * @property {Record<string, number | null>} figures By their headings.
 * @property {string[]} bounds The headings of those that are only lower bounds.
 * @property {string} [id] These three are a replay's.
 * @property {string} [service]
 * @property {Phase[]} [phases]
 *
 * @typedef {{id: number, name: string, line: number, table: string | null, children: number[],
 *   tokens: [string, string][]} & Record<string, unknown>} Operator
 * @typedef {{id: string, severity: string, operator: number, message: string, help: string,
 *   fix: string | null}} Finding
 * @typedef {{value: number | boolean | null, quality: string, unit: string}} Estimate
 * @typedef {{file: string, line: number, statement: string | null, remark?: string,
 *   operators: Operator[], findings: Finding[], estimates: Record<string, Estimate>}} Plan
 * @typedef {{label: string, top: number, parent: number | null, hue: number, rows: number | null}} Flow
 * @typedef {{name: string, effect: string, result: string, conditions: string[]}} Step
 * @typedef {{label: string, drawing: string, measure: string | null, worst: number, plan: Plan,
 *   flows: Flow[], walk: Step[]}} Tree
 * @typedef {{reasons: string, trees: Tree[]}} Detail
 *
 * @typedef {{file: string, line: number | null, message: string}} Fault
 * @typedef {{words: string, note?: string,
 *   causes?: {cause: string, plans: number, regressed: number}[],
 *   tables?: {table: string, scans: number, full_scans: number, rows: Estimate}[]}} Summary
 */

/**
 * @param {string} kind
 * @returns {any[]}
 */
function readBlocks(kind) {
  return Array.from(document.querySelectorAll(`script.${kind}`), (block) => JSON.parse(block.textContent || ""));
}

/**
 * @param {number} position
 * @returns {Detail | null}
 */
function readDetail(position) {
  const block = document.querySelectorAll("script.detail")[position];
  return block ? JSON.parse(block.textContent || "") : null;
}
