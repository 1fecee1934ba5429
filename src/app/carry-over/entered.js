// Reads from the mock's database what people have entered, without anything that was simulated.
import { listPeople, listTokens } from '../../access/people-queries.js';
import { findCollection } from '../../collections/collection-queries.js';
import { creatorIdFor } from '../../creators/creator.js';
import { creatorNameIn } from '../../deals/creator-links.js';
import { keyOfDeal } from '../../deals/deal.js';
import { listSettlements, paymentsOfDeals } from '../../deals/record-queries.js';
import { canonical } from '../../deals/term-fields.js';
import { foundIn } from '../../deals/watching/watch.js';
import { sharedState } from '../../platform/db/shared-state.js';
import { groupBy } from '../../platform/lists.js';
import { slugOf } from '../../platform/slug.js';
import { nameKey } from '../../platform/text.js';
import { withMigratedCopy } from '../backup.js';
import {
  countLeftBehind,
  listAllStandings,
  listChannelIds,
  listCollectionIds,
  listEditedCreators,
  listJoinedUploads,
} from './entered-queries.js';

/** @import { Collection } from '../../collections/collection.js' */
/** @import { Creator } from '../../creators/creator.js' */
/** @import { Payment } from '../../deals/payments.js' */
/** @import { Standing } from '../../deals/standing.js' */
/** @import { Terms } from '../../deals/terms.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { SharedState } from '../../platform/db/shared-state.js' */

/**
 * @typedef {object} EnteredCampaign
 * @property {Collection} collection
 * @property {Standing[]} standings as the mock left them, less the settlements that came of its
 *   readings. Only what people did may be taken from them
 * @property {{ deal: string, payment: Payment }[]} payments that are not void, in each deal's order
 * @property {string[]} estimated the ids of the deals whose price may come from a simulated estimate
 * @property {number} foundUploads how many videos were left out, since a simulated channel gave them
 */

/** @typedef {Awaited<ReturnType<typeof readEntered>>} Entered */

/** The shared values that people set. All the others describe one database's own past. */
const SETTING_NAMES = ['payoutSettings', 'brand'];

/** @type {SharedState<Record<string, unknown>>} */
export const settingState = sharedState();

/** Nothing is carried from these, and they can be far larger than the rest. */
const LARGE_TABLES = ['readings', 'orders', 'order_codes'];

/**
 * @param {Terms} terms
 * @param {(video: string) => boolean} isKept
 */
function withVideos(terms, isKept) {
  const startsAt = Object.entries(terms.startsAt ?? {}).filter(([video]) => isKept(video));
  const videos = terms.videos.filter(isKept);
  // This also takes the others out of its make-goods and its deliverables.
  return canonical({ ...terms, videos, startsAt: Object.fromEntries(startsAt) });
}

/**
 * A deal that found its creator by a simulated channel is given their name, or its bills would go to
 * a new creator with no payee details.
 * @type {(terms: Terms, creator: Creator | undefined) => Terms}
 */
function withCreator(terms, creator) {
  if (!creator?.names.length) return terms;
  const goesBy = creatorNameIn(terms);
  const findsThem = goesBy && creator.names.some((name) => nameKey(name) === nameKey(goesBy));
  return findsThem ? terms : { ...terms, creator: creator.name };
}

/**
 * Whether no simulated reading had a part in any of a deal's settlements.
 * @type {(db: Queries, deal: Standing) => Promise<boolean>}
 */
async function isSettledByPeople(db, deal) {
  if (!deal.settlement || deal.outcome.state !== 'settled') return false;
  const settlements = await listSettlements(db, deal, { after: 0, limit: deal.settlement.number });
  return settlements.every(
    ({ cause, evidence, terms }) => evidence.length === 0 || (terms.agreed && cause !== 'reading'),
  );
}

/** @type {(db: Queries, creators: Map<string, Creator>) => Promise<EnteredCampaign[]>} */
async function readCampaigns(db, creators) {
  const all = await listAllStandings(db);
  for (const deal of all) if (!(await isSettledByPeople(db, deal))) deal.settlement = null;
  const found = new Set([...all.flatMap(foundIn), ...(await listJoinedUploads(db))]);
  /** @param {string} video */
  const isEntered = (video) => !found.has(video);
  const paid = await paymentsOfDeals(
    db,
    all.filter(({ paymentCount }) => paymentCount > 0),
  );
  const byCollection = groupBy(all, ({ collectionId }) => collectionId);

  const campaigns = [];
  for (const id of await listCollectionIds(db)) {
    const stored = /** @type {Collection} */ ((await findCollection(db, id))?.collection);
    const standings = byCollection.get(id) ?? [];
    const videos = stored.videos.filter(isEntered);
    const creatorOf = new Map(standings.map((deal) => [deal.id, deal.creator?.id ?? '']));
    // The Estimate page stores `estimatedViews` unasked, and nothing tells its figure from a typed one.
    const estimated = stored.deals.flatMap((one) =>
      one.estimatedViews === undefined ? [] : one.id,
    );
    const deals = stored.deals.map(({ estimatedViews, ...terms }) =>
      withVideos(withCreator(terms, creators.get(creatorOf.get(terms.id) ?? '')), isEntered),
    );
    const payments = standings.flatMap((deal) =>
      (paid.get(keyOfDeal(deal)) ?? [])
        .filter(({ voidedAt }) => !voidedAt)
        .map((payment) => ({ deal: deal.id, payment })),
    );
    const foundUploads = stored.videos.length - videos.length;
    const collection = { ...stored, videos, deals };
    campaigns.push({ collection, standings, payments, estimated, foundUploads });
  }
  return campaigns;
}

/**
 * A creator without the title and the id of a simulated channel. One who went by nothing else is
 * left with no names.
 * @param {Creator} creator
 * @param {Set<string>} channelIds that the mock has given
 * @returns {Creator}
 */
function withoutSimulated(creator, channelIds) {
  const names = creator.names.filter((name) => name === creator.channel || !channelIds.has(name));
  const wasTyped = names.includes(creator.name);
  return {
    ...creator,
    names,
    name: wasTyped ? creator.name : (names[0] ?? creator.name),
    isProvisional: wasTyped ? creator.isProvisional : 1,
    channelId: null,
  };
}

/**
 * The records that someone has edited, by their ids in the mock's database. The others are made
 * again from their deals.
 * @param {Queries} db
 */
async function readCreators(db) {
  const channelIds = new Set(await listChannelIds(db));
  const channelSlugs = new Set([...channelIds].map(slugOf));
  const edited = await listEditedCreators(db);
  const takenIds = new Set(edited.map(({ id }) => id));
  /**
   * An id that was made from a simulated channel's is made again from the name.
   * @param {Creator} creator
   */
  function realId({ id, name, names }) {
    const slug = id.slice(0, id.lastIndexOf('-'));
    if (!channelSlugs.has(slug) || names.map(slugOf).includes(slug)) return id;
    for (let attempt = 0; takenIds.has(id); attempt++) id = creatorIdFor(name, attempt);
    takenIds.add(id);
    return id;
  }
  const kept = edited.map((creator) => withoutSimulated(creator, channelIds));
  return new Map(kept.map((creator) => [creator.id, { ...creator, id: realId(creator) }]));
}

/**
 * It never changes the mock's database, even if that is of an earlier release.
 * @param {string} url
 */
export function readEntered(url) {
  return withMigratedCopy(url, LARGE_TABLES, async (db, original) => {
    const creators = await readCreators(db);
    return {
      people: await listPeople(db),
      tokens: await listTokens(db),
      campaigns: await readCampaigns(db, creators),
      creators: [...creators.values()],
      settings: await settingState.read(db, ...SETTING_NAMES),
      leftBehind: await countLeftBehind(db, original),
    };
  });
}
