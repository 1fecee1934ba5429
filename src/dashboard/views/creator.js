import { MAX_NOTES } from '../../creators/creator-input.js';
import { requireCreator } from '../../creators/creator-queries.js';
import { creatorTag, openPayeeChange } from '../../creators/creator.js';
import { findLatest } from '../../deals/filter-queries.js';
import { latestOfCreator } from '../../events/trail-queries.js';
import { ACTIONS } from '../../events/trail.js';
import { withTotals } from '../../reports/all-creators.js';
import { findCreatorsAnywhere, readSearch } from '../../reports/search-queries.js';
import { render } from '../render.js';
import { dealRowsOf } from './deal-rows.js';
import { pageIn } from './pages.js';
import { salesFigures } from './sales.js';
import { changesInWords } from './term-words.js';

/** @import { showCreator } from '../../creators/creator.js' */
/** @import { TrailRow } from '../../events/trail.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

const PAGE = 50;
const MOST_ENTRIES = 50;
const MOST_FOUND = 10;

/** @param {TrailRow} entry */
function entryInWords({ at, author, action, changes: { merged, ...changes } }) {
  const other = /** @type {ReturnType<typeof showCreator> | undefined} */ (merged?.to);
  const details =
    other && [other.name, other.email, other.payeeName, other.payeeId].filter(Boolean);
  const words = [details && `With: ${details.join(', ')}`, changesInWords(changes, null)];
  return { at, author, action: ACTIONS[action], text: words.filter(Boolean).join(' · ') };
}

/**
 * One creator's record, with all their deals.
 * @param {Queries} db
 * @param {{ frame: Frame, id: string, page?: number, merge?: string }} request `merge` searches for another to merge
 */
export async function creatorPage(db, { frame, id, page: wanted, merge = '' }) {
  const stored = await requireCreator(db, id);
  const [creator] = await withTotals(db, [stored]);
  const page = pageIn(
    { total: creator.deals + creator.proposedDeals, limit: PAGE, page: wanted },
    `/creator/${id}`,
    {},
  );
  const search = readSearch(merge);
  const found = search && (await findCreatorsAnywhere(db, search, MOST_FOUND + 1));
  const trail = await latestOfCreator(db, id, MOST_ENTRIES + 1);
  return render('creator', {
    ...{ frame, creator, page, merge },
    etag: creatorTag(stored),
    results: creator.totals.flatMap(({ sales, currency }) =>
      sales ? { currency, figures: salesFigures(sales, currency) } : [],
    ),
    payeeChange: openPayeeChange(stored),
    longestNotes: MAX_NOTES,
    found: found?.filter((other) => other.id !== id).slice(0, MOST_FOUND),
    deals: await dealRowsOf(db, await findLatest(db, { creator: id }, page)),
    trail: trail.slice(0, MOST_ENTRIES).map(entryInWords),
    wholeTrail: trail.length > MOST_ENTRIES && `/audit?creator=${id}`,
  });
}
