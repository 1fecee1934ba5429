import { figure, pairedRatio, spread, withSpread } from './figures.js';

/** @typedef {'met' | 'inconclusive' | 'missed' | 'not measured'} Verdict */
/** @typedef {{ name: string, measured: string, target: string, verdict: Verdict }} Target */
/** @typedef {{ least?: number, most?: number, unit?: string, errors?: number }} Bound */

/**
 * A target is met or missed only if the whole range of its figure lies on one side of the bound.
 * @param {string} name
 * @param {import('./figures.js').Spread} values
 * @param {Bound} bound
 * @returns {Target}
 */
function judge(name, values, { least, most, unit = '', errors = 0 }) {
  const within = (/** @type {number} */ value) =>
    value >= (least ?? 0) && value <= (most ?? Infinity);
  const ends = [values.low, values.high].filter(within).length;
  return {
    name,
    measured: withSpread(values, unit) + (errors ? `, with ${figure(errors)} errors` : ''),
    target: `${least === undefined ? '≤' : '≥'} ${figure(least ?? Number(most))}${unit}`,
    verdict: errors > 0 || ends === 0 ? 'missed' : ends === 1 ? 'inconclusive' : 'met',
  };
}

/** @type {(name: string, values: number[], bound: Bound) => Target} of a figure from each round */
export const figureTarget = (name, values, bound) => judge(name, spread(values), bound);

/**
 * `those` is undefined when the program to compare with is not installed.
 * @type {(name: string, these: number[], those: number[] | undefined, bound: Bound) => Target}
 */
export function ratioTarget(name, these, those, bound) {
  const target = judge(name, pairedRatio(these, those ?? these), { ...bound, unit: '×' });
  return those ? target : { ...target, measured: 'n/a', verdict: 'not measured' };
}

/**
 * A wait beside other work, which may be either a multiple of the wait alone or simply short.
 * @param {string} name
 * @param {{ beside: number[], alone: number[], errors?: number }} ms
 * @param {{ times: number, ms: number }} most
 * @returns {Target}
 */
export function waitTarget(name, { beside, alone, errors }, most) {
  const both = [
    ratioTarget(name, beside, alone, { most: most.times, errors }),
    figureTarget(name, beside, { most: most.ms, unit: ' ms', errors }),
  ];
  const has = (/** @type {Verdict} */ verdict) => both.some((one) => one.verdict === verdict);
  return {
    name,
    measured: both.map(({ measured }) => measured).join(', '),
    target: both.map(({ target }) => target).join(' or '),
    verdict: has('met') ? 'met' : has('inconclusive') ? 'inconclusive' : 'missed',
  };
}

/**
 * Plays the usual number of rounds, and as many again while a target is inconclusive.
 * @param {Pick<import('./report.js').Bench, 'rounds' | 'batches' | 'progress'>} bench
 * @param {(round: number, targets: Target[]) => Promise<unknown>} play gets the targets as last judged
 * @param {() => Target[]} targetsOf
 */
export async function inRounds({ rounds, batches, progress }, play, targetsOf) {
  /** @type {Target[]} */
  let targets = [];
  for (let round = 1; round <= batches * rounds; round++) {
    progress(`round ${round}`);
    await play(round, targets);
    if (round % rounds > 0) continue;
    targets = targetsOf();
    if (targets.every(({ verdict }) => verdict !== 'inconclusive')) break;
  }
  return targets;
}
