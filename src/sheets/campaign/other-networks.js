// The questions that rows of other networks than the main one can raise.
import { isOnMainNetwork } from '../../networks/networks.js';
import { itemsOf } from '../answers.js';
import { rowsInWords, warning } from '../warnings.js';

/** @import { Memory } from '../answers.js' */
/** @import { Skipped } from '../table.js' */
/** @import { Warning } from '../warnings.js' */
/** @import { Sheet } from './merge.js' */

const MOST_SKIPPED = 500;

/** @param {number[]} rows */
const leavingOut = (rows) => ({
  label: 'Leave that out',
  parameter: 'skipRows',
  value: rows.slice(0, MOST_SKIPPED).join(),
});

/**
 * Such a row may have a fee, which would drop out of its deal.
 * @param {Skipped[]} postless rows that link to a profile or a Story
 * @returns {Warning[]}
 */
export function postlessWarnings(postless) {
  if (postless.length === 0) return [];
  const rows = postless.map(({ row }) => row);
  const detail = `${rowsInWords(rows)} cannot be read, as ${postless[0].reason}. Mend that, or leave it out?`;
  return [warning('no_post', { detail, rows, answers: [leavingOut(rows)] })];
}

/**
 * So may one whose post is still to come. Only deliverables say what its deal must wait for.
 * @param {number[]} rows
 * @returns {Warning[]}
 */
export function awaitedWarnings(rows) {
  if (rows.length === 0) return [];
  const detail = `${rowsInWords(rows)} would be left out with any price, as there is no link yet and the platform is not YouTube. To have a deal wait for such a post, give its deliverables on that row too, under "Agreed deliverables", as in "video; reel". Or read it as it is?`;
  const reading = {
    label: 'Read it, with its price',
    parameter: 'keepRows',
    value: rows.slice(0, MOST_SKIPPED).join(),
  };
  return [warning('awaited_post', { detail, rows, answers: [reading, leavingOut(rows)] })];
}

/**
 * Rows that an earlier import left out may have been paid some other way, so they do not join a
 * campaign unasked.
 * @param {Sheet} sheet
 * @param {string[]} stored the campaign's videos
 * @param {Memory & { isFirst: boolean }} memory `isFirst` if the campaign has had no sheet
 * @returns {Warning[]}
 */
export function guardOtherNetworks({ entries, exported }, stored, memory) {
  const { choices, remembered, remember, isFirst } = memory;
  if (exported) return [];
  remember.readsNetworks = 'true';
  if (isFirst || remembered.readsNetworks || itemsOf(choices.accept).includes('other_networks'))
    return [];
  const known = new Set(stored);
  const rows = entries.flatMap(({ rows: own, terms }) =>
    terms.videos.some((video) => !isOnMainNetwork(video) && !known.has(video)) ? own : [],
  );
  if (rows.length === 0) return [];
  return [
    warning('other_networks', {
      detail: `${rowsInWords(rows)} would add posts of other networks, with their prices, which the last import left out. Are they to be read? If not, take them out of the sheet.`,
      flag: 'it gains posts of other networks, which the last import left out',
      rows,
      answers: [{ label: 'Read them', parameter: 'accept', value: 'other_networks' }],
    }),
  ];
}
