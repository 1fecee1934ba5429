import { appendEvents } from '../events/event-commands.js';
import { appendTrail } from '../events/trail-queries.js';
import { confirmedNow, recordedNow } from '../youtube/clock.js';
import { wakeChannels } from './watching/channel-queries.js';
import { moveCosts } from './cost-queries.js';
import { loadDeals } from './deal-queries.js';
import { addSettlements } from './record-queries.js';
import { settlementEntries, settlementOf } from './settlement.js';
import { standingTable } from './standing-queries.js';
import { assess } from './standing.js';
import { searchOf } from './watching/watch.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Occasion } from './settlement.js' */
/** @import { Draft, Standing } from './standing.js' */

/**
 * How one deal's standing changed. `was` is null for a new deal, and `is` for one that is dropped.
 * @typedef {{ was: Standing | null, is: Standing | null }} Move
 */

/**
 * Applies the rules to deals whose facts have changed, and stores all that follows: their
 * standings, costs, settlements, events and entries in the trail. Their terms and windows are saved already.
 * @param {Transaction} tx
 * @param {{ was: Standing | null, draft: Draft, replaced?: boolean }[]} deals
 * @param {Occasion} occasion
 * @returns {Promise<Move[]>} of those that changed
 */
export async function saveStandings(tx, deals, { by, cause, ...clock }) {
  if (deals.length === 0) return [];
  const now = await recordedNow(tx, clock.now);
  const occasion = { by, cause, now };
  const confirmed = await confirmedNow(tx, now);
  const unasked = cause === 'reading';
  const assessed = deals
    .map(({ was, draft, replaced }) => {
      const { standing, events } = assess(draft, { now, confirmed, replaced, unasked });
      return { was, standing, events };
    })
    .filter(
      ({ was, standing, events }) =>
        !was || events.length > 0 || JSON.stringify(was) !== JSON.stringify(standing),
    );
  await standingTable.put(
    tx,
    assessed.map(({ standing }) => standing),
  );
  await wakeChannels(
    tx,
    assessed
      .filter(({ was, standing }) => standing.watch && searchOf(was) !== searchOf(standing))
      .flatMap(({ standing }) => standing.watch?.channel ?? []),
  );

  const moves = assessed.map(({ was, standing }) => ({ was, is: standing }));
  await recordSettlements(tx, moves, occasion);
  const events = assessed.flatMap(({ standing: { collectionId, id }, events }) =>
    events.map((event) => ({ ...event, collectionId, at: now, video: null, deal: id })),
  );
  await appendEvents(tx, events);
  await moveCosts(tx, moves);
  return moves;
}

/**
 * Stores the new settlements of some deals, and tells the trail of each change to a settled amount.
 * @param {Queries} tx
 * @param {{ was: Standing | null, is: Standing }[]} moves
 * @param {Occasion} occasion
 */
export async function recordSettlements(tx, moves, occasion) {
  const settled = moves
    .filter(({ was, is }) => is.settlement?.number !== was?.settlement?.number)
    .map(({ is }) => is);
  const made = (await loadDeals(tx, settled)).map((deal) => ({
    ...deal.standing,
    settlement: settlementOf(deal, occasion),
  }));
  await addSettlements(tx, made);
  await appendTrail(
    tx,
    occasion,
    moves.flatMap(({ was, is }) => settlementEntries(was, is)),
  );
}
