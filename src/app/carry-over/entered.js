// Reads from the mock's database what people have entered, without anything that was simulated.
import { listPeople, listTokens } from '../../access/people-queries.js';
import { findCollection } from '../../collections/collection-queries.js';
import { keyOfDeal } from '../../deals/deal.js';
import { paymentsOfDeals } from '../../deals/record-queries.js';
import { canonical } from '../../deals/term-fields.js';
import { foundIn } from '../../deals/watching/watch.js';
import { sharedState } from '../../platform/db/shared-state.js';
import { groupBy } from '../../platform/lists.js';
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
 * @property {Standing[]} standings as the mock left them. Only what people did may be taken from them
 * @property {{ deal: string, payment: Payment }[]} payments that are not void, in each deal's order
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

/** @type {(db: Queries) => Promise<EnteredCampaign[]>} */
async function readCampaigns(db) {
  const all = await listAllStandings(db);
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
    const deals = stored.deals.map((terms) => withVideos(terms, isEntered));
    const payments = standings.flatMap((deal) =>
      (paid.get(keyOfDeal(deal)) ?? [])
        .filter(({ voidedAt }) => !voidedAt)
        .map((payment) => ({ deal: deal.id, payment })),
    );
    const foundUploads = stored.videos.length - videos.length;
    campaigns.push({ collection: { ...stored, videos, deals }, standings, payments, foundUploads });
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
 * It never changes the mock's database, even if that is of an earlier release.
 * @param {string} url
 */
export function readEntered(url) {
  return withMigratedCopy(url, LARGE_TABLES, async (db, original) => {
    const channelIds = new Set(await listChannelIds(db));
    return {
      people: await listPeople(db),
      tokens: await listTokens(db),
      campaigns: await readCampaigns(db),
      // A record that nobody has edited is made again from its deals.
      creators: (await listEditedCreators(db)).map((one) => withoutSimulated(one, channelIds)),
      settings: await settingState.read(db, ...SETTING_NAMES),
      leftBehind: await countLeftBehind(db, original),
    };
  });
}
