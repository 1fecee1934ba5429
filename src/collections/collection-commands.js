// The writes that replace or remove a whole collection, with its deals.
import { removeSharesOf } from '../access/share-queries.js';
import { loadCostSums } from '../deals/cost-queries.js';
import { saveDeals } from '../deals/deal-commands.js';
import { DEALS_PER_PART, inParts, stepsForPrepared } from '../deals/deal-parts.js';
import { guardDeals, joinEffects } from '../deals/guards.js';
import { removeEventsOf } from '../events/event-queries.js';
import { appendTrail } from '../events/trail-queries.js';
import { runStatements, stillHolds, unpack } from '../platform/db/plans.js';
import { membersOutside } from '../videos/member-queries.js';
import { planCollection } from './collection-plans.js';
import { findOutline } from './collection-queries.js';
import { joinCollections, leaveCollections } from './member-commands.js';
import { readIfWanted } from './video-commands.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { PreparedPart } from '../deals/deal-parts.js' */
/** @import { Effects } from '../deals/guards.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { CollectionEdit, CollectionPlan, Outcome, PackedEdit } from './collection-plans.js' */
/** @import { Edit } from './preconditions.js' */

/**
 * Works an edit out and stores it. Unless it is sent `alone`, it does nothing to a collection of
 * many deals, and gives null: that edit is to be prepared in a job thread.
 * @param {Transaction} tx
 * @param {CollectionEdit & { alone?: boolean }} request
 * @returns {Promise<(Outcome & { cost: CostSums }) | null>}
 */
export async function editCollection(tx, request) {
  const outline = await findOutline(tx, request.id);
  if (!request.alone && outline && outline.dealCount > DEALS_PER_PART) return null;
  const { outcome, plan, changes } = await planCollection(tx, request, outline);
  if (plan) {
    const steps = inParts(changes).map(
      (part) => () => saveDeals(tx, plan.collection, part, request),
    );
    await storePlan(tx, request, plan, steps);
  }
  return { ...outcome, cost: await loadCostSums(tx, request.id) };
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
    const steps = await stepsForPrepared(tx, plan.collection, request.parts, request);
    await storePlan(tx, request, plan, steps);
  }
  return { cost: await loadCostSums(tx, request.id) };
}

/**
 * @param {Transaction} tx
 * @param {Edit} request
 * @param {CollectionPlan} plan
 * @param {(() => Promise<Effects>)[]} steps each stores a part of its deals
 */
async function storePlan(tx, request, plan, steps) {
  const { id, now } = request;
  await runStatements(tx, plan.statements);
  await joinCollections(tx, membersOutside(plan.collection, plan.joining), now);
  await appendTrail(tx, request, plan.trail);

  const effects = [];
  for (const step of steps) effects.push(await step());
  guardDeals(joinEffects(effects), { ...request, namesCreators: plan.namesCreators });

  if (plan.isRemoved) {
    await removeEventsOf(tx, id);
    await removeSharesOf(tx, id);
  }
  await leaveCollections(tx, membersOutside(plan.collection, plan.leaving), now);
  await readIfWanted(tx, plan.inArchive, now);
  tx.touch('edited', [id]);
}
