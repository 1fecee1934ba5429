// The writes that replace or remove a whole collection, with its deals.
import { removeSharesOf } from '../access/share-queries.js';
import { giveEmails } from '../creators/creator-commands.js';
import { loadCostSums } from '../deals/cost-queries.js';
import { planDeals, storeDeals } from '../deals/deal-commands.js';
import { exceedsPart, inParts, plansOfPrepared } from '../deals/deal-parts.js';
import { guardDeals } from '../deals/guards.js';
import { relinkDeals } from '../deals/standing-commands.js';
import { removeEventsOf } from '../events/event-queries.js';
import { appendTrail } from '../events/trail-queries.js';
import { runStatements, stillHolds, unpack } from '../platform/db/plans.js';
import { copyWith } from '../platform/lists.js';
import { membersOutside } from '../videos/member-queries.js';
import { planCollection } from './collection-plans.js';
import { findOutline } from './collection-queries.js';
import { joinCollections, leaveCollections } from './member-commands.js';
import { readIfWanted } from './video-commands.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { PreparedPart } from '../deals/deal-parts.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { CollectionEdit, CollectionPlan, Outcome, PackedEdit } from './collection-plans.js' */
/** @import { Edit } from './preconditions.js' */

/**
 * Works an edit out and stores it. Unless it is sent `alone`, it does nothing to a collection of
 * many deals or videos, and gives null: that edit is to be prepared in a job thread.
 * @param {Transaction} tx
 * @param {CollectionEdit & { alone?: boolean }} request
 * @returns {Promise<(Outcome & { cost: CostSums }) | null>}
 */
export async function editCollection(tx, request) {
  const outline = await findOutline(tx, request.id);
  if (!request.alone && outline && exceedsPart(outline)) return null;
  const { outcome, plan, changes } = await planCollection(tx, request, outline);
  if (plan) {
    const parts = inParts(changes).map(
      (part) => () => planDeals(tx, plan.collection, part, request),
    );
    await storePlan(tx, request, plan, parts);
  }
  return copyWith(outcome, { cost: await loadCostSums(tx, request.id) });
}

/**
 * Stores an edit that job threads have worked out, with all its rows.
 * @param {Transaction} tx
 * @param {Edit & Pick<PackedEdit, 'basis' | 'plan'> & { parts: PreparedPart[], alone: true }} request
 * @returns {Promise<{ cost: CostSums } | null>} null, with nothing done, if the collection has changed since
 */
export async function storePrepared(tx, request) {
  if (!(await stillHolds(tx, request.basis))) return null;
  const plan = unpack(request.plan);
  if (plan) {
    const parts = await plansOfPrepared(tx, plan.collection, request.parts, request);
    await storePlan(tx, request, plan, parts);
  }
  return { cost: await loadCostSums(tx, request.id) };
}

/**
 * @param {Transaction} tx
 * @param {Edit} request
 * @param {CollectionPlan} plan
 * @param {Parameters<typeof storeDeals>[2]} parts of its deals
 */
async function storePlan(tx, request, plan, parts) {
  const { id, now } = request;
  await runStatements(tx, plan.statements);
  await joinCollections(tx, membersOutside(plan.collection, plan.joining), now);
  await appendTrail(tx, request, plan.trail);

  const effects = await storeDeals(tx, id, parts, request, plan.hasNewClient);
  guardDeals(effects, copyWith(request, { namesCreators: plan.namesCreators }));
  await relinkDeals(tx, await giveEmails(tx, plan.emails ?? [], request), request);

  if (plan.isRemoved) {
    await removeEventsOf(tx, id);
    await removeSharesOf(tx, id);
  }
  await leaveCollections(tx, membersOutside(plan.collection, plan.leaving), now);
  await readIfWanted(tx, plan.inArchive, now);
  tx.touch('edited', [id]);
}
