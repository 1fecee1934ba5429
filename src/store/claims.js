import { SECOND } from '../campaign/time.js';
import { unclaimed } from './due.js';

/** @import { Queries } from './database.js' */

/** How long a dead worker's claim keeps others from reading a video. */
const CLAIM_MS = 30 * SECOND;

/** What one reader fetches itself. The tracker takes the rest of a larger collection. */
const READER_CLAIM = 5000;

/** @type {(tx: Queries, ids: string[], now: number) => Promise<string[]>} */
async function claim(tx, ids, now) {
  await tx.run(
    'UPDATE videos SET claimed_until = ?, asked_at = COALESCE(asked_at, ?) WHERE id IN (SELECT m.value FROM TEXTS[?] m)',
    now + CLAIM_MS,
    now,
    JSON.stringify(ids),
  );
  return ids;
}

/**
 * Gives a collection's first reader the videos that nobody has asked YouTube for. They are handed
 * out once, so later readers cause no call.
 * @type {(tx: Queries, args: { id: string, now: number }) => Promise<string[]>}
 */
export async function claimCollection(tx, { id, now }) {
  const rows = await tx.all(
    `UPDATE videos SET asked_at = ? WHERE asked_at IS NULL AND checked_at IS NULL
     AND id IN (SELECT m.value FROM collections c CROSS JOIN TEXTS[c.videos] m WHERE c.id = ?) RETURNING id`,
    now,
    id,
  );
  return claim(
    tx,
    rows.slice(0, READER_CLAIM).map((row) => row.id),
    now,
  );
}

/** @type {(tx: Queries, want: Parameters<typeof unclaimed>[1]) => Promise<string[]>} */
export const claimPending = async (tx, want) => claim(tx, await unclaimed(tx, want), want.now);

/** @type {(tx: Queries, args: { ids: string[] }) => Promise<void>} */
export async function releaseClaims(tx, { ids }) {
  await tx.run(
    'UPDATE videos SET claimed_until = NULL WHERE id IN (SELECT m.value FROM TEXTS[?] m)',
    JSON.stringify(ids),
  );
}
