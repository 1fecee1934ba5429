import { appendTrail } from '../events/trail-queries.js';
import { moveCosts } from './cost-queries.js';
import {
  changesTerms,
  changesVideos,
  changesWindows,
  draftAfter,
  exchangesOfVideos,
  removalEntry,
  termsEntry,
} from './deal-changes.js';
import { dealTable } from './deal-queries.js';
import { lastSettlements, removeRecords } from './record-queries.js';
import { saveStandings } from './standing-commands.js';
import { standingTable, standingsById } from './standing-queries.js';
import { flagOtherCollections, replaceWindows } from './windows/window-commands.js';

/** @import { Author } from '../access/access.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { DealChange } from './deal-changes.js' */
/** @import { DealRow } from './deal-queries.js' */
/** @import { Effects } from './guards.js' */
/** @import { Occasion } from './settlement.js' */
/** @import { Standing } from './standing.js' */

/** @type {(change: DealChange) => change is DealChange & { is: DealRow }} */
const isKept = (change) => change.is !== null;

/** @type {(change: DealChange) => change is DealChange & { was: DealRow }} */
const isRemoved = (change) => change.is === null;

/**
 * Stores changes to a collection's deals with all that follows from them, and gives what moved. It
 * refuses nothing: pass its result to `guardDeals`, whose refusal rolls the write back.
 * @param {Transaction} tx
 * @param {{ id: string, currency: string | null }} collection its videos are saved already
 * @param {DealChange[]} changes
 * @param {Author} author
 * @returns {Promise<Effects>}
 */
export async function saveDeals(tx, { id, currency }, changes, { by, now }) {
  /** @type {Occasion} */
  const occasion = { by, now, cause: 'edit' };
  const storedIds = changes.flatMap(({ was }) => was?.id ?? []);
  const standings = await standingsById(tx, id, storedIds);
  const kept = changes.filter(isKept);

  const removed = changes.filter(isRemoved);
  const removals = await removeDeals(tx, id, removed, standings, occasion);
  const entries = kept.filter(changesTerms).map((change) => {
    const standing = standings.get(change.is.id);
    return termsEntry(change, { from: standing ? standing.currency : currency, to: currency });
  });
  await appendTrail(tx, occasion, entries);
  await dealTable.put(
    tx,
    kept.map(({ is }) => is),
  );

  const windows = await replaceWindows(tx, id, changes.filter(changesWindows), now, standings);
  const lostWindow = new Set(windows.ended.map((window) => window.dealId));
  const drafts = kept.map((change) => {
    const standing = standings.get(change.is.id) ?? null;
    const own = windows.byDeal.get(change.is.id);
    return {
      was: standing,
      draft: draftAfter(change, { standing, windows: own, currency, now }),
      replaced: lostWindow.has(change.is.id) || changesVideos(change),
    };
  });
  return {
    moves: [
      ...removals,
      ...(await saveStandings(tx, drafts, occasion)),
      ...(await flagOtherCollections(tx, id, windows, occasion)),
    ],
    exchanges: exchangesOfVideos(changes),
    lostFigures: windows.lostFigures,
  };
}

/**
 * @param {Transaction} tx
 * @param {string} collectionId
 * @param {(DealChange & { was: DealRow })[]} changes
 * @param {Map<string, Standing>} standings
 * @param {Author} author
 */
async function removeDeals(tx, collectionId, changes, standings, author) {
  const rows = changes.map(({ was }) => was);
  const lost = rows.map(({ id }) => /** @type {Standing} */ (standings.get(id)));
  const settlements = await lastSettlements(tx, lost);
  const entries = changes.map((change, index) =>
    removalEntry(change, lost[index], settlements.get(change.was.id)),
  );
  await appendTrail(tx, author, entries);
  await dealTable.remove(tx, rows);
  await standingTable.remove(tx, rows);
  await removeRecords(
    tx,
    collectionId,
    rows.map(({ id }) => id),
  );
  const moves = lost.map((was) => ({ was, is: null }));
  await moveCosts(tx, moves);
  return moves;
}
