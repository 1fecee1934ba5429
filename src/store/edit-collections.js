import { applyEdit } from '../campaign/edits.js';
import { etagOf, namesTag } from '../campaign/etag.js';
import { Problem } from '../problems.js';
import { loadCollections } from './collections.js';
import { planDealChanges } from './edit-deals.js';
import { isStoreFailure } from './failures.js';
import { collections } from './tables.js';
import { changeMembers } from './videos.js';

/** @import { Edit } from '../campaign/edits.js' */
/** @import { Collection } from '../campaign/terms.js' */
/** @import { Stored } from './collections.js' */
/** @import { Bulk, Transaction } from './commit.js' */

/**
 * @typedef {object} EditRequest
 * @property {string} id
 * @property {string} edit an Edit as JSON, which crosses threads far faster than its objects
 * @property {number} now
 * @property {string} [ifMatch]
 * @property {string} [ifNoneMatch]
 * @property {boolean} [force]
 * @property {boolean} [dryRun]
 */

/**
 * @typedef {object} EditResult
 * @property {boolean} created whether the collection, or the deal that was put, is new
 * @property {string | null} etag the collection's
 * @property {string} body the reply, as JSON
 */

/**
 * Every change to a collection. All are decided before anything is written, so a refused one
 * needs no rollback and the others share their statements.
 * @type {Bulk<EditRequest, EditResult>}
 */
export const editCollection = {
  keyOf: (request) => request.id,

  async many(tx, requests) {
    const found = await loadCollections(
      tx,
      requests.map((request) => request.id),
    );
    const results = [];
    const plans = [];
    for (const request of requests) {
      try {
        const plan = await decide(tx, request, found.get(request.id));
        results.push(plan.result);
        if (plan.changed && !request.dryRun) plans.push(plan);
      } catch (error) {
        if (!(error instanceof Problem) || isStoreFailure(error)) throw error;
        results.push(error);
      }
    }

    await collections.put(
      tx,
      plans.flatMap((plan) => plan.row ?? []),
    );
    const membership = {
      joined: plans.flatMap((plan) => plan.joined),
      left: plans.flatMap((plan) => plan.left),
    };
    await changeMembers(tx, membership, requests[0].now);
    for (const plan of plans) if (plan.writeDeals) await plan.writeDeals();
    await removeCollections(
      tx,
      plans.filter((plan) => !plan.row).map((plan) => plan.id),
    );
    tx.touch(
      'edited',
      plans.map((plan) => plan.id),
    );
    return results;
  },
};

/**
 * @param {Transaction} tx
 * @param {EditRequest} request
 * @param {Stored | undefined} stored
 */
async function decide(tx, request, stored) {
  const { id, now } = request;
  const was = stored?.collection ?? null;
  const wasJson = was && JSON.stringify(was);
  checkPreconditions(request, wasJson);

  /** @type {Edit} */
  const edit = JSON.parse(request.edit);
  const { collection, changes } = applyEdit(id, was, edit);
  const json = JSON.stringify(collection);
  const choices = edit.kind === 'sheet' ? edit.sheet.choices : (stored?.row.choices ?? null);
  const hasDeals = was?.deals.length || collection?.deals.length;

  /** @type {EditResult} */
  const result = { created: !was, etag: collection && etagOf(json), body: json };
  if (edit.kind === 'sheet')
    result.body = JSON.stringify({ ...collection, import: { ...edit.sheet.report, changes } });
  if (edit.kind === 'putDeal') {
    result.created = !was?.deals.some((deal) => deal.id === edit.deal.id);
    result.body = JSON.stringify(collection?.deals.find((deal) => deal.id === edit.deal.id));
  }
  if (edit.kind.startsWith('remove')) result.body = '';

  return {
    id,
    result,
    changed: json !== wasJson || edit.kind === 'sheet',
    row: collection && {
      id,
      name: collection.name,
      currency: collection.currency,
      videoCount: collection.videos.length,
      dealCount: collection.deals.length,
      updatedAt: now,
      choices,
      videos: collection.videos,
    },
    joined: onlyIn(collection, was),
    left: onlyIn(was, collection),
    writeDeals: hasDeals
      ? await planDealChanges(tx, request, stored?.dealRows ?? [], collection)
      : null,
  };
}

/** @type {(one: Collection | null, other: Collection | null) => import('./videos.js').Member[]} */
function onlyIn(one, other) {
  if (!one) return [];
  const others = new Set(other?.videos);
  return one.videos
    .filter((id) => !others.has(id))
    .map((videoId) => ({ videoId, collectionId: one.id }));
}

/** @type {(request: EditRequest, stored: string | null) => void} */
function checkPreconditions({ id, ifMatch, ifNoneMatch }, stored) {
  if (ifMatch !== undefined && !(stored && namesTag(ifMatch, etagOf(stored)))) {
    const cause = stored ? 'has changed since it was read' : 'does not exist';
    throw new Problem(
      'precondition_failed',
      `Collection "${id}" ${cause}. Read it again, then repeat the change.`,
    );
  }
  if (ifNoneMatch !== undefined && stored && namesTag(ifNoneMatch, etagOf(stored))) {
    throw new Problem(
      'precondition_failed',
      `Collection "${id}" already exists. Choose another id.`,
    );
  }
}

/** @type {(tx: Transaction, ids: string[]) => Promise<void>} */
async function removeCollections(tx, ids) {
  if (ids.length === 0) return;
  await collections.remove(
    tx,
    ids.map((id) => ({ id })),
  );
  for (const table of ['events', 'shares']) {
    await tx.run(
      `DELETE FROM ${table} WHERE collection_id IN (SELECT c.value FROM TEXTS[?] c)`,
      JSON.stringify(ids),
    );
  }
}
