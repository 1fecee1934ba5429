import { randomUUID } from 'node:crypto';
import { loadDeals, rivalWindows } from '../../deals/deal-queries.js';
import { showDeal } from '../../deals/deal.js';
import { listPayments, listSettlements } from '../../deals/record-queries.js';
import { CAUSES } from '../../deals/settlement.js';
import { requireStanding } from '../../deals/standing-queries.js';
import { loadHeadings } from '../../events/event-queries.js';
import { latestOfTrail } from '../../events/trail-queries.js';
import { ACTIONS } from '../../events/trail.js';
import { render } from '../render.js';
import { creatorOf } from './deal-rows.js';
import { subjectOf } from './forms.js';
import { flagOnPage } from './notices.js';
import { changesInWords, otherTermsInWords, priceInWords } from './term-words.js';
import { watchingOf } from './watching.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { FormRequest } from './forms.js' */

const MOST_SETTLEMENTS = 20;
const MOST_RIVALS = 20;
const MOST_ENTRIES = 100;

/**
 * A voided payment is named by what it was, and not as a list of things that are no longer set.
 * @param {Parameters<typeof changesInWords>[0]} changes
 */
const asRecorded = (changes) =>
  Object.fromEntries(
    Object.entries(changes).map(([name, { from, to }]) => [
      name,
      to === null ? { from: null, to: from } : { from, to },
    ]),
  );

/**
 * One deal with all its records. It prints as a statement for the creator.
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function statementPage(db, request) {
  const subject = await subjectOf(db, request);
  const key = { collectionId: request.id, id: String(request.dealId) };
  const standing = await requireStanding(db, key);
  const { currency, settlement } = standing;
  const [loaded] = await loadDeals(db, [standing]);
  const deal = showDeal(loaded);
  const after = Math.max(0, (settlement?.number ?? 0) - MOST_SETTLEMENTS);
  const trail = await latestOfTrail(db, key, MOST_ENTRIES + 1);
  const rivals = standing.sums.twice ? await rivalWindows(db, key, MOST_RIVALS) : [];
  return render('statement', {
    ...subject,
    ...(await watchingOf(db, loaded)),
    deal,
    creator: creatorOf(standing),
    currency,
    now: request.now,
    price: priceInWords(deal, currency),
    otherTerms: otherTermsInWords(
      {
        ...loaded.terms,
        agreed: undefined,
        windowDays: undefined,
        startsAt: undefined,
        makeGoods: undefined,
        channel: undefined,
        publishFrom: undefined,
      },
      currency,
    ),
    flags: deal.flags.map(flagOnPage),
    dismissals: deal.dismissals.map(flagOnPage),
    settlements: await listSettlements(db, key, { after, limit: MOST_SETTLEMENTS }),
    causes: CAUSES,
    rivals,
    campaigns: await loadHeadings(db, rivals),
    payments: await listPayments(db, key),
    // Made with the page, so that sending its form twice records one payment.
    paymentId: randomUUID(),
    trail: trail.slice(0, MOST_ENTRIES).map(({ at, author, action, changes }) => ({
      at,
      author,
      action: ACTIONS[action],
      text: changesInWords(action === 'payment.voided' ? asRecorded(changes) : changes, currency),
    })),
    longerTrail: trail.length > MOST_ENTRIES,
  });
}
