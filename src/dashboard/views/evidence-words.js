// What a deal's figures rest on, in words.
import { count, money, some, time } from '../format.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { ShownFigure } from '../../videos/milestones.js' */

/** @param {ShownFigure['before']} point */
const reading = (point) => `${count(point?.views)} on ${time(point?.at ?? null)}`;

/** @param {ShownFigure} figure */
export function basisInWords({ basis, views, before, after }) {
  switch (basis) {
    case 'measured':
      return `${reading(after)}, read as the window closed`;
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
