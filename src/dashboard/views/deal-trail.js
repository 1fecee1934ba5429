import { currencyChangesSince, latestOfTrail } from '../../events/trail-queries.js';
import { ACTIONS } from '../../events/trail.js';
import { changesInWords } from './term-words.js';

/** @import { Standing } from '../../deals/standing.js' */
/** @import { TrailEntry } from '../../events/trail.js' */
/** @import { Queries } from '../../platform/db/database.js' */

const MOST_ENTRIES = 100;

/**
 * A voided payment is named by what it was, and not as a list of things that are no longer set.
 * @param {TrailEntry['changes']} changes
 */
const asRecorded = (changes) =>
  Object.fromEntries(
    Object.entries(changes).map(([name, { from, to }]) => [
      name,
      to === null ? { from: null, to: from } : { from, to },
    ]),
  );

/**
 * A deal's trail in words, the latest first, each amount in the currency of its time. An earlier
 * deal with the same id is no part of it.
 * @param {Queries} db
 * @param {Standing} deal
 */
export async function loadDealTrail(db, deal) {
  const latest = await latestOfTrail(db, deal, MOST_ENTRIES + 1);
  const removal = latest.findIndex(({ action }) => action === 'deal.removed');
  const own = removal < 0 ? latest : latest.slice(0, removal);
  const shown = own.slice(0, MOST_ENTRIES);
  const currencyChanges = await currencyChangesSince(db, deal.collectionId, shown.at(-1)?.id ?? 0);

  let { currency } = deal;
  const trail = [...shown, ...currencyChanges]
    .sort((a, b) => b.id - a.id)
    .map(({ at, author, action, changes }) => {
      const entry = { at, author, action: ACTIONS[action] };
      if (action !== 'collection.changed') {
        const text = changesInWords(
          action === 'payment.voided' ? asRecorded(changes) : changes,
          currency,
        );
        return { ...entry, text };
      }
      currency = /** @type {string | null} */ (changes.currency.from);
      return { ...entry, text: changesInWords({ currency: changes.currency }, null) };
    });
  return { trail, longerTrail: own.length > MOST_ENTRIES };
}
