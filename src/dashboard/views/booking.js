// The team's deals with the creator behind a channel, and the proposal of a new one.
import { collectionTag } from '../../collections/collection.js';
import { findCreatorsNamed, findCreatorsOnChannel } from '../../creators/creator-queries.js';
import { loadCostSums } from '../../deals/cost-queries.js';
import { costFrom } from '../../deals/cost.js';
import { dealNamer } from '../../deals/deal-names.js';
import { listDealIds, termsOfDeals } from '../../deals/deal-queries.js';
import { dealTag } from '../../deals/deal.js';
import { findLatest } from '../../deals/filter-queries.js';
import { standingTable } from '../../deals/standing-queries.js';
import { USUAL_FORMAT } from '../../estimates/channel-estimate.js';
import { nameKey } from '../../platform/text.js';
import { budgetInBrief, budgetNotice } from './budget.js';
import { dealRowsOf, namedDeal } from './deal-rows.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Creator } from '../../creators/creator.js' */
/** @import { Standing } from '../../deals/standing.js' */
/** @import { ChannelEstimate } from '../../estimates/channel-estimate.js' */
/** @import { SeenChannel } from '../../estimates/lookup.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** @typedef {{ theirs: Creator[], nameForDeal: string }} Creators */

const MOST_DEALS = 20;

/**
 * A name that finds this creator again. Their title may have come from YouTube, and be none.
 * @param {Creator} creator
 */
function findingName({ name, names }) {
  return names.some((known) => nameKey(known) === nameKey(name)) ? name : names[0];
}

/**
 * The creators who have a channel, and then those who go by its title or its handle.
 * @param {Queries} db
 * @param {string} name the channel, as a deal would store it
 * @param {SeenChannel} [seen] unless it could not be looked up
 * @returns {Promise<Creators>}
 */
export async function findCreatorsBehind(db, name, seen) {
  const spellings = [name, seen?.handle, seen?.id].flatMap((spelling) => spelling ?? []);
  const onChannel = await findCreatorsOnChannel(db, { id: seen?.id ?? null, spellings });
  const title = seen?.title ?? name;
  const bareHandles = spellings.map((spelling) => spelling.replace(/^@/, ''));
  const named = await findCreatorsNamed(db, [title, ...spellings, ...bareHandles]);

  // A namesake who has another channel is someone else, and must not get this one's money.
  const byNameAlone = [...named.values()].filter(
    ({ channel, channelId }) => !channel && !channelId,
  );
  const theirs = [...onChannel, ...new Map(byNameAlone.map((one) => [one.id, one])).values()];
  if (theirs.length > 0) return { theirs, nameForDeal: findingName(theirs[0]) };
  return { theirs, nameForDeal: named.has(nameKey(title)) ? `${title} (${name})` : title };
}

/**
 * Some creators' latest deals, those that are only proposed first.
 * @param {Queries} db
 * @param {Creator[]} creators
 * @param {string} [collection]
 */
async function latestDeals(db, creators, collection) {
  /** @type {Standing[]} */
  const deals = [];
  for (const { id } of creators) {
    const range = { offset: 0, limit: MOST_DEALS + 1 };
    deals.push(...(await findLatest(db, { creator: id, collection }, range)));
  }
  /** @param {Standing} deal */
  const timeOf = ({ bookedAt }) => bookedAt ?? Number.MAX_SAFE_INTEGER;
  return deals.sort((a, b) => timeOf(b) - timeOf(a));
}

/**
 * @param {Queries} db
 * @param {Creator[]} creators
 */
export async function pastDeals(db, creators) {
  const found = await latestDeals(db, creators);
  const standings = found.slice(0, MOST_DEALS);
  const rows = await dealRowsOf(db, standings);
  return {
    creators: creators.map(({ id, name }) => ({ id, name })),
    hasMore: found.length > MOST_DEALS,
    deals: rows.map((row, place) => ({
      ...row,
      isAhead: row.state === 'proposed' || row.state === 'booked',
      fee: standings[place].terms.fee,
      estimatedViews: standings[place].terms.estimatedViews,
    })),
  };
}

/**
 * The deals that a campaign has with the creator, and what a new one starts from.
 * @param {Queries} db
 * @param {{ campaign: Outline, creators: Creators, estimate: ChannelEstimate, deal?: string }} request `deal` was
 *   proposed on this page, perhaps under a name that is another channel's
 */
export async function proposalFor(db, { campaign, creators, estimate, deal }) {
  const { channel, format, views, floor, price } = estimate;
  const standings = (await latestDeals(db, creators.theirs, campaign.id)).slice(0, MOST_DEALS);
  if (deal && !standings.some(({ id }) => id === deal))
    standings.unshift(...(await standingTable.get(db, [{ collectionId: campaign.id, id: deal }])));
  const cost = costFrom(await loadCostSums(db, campaign.id), campaign.currency, campaign.budget);
  const terms = await termsOfDeals(db, standings);
  const creator = creators.nameForDeal;
  const newId = dealNamer(await listDealIds(db, campaign.id))({ creator });
  /** @param {string} id */
  const urlOf = (id) => `/collections/${campaign.id}/deals/${id}`;
  return {
    existing: standings.map((standing, place) => ({
      ...namedDeal(standing),
      state: standing.outcome.state,
      terms: terms[place],
      url: urlOf(standing.id),
      editLink: `/campaigns/${campaign.id}/deals/${standing.id}`,
      etag: dealTag(terms[place], campaign.currency),
    })),
    budget: cost.budget !== null && { left: budgetInBrief(cost), notice: budgetNotice(cost) },
    url: urlOf(newId),
    campaignTag: collectionTag(campaign),
    creator,
    fee: price,
    // A guarantee of no views is none.
    guaranteedViews: floor || null,
    fixedTerms: {
      channel,
      proposed: true,
      ...(views !== null && { estimatedViews: views }),
      ...(format !== USUAL_FORMAT && { deliverables: [{ format }] }),
    },
  };
}
