import { requireCollection } from '../../collections/collection-queries.js';
import { loadDeals } from '../../deals/deal-queries.js';
import { showDeal } from '../../deals/deal.js';
import { listPayments } from '../../deals/record-queries.js';
import { requireStanding } from '../../deals/standing-queries.js';
import { isOnMainNetwork } from '../../networks/networks.js';
import { shownToCreator } from '../../reports/audiences.js';
import { postTitle } from '../../videos/post-title.js';
import { dealName, time } from '../format.js';
import { render } from '../render.js';
import { deliveryRows } from './delivery-words.js';
import { agreedInWords, basisInWords, doubtInWords } from './evidence-words.js';
import { latestSettlements, settlementRows, statementMoney } from './statement-parts.js';
import { statementTerms } from './term-words.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { FormRequest } from './forms.js' */

const MOST_CHECKS = 200;

/** @type {(what: string, gaps: { from: string, to: string | null }[]) => string[]} */
const gapsInWords = (what, gaps) =>
  gaps.map(({ from, to }) =>
    to ? `${what} from ${time(from)} to ${time(to)}.` : `${what} since ${time(from)}.`,
  );

/**
 * A deal's statement as its creator sees it, through their link or on paper. All of it is made from
 * what `shownToCreator` lets through.
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function creatorsStatement(db, { id, dealId, frame, now }) {
  const collection = await requireCollection(db, id);
  const standing = await requireStanding(db, { collectionId: id, id: String(dealId) });
  const [loaded] = await loadDeals(db, [standing]);
  const { campaign, deal, payments, settlements } = shownToCreator({
    campaign: { name: collection.name || id, currency: collection.currency },
    deal: showDeal(loaded),
    payments: (await listPayments(db, standing))
      .filter(({ voidedAt }) => !voidedAt)
      .sort((a, b) => Date.parse(a.paidAt) - Date.parse(b.paidAt)),
    settlements: await latestSettlements(db, standing),
  });
  const { currency } = campaign;
  const titles = new Map(
    deal.evidence.map(({ video, title }) => [video, postTitle({ id: video, title })]),
  );
  return render('creators-statement', {
    ...{ campaign, currency, deal, payments, now },
    ...{ agreedInWords, basisInWords, doubtInWords },
    ...statementTerms(deal, currency),
    ...statementMoney(deal, now),
    frame: { source: frame.source },
    back: frame.navigation && `/campaigns/${id}/deals/${dealId}/statement`,
    who: dealName(deal),
    hasOtherNetworks: !deal.videos.every(isOnMainNetwork),
    delivery: deliveryRows(deal, now),
    absences: new Map(
      deal.evidence.map(({ video, gaps }) => [video, gapsInWords('Not public', gaps)]),
    ),
    checks: deal.checks.slice(0, MOST_CHECKS).map(({ video, requirement, status, gaps }) => ({
      name: requirement === 'paidPromotion' ? 'Paid-promotion label' : requirement,
      title: titles.get(video),
      status,
      gaps: gapsInWords('Missing', gaps),
    })),
    settlements: settlementRows(settlements, deal),
  });
}
