import { changedFields } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { frozenTable, listShares, removeShares, shareTable } from './share-queries.js';
import { displacedShares, showShare } from './shares.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Author } from './access.js' */
/** @import { Share } from './shares.js' */

/**
 * @typedef {{ action: 'share.created' | 'share.changed' | 'share.revoked', collectionId: string,
 *   dealId: string | null, changes: ReturnType<typeof changedFields> }} Entry of the trail
 */

/** @type {(db: Queries, collectionId: string, id: string) => Promise<Share>} */
async function requireShare(db, collectionId, id) {
  const [share] = await shareTable.get(db, [{ id }]);
  if (share?.collectionId === collectionId) return share;
  throw new Problem(
    'share_not_found',
    `Collection "${collectionId}" has no share link "${id}". GET its /shares for their ids.`,
  );
}

/**
 * @param {object} parts
 * @param {(db: Queries, id: string) => Promise<{ dealCount: number }>} parts.requireCollection
 * @param {(db: Queries, deal: { collectionId: string, id: string }) => Promise<unknown>} parts.requireStanding
 * @param {(tx: Queries, author: Author, entries: Entry[]) => Promise<void>} parts.appendTrail
 */
export function createShareCommands({ requireCollection, requireStanding, appendTrail }) {
  /** @type {(share: Share, now: number) => object} what the trail says of it */
  const described = (share, now) => {
    const { id, label, note, showCosts, showPrices, showSales, frozen, expiresAt } = showShare(
      share,
      now,
    );
    return {
      share: id,
      label,
      note,
      showCosts: share.dealId ? null : showCosts,
      showPrices: showPrices || null,
      showSales: showSales || null,
      frozen: frozen || null,
      expiresAt,
    };
  };

  /**
   * Only a collection with deals has a trail.
   * @type {(tx: Queries, author: Author, action: Entry['action'], share: Share, changes: Entry['changes']) => Promise<void>}
   */
  async function tell(tx, author, action, { collectionId, dealId }, changes) {
    const { dealCount } = await requireCollection(tx, collectionId);
    if (dealCount > 0) await appendTrail(tx, author, [{ action, collectionId, dealId, changes }]);
  }

  return {
    /**
     * A repeat has the same id, and replaces the link. `report` is what a frozen one shows.
     * @type {(tx: Queries, args: Author & { share: Share, report?: string }) => Promise<void>}
     */
    async addShare(tx, { share, report, ...author }) {
      const { id, collectionId, dealId } = share;
      await requireCollection(tx, collectionId);
      if (dealId) await requireStanding(tx, { collectionId, id: dealId });
      const others = (await listShares(tx, collectionId, dealId)).filter(
        (stored) => stored.id !== id,
      );
      await removeShares(tx, [share, ...displacedShares(others, share.createdAt)]);
      await shareTable.put(tx, [share]);
      if (report) await frozenTable.put(tx, [{ id, report }]);
      const changes = changedFields(null, described(share, author.now));
      await tell(tx, author, 'share.created', share, changes);
    },

    /** @type {(tx: Queries, args: Author & Pick<Share, 'id' | 'collectionId' | 'note'>) => Promise<Share>} */
    async changeShareNote(tx, { id, collectionId, note, ...author }) {
      const was = await requireShare(tx, collectionId, id);
      if (was.frozen || was.dealId) {
        const reason = was.frozen
          ? 'A final report never changes. Make a new one, and revoke this.'
          : 'A creator’s statement has no note.';
        throw new Problem('share_fixed', reason);
      }
      if (note === was.note) return was;
      const share = { ...was, note };
      await shareTable.put(tx, [share]);
      await tell(tx, author, 'share.changed', share, { note: { from: was.note, to: note } });
      return share;
    },

    /** @type {(tx: Queries, args: Author & Pick<Share, 'id' | 'collectionId'>) => Promise<void>} */
    async revokeShare(tx, { id, collectionId, ...author }) {
      const share = await requireShare(tx, collectionId, id);
      await removeShares(tx, [share]);
      const changes = changedFields(described(share, author.now), null);
      await tell(tx, author, 'share.revoked', share, changes);
    },
  };
}
