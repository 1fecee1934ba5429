// What a deal's figures rest on, in words.
import { doubtedUntil } from '../../deals/windows/sound-figures.js';
import { count, money, some, time } from '../format.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { ShownFigure } from '../../videos/milestones.js' */

/** @param {ShownFigure['before']} point */
const reading = (point) => `${count(point?.views)} on ${time(point?.at ?? null)}`;

/** @param {ShownFigure} figure */
export function basisInWords({ basis, views, before, after, leftOut }) {
  if (leftOut && views === null)
    return `${basis === 'pending' ? 'not final' : 'unknown'}${before ? `, after ${reading(before)}` : ''}`;
  switch (basis) {
    case 'measured':
      return `${reading(after)}, read as the window closed`;
    case 'entered':
      return `${reading(after)}, the first reading after its deadline`;
    case 'interpolated':
      return `${count(views)}, estimated between ${reading(before)} and ${reading(after)}`;
    case 'lastSeen':
      return `${reading(before)}, its last reading before it became unavailable or hid its views`;
    case 'pending':
      return before ? `${reading(before)}, its latest reading` : 'unknown, as it has no reading';
    case 'expired':
      return 'unknown, as its readings have passed retention';
    default:
      return 'unknown, as it was not read near the close of its window';
  }
}

/**
 * What became of a reading that was far off the line of the day before.
 * @param {ShownFigure} figure
 */
export function doubtInWords({ basis, leftOut, jumped }) {
  if (jumped && basis === 'entered')
    return 'A reading from before it, or from the day after, is over twice as high.';
  const line = 'far off the line of the previous day’s readings';
  if (!leftOut) return jumped ? `That was ${line}, and the views stayed there.` : '';
  const fate =
    basis === 'pending'
      ? `Readings until ${time(doubtedUntil(Date.parse(leftOut.at)))} decide whether it counts.`
      : 'No later reading bore it out, so it is left out.';
  return `The reading of ${reading(leftOut)} was ${line}. ${fate}`;
}

/**
 * @param {NonNullable<Terms['agreed']>} agreed
 * @param {string | null} currency
 */
export function agreedInWords({ views, owed }, currency) {
  const figures = [
    views !== undefined && some(views, 'view'),
    owed !== undefined && money(owed, currency),
  ];
  return figures.filter(Boolean).join(' and ');
}

/** What templates/evidence.eta needs. */
export const evidenceWords = { agreedInWords, basisInWords, doubtInWords };
