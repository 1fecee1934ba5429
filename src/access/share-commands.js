import { changedFields } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { frozenTable, listShares, removeShares, shareTable } from './share-queries.js';
import { displacedShares, showShare } from './shares.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Author } from './access.js' */
/** @import { Share } from './shares.js' */

/**
 * @param {object} parts
 * @param {(db: Queries, id: string) => Promise<{ dealCount: number }>} parts.requireCollection
 * @param {(db: Queries, deal: { collectionId: string, id: string }) => Promise<unknown>} parts.requireStanding
 * @param {(tx: Queries, author: Author, entries: { action: 'share.created' | 'share.revoked',
 *   collectionId: string, dealId: string | null, changes: ReturnType<typeof changedFields> }[]) => Promise<void>} parts.appendTrail
 */
export function createShareCommands({ requireCollection, requireStanding, appendTrail }) {
  /** @type {(share: Share, now: number) => object} what the trail says of it */
  const described = (share, now) => {
    const { id, label, showCosts, showSales, frozen, expiresAt } = showShare(share, now);
    return {
      share: id,
      label,
      showCosts: share.dealId ? null : showCosts,
      showSales: showSales || null,
      frozen: frozen || null,
      expiresAt,
    };
  };

  return {
    /**
     * A repeat has the same id, and replaces the link. `report` is what a frozen one shows.
     * @type {(tx: Queries, args: Author & { share: Share, report?: string }) => Promise<void>}
     */
    async addShare(tx, { share, report, ...author }) {
      const { id, collectionId, dealId } = share;
      const { dealCount } = await requireCollection(tx, collectionId);
      if (dealId) await requireStanding(tx, { collectionId, id: dealId });
      const others = (await listShares(tx, collectionId, dealId)).filter(
        (stored) => stored.id !== id,
      );
      await removeShares(tx, [share, ...displacedShares(others, share.createdAt)]);
      await shareTable.put(tx, [share]);
      if (report) await frozenTable.put(tx, [{ id, report }]);
      const changes = changedFields(null, described(share, author.now));
      if (dealCount > 0)
        await appendTrail(tx, author, [{ action: 'share.created', collectionId, dealId, changes }]);
    },

    /** @type {(tx: Queries, args: Author & Pick<Share, 'id' | 'collectionId'>) => Promise<void>} */
    async revokeShare(tx, { id, collectionId, ...author }) {
      const [share] = await shareTable.get(tx, [{ id }]);
      if (share?.collectionId !== collectionId) {
        throw new Problem(
          'share_not_found',
          `Collection "${collectionId}" has no share link "${id}". GET its /shares for their ids.`,
        );
      }
      await removeShares(tx, [share]);
      const { dealCount } = await requireCollection(tx, collectionId);
      const changes = changedFields(described(share, author.now), null);
      if (dealCount > 0)
        await appendTrail(tx, author, [
          { action: 'share.revoked', collectionId, dealId: share.dealId, changes },
        ]);
    },
  };
}
