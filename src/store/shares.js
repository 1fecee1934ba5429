import { Problem, noSuchCollection } from '../problems.js';
import { findOutline } from './collections.js';
import { shares } from './tables.js';

/** @import { Queries } from './database.js' */
/** @import { ShareRow } from './tables.js' */

export const MAX_SHARES = 100;

/** @type {(share: Pick<ShareRow, 'expiresAt'>, now: number) => boolean} */
export const hasExpired = ({ expiresAt }, now) => expiresAt !== null && expiresAt <= now;

/** Oldest first. @type {(db: Queries, collectionId: string) => Promise<ShareRow[]>} */
export async function listShares(db, collectionId) {
  if (!(await findOutline(db, collectionId))) throw noSuchCollection(collectionId);
  return shares.find(db, 'WHERE t.collection_id = ? ORDER BY t.created_at, t.id', collectionId);
}

/** @type {(db: Queries, secretHash: string, now: number) => Promise<ShareRow | undefined>} */
export const findLiveShare = async (db, secretHash, now) =>
  (await shares.find(db, 'WHERE t.secret_hash = ?', secretHash)).find(
    (share) => !hasExpired(share, now),
  );

/** Expired links stay listed until their room is needed. @type {(tx: Queries, share: ShareRow) => Promise<void>} */
export async function addShare(tx, share) {
  const stored = await listShares(tx, share.collectionId);
  if (stored.length >= MAX_SHARES) {
    const expired = stored.filter((other) => hasExpired(other, share.createdAt));
    if (expired.length === 0) {
      throw new Problem(
        'too_many_shares',
        `A collection has at most ${MAX_SHARES} share links. Revoke one first.`,
      );
    }
    await shares.remove(tx, expired);
  }
  await shares.put(tx, [share]);
}

/** @type {(tx: Queries, share: Pick<ShareRow, 'id' | 'collectionId'>) => Promise<void>} */
export async function revokeShare(tx, { id, collectionId }) {
  if (await tx.run('DELETE FROM shares WHERE id = ? AND collection_id = ?', id, collectionId))
    return;
  throw new Problem(
    'share_not_found',
    `Collection "${collectionId}" has no share link "${id}". GET its /shares for their ids.`,
  );
}
