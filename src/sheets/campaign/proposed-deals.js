// What a sheet may do to a deal that is only proposed, and to one that it calls so.
import { dealInWords } from '../../deals/deal-names.js';
import { accepts, itemsOf, memorised, recalled } from '../answers.js';
import { accepting, warning } from '../questions.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Placed } from './placing.js' */

const GOES_BACK = 'back_to_proposed';
const HAS_VIDEO = 'still_proposed';

/**
 * Keeps a deal that is under way from going back to being proposed, and asks about a proposed one
 * that gets a video from a row with no status.
 * @param {Placed[]} placed are changed
 * @param {Sheet} sheet
 * @param {Set<string>} recorded the deals that have payments or settlements
 * @param {Memory} memory
 * @returns {Question[]}
 */
export function guardStages(placed, sheet, recorded, { choices, remembered, remember }) {
  const chosen = new Set(itemsOf(choices.keepDeals));
  const before = new Set(recalled(remembered, 'keptStages'));
  // An export does not show that the user's own sheet has caught up.
  const after = new Set(sheet.exported ? before : []);
  const saysProposed = new Set(
    sheet.entries.flatMap(({ rows, terms }) => (terms.proposed ? rows : [])),
  );
  /** @type {(code: string, deal: Terms) => boolean} */
  function isKept(code, { id }) {
    const answer = `${code} ${id}`;
    if (chosen.has(id) || before.has(answer)) after.add(answer);
    return after.has(answer);
  }

  const warnings = placed.flatMap((place) => {
    const { row, old, terms, whole } = place;
    if (whole || !terms.proposed) return [];
    if (old && !saysProposed.has(row)) {
      if (terms.videos.length === 0) return [];
      if (accepts(choices, 'books_deal', old.id)) {
        delete terms.proposed;
        return [];
      }
      dropVideos(terms);
      return isKept(HAS_VIDEO, old) ? [] : stillProposed(row, old);
    }
    if (old && !old.proposed) {
      const hasRecords = recorded.has(old.id);
      const isUnderWay = sheet.underWay.has(old.id) && !accepts(choices, GOES_BACK, old.id);
      if (hasRecords || isUnderWay) {
        // What is still being negotiated is no price for it either.
        place.terms = old;
        return isKept(GOES_BACK, old) ? [] : backToProposed(row, old, hasRecords);
      }
    }
    dropVideos(terms);
    return [];
  });
  remember.keptStages = memorised(after);
  return warnings;
}

/** A proposed deal has none. @param {Terms} terms is changed */
function dropVideos(terms) {
  terms.videos = [];
  delete terms.startsAt;
  delete terms.makeGoods;
}

/** @type {(row: number, deal: Terms, hasRecords: boolean) => Question} */
function backToProposed(row, deal, hasRecords) {
  const cause = hasRecords ? 'has a payment or a settlement' : 'is under way';
  return warning(GOES_BACK, {
    detail: `Row ${row} is only proposed, but ${dealInWords(deal)} ${cause}, so it is kept as it is. Is the sheet out of date? A further deal with that creator needs a row of its own.`,
    flag: 'its row says that it is only proposed, which was not applied',
    rows: [row],
    deals: [deal.id],
    answers: [
      { label: 'Yes, keep it booked', parameter: 'keepDeals', value: deal.id },
      ...(hasRecords
        ? []
        : [accepting('No, it is only proposed and has no video', `${GOES_BACK}:${deal.id}`)]),
    ],
  });
}

/** @type {(row: number, deal: Terms) => Question} */
function stillProposed(row, deal) {
  return warning(HAS_VIDEO, {
    detail: `Row ${row} has a video, but ${dealInWords(deal)} is only proposed, so it does not get that, and nothing is owed for it. Has it been booked?`,
    rows: [row],
    answers: [
      accepting('Yes, book it', `books_deal:${deal.id}`),
      { label: 'No, keep it proposed', parameter: 'keepDeals', value: deal.id },
    ],
  });
}

/**
 * A proposal that was made on a page is no part of the sheet until a row stands for it, so it stays.
 * One that the sheet had goes with its row.
 * @param {Placed[]} placed is added to
 * @param {Terms[]} stored
 * @param {Sheet} sheet
 * @param {Memory} memory
 */
export function keepOtherProposals(placed, stored, { exported }, { remembered, remember }) {
  const fromSheet = new Set(recalled(remembered, 'proposedDeals'));
  if (!exported)
    remember.proposedDeals = memorised(
      placed.flatMap(({ terms }) => (terms.proposed ? terms.id : [])),
    );
  const others = stored.filter(({ id, proposed }) => proposed && !fromSheet.has(id));
  if (others.length === 0) return;
  const matched = new Set(placed.map(({ old }) => old));
  for (const deal of others.filter((one) => !matched.has(one)))
    placed.push({ row: Infinity, terms: deal, old: deal, whole: true });
}
