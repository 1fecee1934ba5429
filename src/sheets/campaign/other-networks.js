import { isOnMainNetwork } from '../../networks/networks.js';
import { accepts } from '../answers.js';
import { accepting, rowsInWords, warning } from '../questions.js';

/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet } from './merge.js' */

/**
 * Rows that an earlier import left out may have been paid some other way, so they do not join a
 * campaign unasked.
 * @param {Sheet} sheet
 * @param {string[]} stored the campaign's videos
 * @param {Memory & { isFirst: boolean }} memory `isFirst` if the campaign has had no sheet
 * @returns {Question[]}
 */
export function guardOtherNetworks({ entries, exported }, stored, memory) {
  const { choices, remembered, remember, isFirst } = memory;
  if (exported) return [];
  remember.readsNetworks = 'true';
  if (isFirst || remembered.readsNetworks || accepts(choices, 'other_networks')) return [];
  const known = new Set(stored);
  const rows = entries.flatMap(({ rows: own, terms, implied }) =>
    implied?.includes('deliverables') ||
    terms.videos.some((video) => !isOnMainNetwork(video) && !known.has(video))
      ? own
      : [],
  );
  if (rows.length === 0) return [];
  return [
    warning('other_networks', {
      detail: `${rowsInWords(rows)} would add posts of other networks, with their prices, which the last import left out. Are they to be read? If not, take them out of the sheet.`,
      flag: 'it gains posts of other networks, which the last import left out',
      rows,
      answers: [accepting('Read them', 'other_networks')],
    }),
  ];
}
