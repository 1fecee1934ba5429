import { firstEventTimes } from '../events/event-queries.js';
import { creationTimes, storeTrail } from '../events/trail-queries.js';
import { MAIN_NETWORK } from '../networks/networks.js';
import { removeBillsOf, saveBills } from './bills/bill-queries.js';
import { addCosts, costChangesOf } from './cost-queries.js';
import { linkCreators } from './creator-links.js';
import { draftWithTerms, factsOfWindows } from './deal-changes.js';
import { listDeals } from './deal-queries.js';
import { outcomeWithSales } from './sales/commission.js';
import { recordSettlements, wakeWatches } from './assessing-commands.js';
import { standingTable, standingsById } from './standing-queries.js';
import { amountKey, assess } from './standing.js';
import { watchedChannel, watchesOf } from './watching/watch.js';
import { replaceWindows } from './windows/window-commands.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Draft, Pricing, Standing } from './standing.js' */
/** @import { Watch } from './watching/watch.js' */

/**
 * Makes a collection's windows again by the present rules. None closes.
 * @param {Queries} tx
 * @param {string} id
 */
export async function reworkWindows(tx, id) {
  const rows = await listDeals(tx, id);
  const unchanged = rows.map((row) => ({ was: row, is: row }));
  const { byDeal } = await replaceWindows(tx, id, unchanged, -Infinity);
  return rows.map((row) => ({ row, windows: byDeal.get(row.id) ?? [] }));
}

/**
 * Keeps a deal's settled amount and its due date as they are stored.
 * @param {Draft} draft is changed
 * @param {Standing} stored
 */
function keepSettlement(draft, { settlement, outcome }) {
  if (!settlement) return;
  // Format 2 counted the days to pay from the first settlement.
  const { owed, firstAt, at = firstAt, parts = [{ upTo: owed, from: firstAt }] } = settlement;
  draft.settlement = { ...settlement, at, parts };
  if (outcome.state !== 'settled') return;
  const byRules = amountKey(outcomeWithSales(draft).outcome, draft);
  const { state, lines, guarantee, effectiveCpm } = outcome;
  const kept = { state, owed: outcome.owed, range: null, lines, guarantee, effectiveCpm };
  draft.keptAmount =
    byRules === amountKey(outcome, draft) ? undefined : { inPlaceOf: byRules, outcome: kept };
}

/**
 * Format 2 knew one network, and so had one watch.
 * @param {(Standing & { watch?: Watch }) | undefined} stored
 * @returns {Standing | null}
 */
function withWatches(stored) {
  if (!stored?.watch) return stored ?? null;
  const { watch, ...standing } = stored;
  return { ...standing, watches: { [MAIN_NETWORK.name]: watch } };
}

/**
 * Works out a collection's standings again by the present rules, or for the first time. It causes
 * no event, and never changes a settled amount or a stored due date.
 * @param {Queries} tx
 * @param {Pricing} collection
 * @param {{ now: number, confirmed: number }} clock
 */
export async function reworkStandings(tx, collection, { now, confirmed }) {
  const { id } = collection;
  const deals = await reworkWindows(tx, id);
  const stored = await standingsById(
    tx,
    id,
    deals.map(({ row }) => row.id),
  );
  // Format 1 had no standings, and only its events say when a deal settled.
  const settledAt = stored.size > 0 ? new Map() : await firstEventTimes(tx, id, 'deal.settled');

  const madeAt = await creationTimes(tx, id);

  const drafts = deals.map(({ row, windows }) => {
    const was = withWatches(stored.get(row.id));
    const at = Math.min(now, settledAt.get(row.id) ?? now);
    const draft = draftWithTerms(row, collection, was);
    Object.assign(draft, factsOfWindows(windows, row.terms));
    // Its orders were counted from that time.
    if (was?.counted) draft.publishedAt = was.publishedAt;
    draft.bookedAt ??= madeAt.get(row.id);
    if (was) keepSettlement(draft, was);
    else if (settledAt.has(row.id)) draft.agreedAt = row.terms.agreed && at;
    return { was, draft, at, relink: true };
  });
  await linkCreators(tx, drafts);
  const moves = drafts.map(({ was, draft, at }) => ({
    was,
    is: assess(draft, { now: at, confirmed }).standing,
  }));
  await removeBillsOf(tx, id);
  await saveBills(
    tx,
    moves.map(({ is }) => ({ was: null, is })),
  );
  await standingTable.put(
    tx,
    moves.map(({ is }) => is),
  );
  await wakeWatches(
    tx,
    moves.flatMap(({ is }) => watchesOf(is).filter(watchedChannel)),
  );
  await addCosts(tx, costChangesOf(moves));
  await storeTrail(
    tx,
    await recordSettlements(tx, moves, { by: 'service', now, cause: 'migration' }),
  );
}
