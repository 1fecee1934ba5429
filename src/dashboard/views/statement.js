import { randomUUID } from 'node:crypto';
import { listShares } from '../../access/share-queries.js';
import { showShare } from '../../access/shares.js';
import { runHolding } from '../../deals/bills/bills.js';
import { loadDeals, windowsPricedElsewhere } from '../../deals/deal-queries.js';
import { dealTag, showDeal } from '../../deals/deal.js';
import { hasDelivered } from '../../deals/deliverables.js';
import { dependsOnViews } from '../../deals/pricing.js';
import { listPayments } from '../../deals/record-queries.js';
import { requireStanding } from '../../deals/standing-queries.js';
import { loadHeadings } from '../../events/event-queries.js';
import { isOnMainNetwork } from '../../networks/networks.js';
import { hasGone, videoAsCounted } from '../../videos/video.js';
import { dealName } from '../format.js';
import { render } from '../render.js';
import { loadDealTrail } from './deal-trail.js';
import { deliveryRows } from './delivery-words.js';
import { agreedInWords, basisInWords, doubtInWords } from './evidence-words.js';
import { subjectOf } from './forms.js';
import { expectedInWords, needsEnding, needsReadings } from './campaign-words.js';
import { dealSales } from './deal-sales.js';
import { flagOnPage } from './notices.js';
import { latestSettlements, settlementRows, statementMoney } from './statement-parts.js';
import { statementTerms } from './term-words.js';
import { watchingOf } from './watching.js';

/** @import { Part } from '../../deals/deal.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { FormRequest } from './forms.js' */

const MOST_ELSEWHERE = 20;

/**
 * The videos that some flags are about, by the flag's code.
 * @param {ReturnType<typeof showDeal>['evidence']} evidence
 * @param {Part[]} parts in the same order
 */
function videosByFlag(evidence, parts) {
  return {
    count_needed: evidence.filter((_, index) => parts[index].countNeeded),
    unplaced_post: evidence.filter(
      ({ counted }, index) => counted === null || parts[index].place?.slot === null,
    ),
    video_unavailable: evidence.filter((_, index) => hasGone(videoAsCounted(parts[index].video))),
    video_unlisted: evidence.filter(({ status, gaps }) => status === 'unlisted' && gaps.length > 0),
    views_jumped: evidence.filter(({ jumped }) => jumped),
  };
}

/**
 * One deal with all its records, for the team.
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function statementPage(db, request) {
  const subject = await subjectOf(db, request);
  const key = { collectionId: request.id, id: String(request.dealId) };
  const standing = await requireStanding(db, key);
  const { currency } = standing;
  const [loaded] = await loadDeals(db, [standing]);
  const deal = showDeal(loaded);
  const pricedElsewhere = standing.sums.twice
    ? await windowsPricedElsewhere(db, key, MOST_ELSEWHERE)
    : [];
  return render('statement', {
    ...subject,
    ...(await watchingOf(db, loaded, Boolean(subject.collection.archived))),
    deal,
    dealTag: dealTag(loaded.terms, currency),
    who: dealName(deal, deal.evidence[0]?.title),
    agreedInWords,
    basisInWords,
    doubtInWords,
    hasOtherNetworks: !deal.videos.every(isOnMainNetwork),
    hasDelivered: hasDelivered(standing),
    needsEnding: needsEnding(deal),
    needsReadings: needsReadings(deal),
    expected: expectedInWords(deal),
    proposedCost: Number(standing.cost.proposed ?? 0),
    mayCostMore:
      Boolean(deal.commission) || (dependsOnViews(deal) && deal.estimatedViews === undefined),
    selling: await dealSales(db, standing, subject.collection),
    delivery: deliveryRows(deal, request.now),
    videosFlagged: videosByFlag(deal.evidence, loaded.parts),
    currency,
    now: request.now,
    ...statementTerms(loaded.terms, currency),
    ...statementMoney(deal, request.now),
    runs: Object.fromEntries(deal.bills.map(({ key: bill }) => [bill, runHolding(standing, bill)])),
    links: (await listShares(db, request.id, key.id)).map((row) => showShare(row, request.now)),
    flags: deal.flags.map(flagOnPage),
    dismissals: deal.dismissals.map(flagOnPage),
    settlements: settlementRows(await latestSettlements(db, standing), deal),
    pricedElsewhere,
    campaigns: await loadHeadings(db, pricedElsewhere),
    payments: await listPayments(db, key),
    // Made with the page, so that sending its form twice records one payment.
    paymentId: randomUUID(),
    ...(await loadDealTrail(db, standing)),
  });
}
