import { figure } from './figures.js';

/**
 * What a scenario is given.
 * @typedef {object} Bench
 * @property {import('./scope.js').Scope} scope ends with the scenario
 * @property {import('./scope.js').Scope} session ends with the whole run
 * @property {number} seconds of one round
 * @property {number} rounds
 * @property {number} batches an inconclusive target gets up to this many times the rounds
 * @property {number} soakSeconds
 * @property {(count: number) => number} sized shrinks a data set in a trial run
 * @property {'wrk' | 'autocannon'} tool
 * @property {'vegeta' | 'built-in'} pacer
 * @property {string} [release] the folder of a release's installed checkout
 * @property {(text: string) => void} progress
 */

/** @import { Target } from './targets.js' */

/**
 * @typedef {object} Report
 * @property {string[]} blocks paragraphs and tables, in Markdown
 * @property {string} method the tool and the repetitions
 * @property {Target[]} [targets]
 * @property {{ label: string, value: number }[]} [chart] requests a second
 */

/** @typedef {{ title: string, run: (bench: Bench) => Promise<Report> }} Scenario */

/**
 * A Markdown table, padded so that it reads well in a terminal too.
 * @param {string[]} head
 * @param {(string | number)[][]} rows
 */
export function table(head, rows) {
  const cells = [head, ...rows].map((row) =>
    row.map((c) => (typeof c === 'number' ? figure(c) : c)),
  );
  const widths = head.map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return cells.map((row) => `| ${row.map((c, i) => c.padEnd(widths[i])).join(' | ')} |`).join('\n');
}

export const TARGET_HEAD = ['workload', 'measured (range)', 'target', 'result'];

/** @param {Target} target */
export const targetRow = ({ name, measured, target, verdict }) => [
  name,
  measured,
  target,
  verdict === 'missed' ? '**missed**' : verdict,
];

/** @param {Bench} bench */
export const roundsMethod = ({ rounds }) => `median of at least ${rounds} alternating rounds`;

/** @param {Bench} bench */
export const closedLoopMethod = (bench) =>
  `${bench.tool}, ${roundsMethod(bench)} of ${bench.seconds} s`;
