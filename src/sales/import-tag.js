// Whether an import still does what its preview showed.
import { etagOf, namesTag } from '../platform/http/etag.js';
import { Problem } from '../platform/problems.js';

/** @import { OrderBook } from './book-queries.js' */

/**
 * Amounts that are still open are left out, as each reading of a video moves them.
 * @param {object} state
 * @param {OrderBook | null} state.book as it was before the import
 * @param {string[]} state.campaigns the ids of the client's
 * @param {{ collection: string, deal: string, to: { owed: number | null, currency: string | null } }[]} state.settling
 */
export function importTag({ book, campaigns, settling }) {
  const amounts = settling.map(({ collection, deal, to }) =>
    JSON.stringify([collection, deal, to.owed, to.currency]),
  );
  const orders = book && [book.importedAt, book.orders, book.through];
  return etagOf(JSON.stringify([orders, campaigns.toSorted(), amounts.sort()]));
}

/**
 * @param {string | undefined} ifMatch
 * @param {string} etag
 */
export function checkImportTag(ifMatch, etag) {
  if (ifMatch === undefined || namesTag(ifMatch, etag)) return;
  throw new Problem(
    'precondition_failed',
    'The client’s orders, its campaigns or the amounts that would settle have changed since the dry run. Repeat that, and check it. Nothing was stored.',
  );
}
