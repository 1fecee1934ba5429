// Applies the rules to deals whose facts are all known, and stores what follows.
import { appendEvents } from '../events/event-commands.js';
import { storeTrail, trailRows } from '../events/trail-queries.js';
import { MAIN_NETWORK } from '../networks/networks.js';
import { ACCOUNT_NETWORK } from '../networks/readers.js';
import { recordedNow } from '../platform/clock.js';
import { copyWith } from '../platform/lists.js';
import { saveBills } from './bills/bill-queries.js';
import { addCosts, costChangesOf } from './cost-queries.js';
import { creatorsLeft, linkCreators } from './creator-links.js';
import { loadDeals } from './deal-queries.js';
import { addSettlements } from './record-queries.js';
import { settlementEntries, settlementOf } from './settlement.js';
import { standingTable } from './standing-queries.js';
import { assess } from './standing.js';
import { wakeAccounts } from './watching/account-queries.js';
import { wakeChannels } from './watching/channel-queries.js';
import { searchOf, watchOn, watchesOf } from './watching/watch.js';

/** @import { EventRow } from '../events/event-types.js' */
/** @import { WrittenRow } from '../events/trail-queries.js' */
/** @import { Network } from '../networks/network.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { CostChanges } from './cost-queries.js' */
/** @import { Unsaved } from './deal-queries.js' */
/** @import { Occasion } from './settlement.js' */
/** @import { Draft, Standing } from './standing.js' */
/** @import { Watched } from './watching/watch.js' */

/**
 * How one deal's standing changed. `was` is null for a new deal, and `is` for one that is dropped.
 * @typedef {{ was: Standing | null, is: Standing | null }} Move
 */

/**
 * What follows from new standings, and can only be stored by reading the store once more.
 * @typedef {{ trail: WrittenRow[], events: Omit<EventRow, 'id'>[], costs: CostChanges, creatorsLeft: string[] }} Sequel
 */

/** @typedef {{ was: Standing | null, draft: Draft, replaced?: boolean, relink?: boolean }} Redraft */

/**
 * @param {Transaction} tx
 * @param {Sequel} sequel
 */
export async function storeSequel(tx, { trail, events, costs }) {
  await storeTrail(tx, trail);
  await appendEvents(tx, events);
  await addCosts(tx, costs);
}

/**
 * Stores deals' new standings. It reads nothing that it writes, and leaves the rest to `storeSequel`.
 * @param {Queries} tx
 * @param {Redraft[]} deals
 * @param {Occasion} occasion
 * @param {Unsaved} [unsaved] their terms and windows, if those are not in the store yet
 * @returns {Promise<{ moves: Move[], sequel: Sequel }>}
 */
export async function putStandings(tx, deals, { by, cause, ...clock }, unsaved) {
  const { now, confirmed } = await recordedNow(tx, clock.now);
  const unasked = cause === 'reading';
  await linkCreators(tx, deals);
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
  await wakeWatches(
    tx,
    assessed.flatMap(({ was, standing }) =>
      watchesOf(standing).filter((is) => searchOf(watchOn(was, is.network)) !== searchOf(is)),
    ),
  );

  const moves = assessed.map(({ was, standing }) => ({ was, is: standing }));
  await saveBills(tx, moves);
  const trail = await recordSettlements(tx, moves, { by, cause, now }, unsaved);
  const events = assessed.flatMap(({ standing: { collectionId, id }, events }) =>
    events.map((event) => copyWith(event, { collectionId, at: now, video: null, deal: id })),
  );
  return {
    moves,
    sequel: { trail, events, costs: costChangesOf(moves), creatorsLeft: creatorsLeft(moves) },
  };
}

/**
 * Has the accounts of some watches looked through at once.
 * @param {Queries} tx
 * @param {Watched[]} watches
 */
export async function wakeWatches(tx, watches) {
  /** @param {Network} on */
  const names = (on) =>
    watches.flatMap(({ network, watch }) => (network === on && watch.channel) || []);
  await wakeChannels(tx, names(MAIN_NETWORK));
  await wakeAccounts(tx, names(ACCOUNT_NETWORK));
}

/**
 * Stores the new settlements of some deals.
 * @param {Queries} tx
 * @param {{ was: Standing | null, is: Standing }[]} moves
 * @param {Occasion} occasion
 * @param {Unsaved} [unsaved]
 * @returns what the trail is to say of each change to a settled amount
 */
export async function recordSettlements(tx, moves, occasion, unsaved) {
  const settled = moves
    .filter(({ was, is }) => is.settlement?.number !== was?.settlement?.number)
    .map(({ is }) => is);
  const made = (await loadDeals(tx, settled, unsaved)).map((deal) => ({
    ...deal.standing,
    settlement: settlementOf(deal, occasion),
  }));
  await addSettlements(tx, made);
  return trailRows(
    occasion,
    moves.flatMap(({ was, is }) => settlementEntries(was, is)),
  );
}
