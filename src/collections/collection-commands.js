// The writes that replace or remove a whole collection, with its deals.
import { removeSharesOf } from '../access/share-queries.js';
import { loadCostSums } from '../deals/cost-queries.js';
import { changesTerms } from '../deals/deal-changes.js';
import { saveDeals } from '../deals/deal-commands.js';
import { guardDeals } from '../deals/guards.js';
import { withIds } from '../deals/matching.js';
import { recordedDeals } from '../deals/record-queries.js';
import { sheetWarningsOf } from '../deals/standing-queries.js';
import { canonical } from '../deals/term-fields.js';
import { removeEventsOf } from '../events/event-queries.js';
import { appendTrail } from '../events/trail-queries.js';
import { changedFields } from '../platform/lists.js';
import { collectionTable, findCollection } from './collection-queries.js';
import {
  checkSize,
  collectionTag,
  detailsOf,
  newRow,
  noSuchCollection,
  versionForImport,
  withAddedDeals,
} from './collection.js';
import { findTable, findsIn, removeFindsBut } from './find-queries.js';
import { withFinds, withoutFinds } from './finds.js';
import { joinCollections, leaveCollections, membersOutside } from './member-commands.js';
import { checkCollection, namesVersion } from './preconditions.js';
import { readIfWanted } from './video-commands.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { DealChange } from '../deals/deal-changes.js' */
/** @import { DraftTerms, Terms } from '../deals/terms.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { StoredCollection } from './collection-queries.js' */
/** @import { Collection, Details } from './collection.js' */
/** @import { Edit } from './preconditions.js' */
/** @import { Saved } from './video-list-commands.js' */

/**
 * What is left out stays as it is stored.
 * @typedef {object} Replacement
 * @property {string[]} [videos] beside those of the deals
 * @property {string} [deals] DraftTerms[] as JSON, which crosses threads far faster than its objects
 * @property {boolean} [mustExist]
 * @property {ImportNotes} [imported] if the deals were worked out from a file and the stored ones
 */

/**
 * @typedef {object} ImportNotes
 * @property {string} version that which the file was read against, from `versionForImport`
 * @property {Record<string, string>} choices to remember for the next import
 * @property {string} warnings what to flag deals with: a JSON list of [id, warning or null]
 * @property {boolean} namesCreators whether it has a column of names
 * @property {boolean} askedOfAgreements whether a new price beside an agreed amount was put to the sender
 */

/** @typedef {Edit & Partial<Details> & Replacement} CollectionEdit */

/**
 * @param {Transaction} tx
 * @param {CollectionEdit} request
 * @returns {Promise<(Saved & { cost: CostSums }) | null>} null, with nothing done, if the collection
 *   has changed since an import was read against it
 */
export async function replaceCollection(tx, request) {
  const { id, imported, now } = request;
  const stored = await findCollection(tx, id);
  if (request.mustExist && !stored) throw noSuchCollection(id);
  checkCollection(request, stored?.row);
  const recorded = await recordedDeals(tx, id);
  if (imported && imported.version !== versionForImport(stored?.row, recorded)) return null;

  const before = stored?.collection;
  const deals = await resolveDeals(tx, request, before?.deals ?? [], recorded);
  const videos = videosAfter(before, request.videos, deals);
  checkSize(videos.length, deals.length);
  const collection = { id, ...detailsOf(stored?.row, request), videos, deals };
  const json = JSON.stringify(collection);
  const unchanged = stored && json === JSON.stringify(before) ? stored.row : null;
  if (unchanged && !imported)
    return {
      created: false,
      etag: collectionTag(unchanged),
      json,
      cost: await loadCostSums(tx, id),
    };

  const changes = await dealChanges(tx, stored, collection, imported);
  const added = changes.flatMap(({ was, is }) => (is && !was ? is.id : []));
  const choices = imported?.choices ?? withAddedDeals(stored?.row.choices ?? null, added);
  const row = newRow(collection, choices, now);
  // An import that changes nothing keeps the ETag, though its answers and warnings are stored.
  if (unchanged) row.revision = unchanged.revision;
  await collectionTable.put(tx, [row]);
  await joinCollections(tx, membersOutside(id, videos, before?.videos), now);

  const details = changedFields(forTrail(before), forTrail(collection));
  if (Object.keys(details).length > 0 && (deals.length > 0 || stored?.row.dealCount))
    await appendTrail(tx, request, [
      {
        action: 'collection.changed',
        collectionId: id,
        changes: details,
        byHand: imported ? 0 : 1,
      },
    ]);
  const effects = await saveDeals(tx, collection, changes, request);
  guardDeals(effects, { ...request, namesCreators: imported?.namesCreators });

  await leaveCollections(tx, membersOutside(id, before?.videos ?? [], videos), now);
  if (before?.archived || collection.archived) await readIfWanted(tx, videos, now);
  tx.touch('edited', [id]);
  return { created: !stored, etag: collectionTag(row), json, cost: await loadCostSums(tx, id) };
}

/**
 * Its deals, events and share links go with it. Its trail stays.
 * @param {Transaction} tx
 * @param {Edit} request
 */
export async function removeCollection(tx, request) {
  const { id, now } = request;
  const stored = await findCollection(tx, id);
  checkCollection(request, stored?.row);
  if (!stored) throw noSuchCollection(id);
  const { collection, dealRows } = stored;

  if (dealRows.length > 0) {
    const changes = changedFields(forTrail(collection), null);
    await appendTrail(tx, request, [{ action: 'collection.removed', collectionId: id, changes }]);
  }
  const removals = dealRows.map((was) => ({ was, is: null }));
  guardDeals(await saveDeals(tx, collection, removals, request), request);

  await findTable.remove(tx, await findsIn(tx, id));
  await collectionTable.remove(tx, [{ id }]);
  await removeEventsOf(tx, id);
  await removeSharesOf(tx, id);
  await leaveCollections(tx, membersOutside(id, collection.videos), now);
  tx.touch('edited', [id]);
}

/** @param {Collection | undefined} collection */
function forTrail(collection) {
  if (!collection) return null;
  const { name, currency, client, archived } = collection;
  return { name, currency, client, archived: archived || null };
}

/**
 * The deals that a request leaves the collection with: each with its id, and with the found videos
 * that the sender cannot have known of.
 * @type {(tx: Queries, request: CollectionEdit, stored: Terms[], recorded: Set<string>) => Promise<Terms[]>}
 */
async function resolveDeals(tx, request, stored, recorded) {
  if (request.deals === undefined) return stored;
  /** @type {DraftTerms[]} */
  const drafts = JSON.parse(request.deals);
  const finds = await findsIn(tx, request.id);
  // A file is not made from the collection, whatever version its sender names.
  const unknown = namesVersion(request) && !request.imported ? [] : finds;
  const named = drafts.flatMap(({ videos }) => videos);
  const finders = new Set(finds.map(({ dealId }) => dealId));
  const identified = withIds(drafts, withoutFinds(stored, unknown, named), { recorded, finders });

  const { deals, kept } = withFinds(identified, stored, unknown);
  await removeFindsBut(tx, finds, kept);
  return deals.map(canonical);
}

/**
 * With no list, a collection keeps the videos that were in no deal.
 * @type {(before: Collection | undefined, listed: string[] | undefined, deals: Terms[]) => string[]}
 */
function videosAfter(before, listed, deals) {
  const held = new Set(deals.flatMap(({ videos }) => videos));
  const heldBefore = new Set(before?.deals.flatMap(({ videos }) => videos));
  const first = listed ?? before?.videos.filter((id) => held.has(id) || !heldBefore.has(id)) ?? [];
  return [...new Set([...first, ...held])];
}

/**
 * The deals that are added, removed, changed or moved, or that get another currency or warning.
 * @param {Queries} tx
 * @param {StoredCollection | undefined} stored
 * @param {Collection} collection
 * @param {ImportNotes | undefined} imported
 * @returns {Promise<DealChange[]>}
 */
async function dealChanges(tx, stored, { id, currency, deals }, imported) {
  const rows = new Map(stored?.dealRows.map((row) => [row.id, row]));
  /** @type {Map<string, string | null>} */
  const warnings = new Map(JSON.parse(imported?.warnings ?? '[]'));
  const storedWarnings = imported && rows.size > 0 ? await sheetWarningsOf(tx, id) : new Map();
  const changes = deals.flatMap((terms, place) => {
    const was = rows.get(terms.id) ?? null;
    rows.delete(terms.id);
    const is = { collectionId: id, id: terms.id, place, terms };
    const sheetWarning = warnings.get(terms.id);
    const isChanged =
      was?.place !== place ||
      currency !== stored?.row.currency ||
      (sheetWarning !== undefined && sheetWarning !== (storedWarnings.get(terms.id) ?? null)) ||
      changesTerms({ was, is });
    return isChanged ? { was, is, sheetWarning, imported } : [];
  });
  return [...Array.from(rows.values(), (was) => ({ was, is: null })), ...changes];
}
