// What replacing or removing a whole collection comes to. All of this only reads the store.
import { withSchedules } from '../deals/bills/instalments.js';
import { changesTerms } from '../deals/deal-changes.js';
import { inParts } from '../deals/deal-parts.js';
import { withIds } from '../deals/deal-ids.js';
import { paidByDeal, recordedDeals } from '../deals/record-queries.js';
import { sheetWarningsOf } from '../deals/standing-queries.js';
import { canonical } from '../deals/term-fields.js';
import { holdWrites, pack, withBasis } from '../platform/db/plans.js';
import { changedFields, outside } from '../platform/lists.js';
import { collectionTable, findCollection, findOutline } from './collection-queries.js';
import {
  checkSize,
  collectionTag,
  detailsOf,
  newRow,
  noSuchCollection,
  withAdded,
} from './collection.js';
import { findTable, findsIn, removeFindsBut } from './find-queries.js';
import { withFinds, withoutFinds } from './finds.js';
import { saveMapping } from './mapping-queries.js';
import { checkCollection, namesVersion } from './preconditions.js';

/** @import { NewEmail } from '../creators/creator-commands.js' */
/** @import { DealChange } from '../deals/deal-changes.js' */
/** @import { OpeningPayment } from '../deals/payments.js' */
/** @import { Pricing } from '../deals/standing.js' */
/** @import { DraftTerms, Terms } from '../deals/terms.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Basis, Packed, Statements } from '../platform/db/plans.js' */
/** @import { Outline, StoredCollection } from './collection-queries.js' */
/** @import { Collection, Details } from './collection.js' */
/** @import { NewMapping } from './mapping-queries.js' */
/** @import { Edit } from './preconditions.js' */

/**
 * What is left out stays as it is stored.
 * @typedef {object} Replacement
 * @property {string[]} [videos] beside those of the deals
 * @property {string | DraftTerms[]} [deals] as JSON between threads, which it crosses far faster so
 * @property {boolean} [mustExist]
 * @property {boolean} [remove] the collection, with its deals, events and share links. Its trail stays
 * @property {ImportNotes} [imported] if the deals were worked out from a file and the stored ones
 */

/**
 * @typedef {object} ImportNotes
 * @property {Record<string, string>} choices to remember for the next import
 * @property {Map<string, string | null>} warnings what to flag deals with, by their id
 * @property {Map<string, OpeningPayment>} payments to record, by the ids of deals that have none
 * @property {NewEmail[]} emails to give creators
 * @property {NewMapping} [mapping] to remember for every campaign
 * @property {boolean} namesCreators whether it has a column of names
 * @property {boolean} askedOfAgreements whether a new price beside an agreed amount was put to the sender
 */

/** @typedef {Edit & Partial<Details> & Replacement} CollectionEdit */

/** @typedef {{ created?: boolean, etag?: string, json?: string }} Outcome what its sender is told. A removal has none of these */

/**
 * All that an edit stores, but for its deals.
 * @typedef {object} CollectionPlan
 * @property {Pick<Outline, 'id' | 'currency' | 'markup' | 'madeAt'>} collection
 * @property {Statements} statements
 * @property {TrailEntry[]} trail
 * @property {string[]} joining videos
 * @property {string[]} leaving
 * @property {string[]} inArchive its videos, if it is archived or was
 * @property {boolean} [isRemoved]
 * @property {boolean} [hasNewClient]
 * @property {boolean} [namesCreators]
 * @property {NewEmail[]} [emails]
 */

/** @typedef {{ outcome: Outcome, plan: CollectionPlan | null, changes: DealChange[] }} Planned with no plan if nothing changes */

/**
 * The same as it leaves a job thread, with what it rests on and its changes in parts.
 * @typedef {{ outcome: Outcome, basis: Packed<Basis>, plan: Packed<CollectionPlan | null>,
 *   collection: Pricing | undefined, parts: Packed<DealChange[]>[] }} PackedEdit
 */

/**
 * Works an edit out from a snapshot.
 * @param {Queries} db
 * @param {CollectionEdit} request
 * @returns {Promise<PackedEdit>}
 */
export async function planEdit(db, request) {
  const { basis, value } = await withBasis(db, async (own) =>
    planCollection(own, request, await findOutline(own, request.id)),
  );
  const { outcome, plan, changes } = value;
  const parts = inParts(changes).map(pack);
  return { outcome, basis, plan: pack(plan), collection: plan?.collection, parts };
}

/**
 * @param {Queries} db
 * @param {CollectionEdit} request
 * @param {Outline | null} outline as it is stored
 * @returns {Promise<Planned>}
 */
export async function planCollection(db, request, outline) {
  if (request.mustExist && !outline) throw noSuchCollection(request.id);
  checkCollection(request, outline);
  const stored = outline ? await findCollection(db, request.id) : undefined;
  if (!request.remove) return planReplacement(db, request, stored);
  if (!stored) throw noSuchCollection(request.id);
  return planRemoval(db, stored);
}

/** @type {(db: Queries, request: CollectionEdit, stored: StoredCollection | undefined) => Promise<Planned>} */
async function planReplacement(db, request, stored) {
  const { id, imported, now } = request;
  const held = holdWrites(db);
  const before = stored?.collection;
  const given = detailsOf(stored?.row, request);
  const deals = await resolveDeals(held, request, before?.deals ?? [], given.instalments);
  const videos = videosAfter(before, request.videos, deals);
  checkSize(videos.length, deals.length);
  const collection = { id, ...given, videos, deals };
  const json = JSON.stringify(collection);
  const unchanged = stored && json === JSON.stringify(before) ? stored.row : null;

  const changes = await dealChanges(db, stored, collection, imported);
  const row = newRow(collection, stored?.row, now);
  const added = changes.flatMap(({ was, is }) => (is && !was ? is.id : []));
  row.choices = imported?.choices ?? withAdded(row.choices, 'addedDeals', added);
  // An import that changes nothing keeps the ETag, though its answers and warnings are stored.
  if (unchanged) row.revision = unchanged.revision;
  const outcome = { created: !stored, etag: collectionTag(row), json };
  const isNews = !unchanged || imported;
  if (isNews) await collectionTable.put(held, [row]);
  if (imported?.mapping) await saveMapping(held, imported.mapping, request);
  if (held.statements.length === 0) return { outcome, plan: null, changes: [] };

  const details = changedFields(forTrail(before), forTrail(collection));
  const isTold = Object.keys(details).length > 0 && (deals.length > 0 || stored?.row.dealCount);
  const byHand = imported ? 0 : 1;
  return {
    outcome,
    changes: isNews ? changes : [],
    plan: {
      collection: { id, currency: row.currency, markup: row.markup, madeAt: row.madeAt },
      statements: held.statements,
      trail: isTold
        ? [{ action: 'collection.changed', collectionId: id, changes: details, byHand }]
        : [],
      joining: outside(videos, before?.videos),
      leaving: outside(before?.videos ?? [], videos),
      inArchive: before?.archived || collection.archived ? videos : [],
      hasNewClient: stored && stored.row.clientKey !== row.clientKey,
      namesCreators: imported?.namesCreators,
      emails: imported?.emails,
    },
  };
}

/** @type {(db: Queries, stored: StoredCollection) => Promise<Planned>} */
async function planRemoval(db, { row: { id, currency, markup, madeAt }, collection, dealRows }) {
  const held = holdWrites(db);
  await findTable.remove(held, await findsIn(db, id));
  await collectionTable.remove(held, [{ id }]);
  const changes = changedFields(forTrail(collection), null);
  return {
    outcome: {},
    changes: dealRows.map((was) => ({ was, is: null })),
    plan: {
      collection: { id, currency, markup, madeAt },
      statements: held.statements,
      trail:
        dealRows.length > 0 ? [{ action: 'collection.removed', collectionId: id, changes }] : [],
      joining: [],
      leaving: collection.videos,
      inArchive: [],
      isRemoved: true,
    },
  };
}

/** @param {Collection | undefined} collection */
function forTrail(collection) {
  if (!collection) return null;
  const { name, currency, client, archived, budget, markup, instalments } = collection;
  return { name, currency, client, archived: archived || null, budget, markup, instalments };
}

/**
 * The deals that a request leaves the collection with: each with its id and its schedule, and with
 * the found videos that the sender cannot have known of.
 * @type {(tx: Queries, request: CollectionEdit, stored: Terms[], schedule: Details['instalments']) => Promise<Terms[]>}
 */
async function resolveDeals(tx, request, stored, schedule) {
  if (request.deals === undefined) return stored;
  /** @type {DraftTerms[]} */
  const drafts = typeof request.deals === 'string' ? JSON.parse(request.deals) : request.deals;
  const finds = stored.length > 0 ? await findsIn(tx, request.id) : [];
  const recorded = stored.length > 0 ? await recordedDeals(tx, request.id) : new Set();
  // A file is not made from the collection, whatever version its sender names.
  const unknown = namesVersion(request) && !request.imported ? [] : finds;
  const named = drafts.flatMap(({ videos }) => videos);
  const finders = new Set(finds.map(({ dealId }) => dealId));
  const known = withoutFinds(stored, unknown, named);
  const sent = withIds(drafts, known, { recorded, finders }, schedule);

  const { deals, kept } = withFinds(withSchedules(sent, stored, schedule), stored, unknown);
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
 * The deals that are added, removed, changed or moved, or that get another currency or markup, a warning,
 * a payment or another client's orders.
 * @param {Queries} tx
 * @param {StoredCollection | undefined} stored
 * @param {Collection} collection
 * @param {ImportNotes | undefined} imported
 * @returns {Promise<DealChange[]>}
 */
async function dealChanges(tx, stored, { id, currency, markup, client, deals }, imported) {
  const rows = new Map(stored?.dealRows.map((row) => [row.id, row]));
  const storedWarnings = imported && rows.size > 0 ? await sheetWarningsOf(tx, id) : new Map();
  const notes = imported && { askedOfAgreements: imported.askedOfAgreements };
  // As the plan rests on this, a payment that is recorded meanwhile has the sheet read again.
  const paid = imported?.payments.size ? await paidByDeal(tx, id) : undefined;
  const changes = deals.flatMap((terms, place) => {
    const was = rows.get(terms.id) ?? null;
    rows.delete(terms.id);
    const is = { collectionId: id, id: terms.id, place, terms };
    const sheetWarning = imported?.warnings.get(terms.id);
    const payment = paid?.has(terms.id) ? undefined : imported?.payments.get(terms.id);
    const isChanged =
      payment ||
      was?.place !== place ||
      currency !== stored?.row.currency ||
      markup !== stored.row.markup ||
      (terms.codes && client !== stored.row.client) ||
      (sheetWarning !== undefined && sheetWarning !== (storedWarnings.get(terms.id) ?? null)) ||
      changesTerms({ was, is });
    return isChanged ? { was, is, sheetWarning, payment, imported: notes } : [];
  });
  return [...Array.from(rows.values(), (was) => ({ was, is: null })), ...changes];
}
