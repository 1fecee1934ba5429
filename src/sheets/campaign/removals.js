// An old sheet must not bring back a deal that was removed by hand.
import { dealInWords } from '../../deals/deal-names.js';
import { dealsByVideo } from '../../deals/video-holders.js';
import { nameKey } from '../../platform/text.js';
import { itemsOf } from '../answers.js';
import { warning } from '../warnings.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Warning } from '../warnings.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Placed } from './placing.js' */

const CODE = 'restores_deal';

/**
 * Finds the removed deal that a row's terms stand for: by a video, or by name if either has none.
 * @param {Terms[]} removed latest first
 * @returns {(terms: Terms) => Terms | undefined}
 */
export function removedDealFinder(removed) {
  const inOrder = removed.toReversed();
  const byVideo = dealsByVideo(inOrder);
  /** @param {Terms} terms */
  const nameOf = ({ creator, id }) => nameKey(creator ?? id);
  /** @param {Terms[]} deals */
  const byName = (deals) => new Map(deals.map((deal) => [nameOf(deal), deal]));
  const all = byName(inOrder);
  const booked = byName(inOrder.filter(({ videos }) => videos.length === 0));
  return (terms) =>
    terms.videos.map((video) => byVideo.get(video)).find(Boolean) ??
    (terms.videos.length === 0 ? all : booked).get(nameOf(terms));
}

/**
 * Leaves out each new deal that was removed by hand, and warns of it, until the user wants it back.
 * @param {Placed[]} placed is changed
 * @param {Terms[]} removed
 * @param {Sheet} sheet
 * @param {Memory} memory
 * @returns {Warning[]}
 */
export function guardRemovals(placed, removed, { entries }, { choices }) {
  const accepted = new Set(itemsOf(choices.accept));
  if (removed.length === 0 || accepted.has(CODE)) return [];
  const findRemoved = removedDealFinder(removed);
  const rowsFrom = new Map(entries.map(({ rows }) => [rows[0], rows]));
  return placed.splice(0).flatMap((place) => {
    const deal = place.old ? undefined : findRemoved(place.terms);
    const accepting = `${CODE}:${deal?.id}`;
    if (!deal || accepted.has(accepting)) {
      placed.push(place);
      return [];
    }
    const rows = rowsFrom.get(place.row) ?? [place.row];
    return warning(CODE, {
      detail: `Row ${place.row} would bring back ${dealInWords(deal)}, which was removed by hand. Is the sheet out of date?`,
      rows,
      answers: [
        { label: 'Yes, leave it out', parameter: 'skipRows', value: rows.join() },
        { label: 'No, bring it back', parameter: 'accept', value: accepting },
      ],
    });
  });
}
