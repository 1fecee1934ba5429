import { appendTrail, passOnTrail } from '../events/trail-queries.js';
import { namesTag } from '../platform/http/etag.js';
import { changedFields } from '../platform/lists.js';
import { Problem, badEntries } from '../platform/problems.js';
import { nameKey } from '../platform/text.js';
import { findCreatorsNamed, replaceCreators, requireCreator } from './creator-queries.js';
import {
  creatorTag,
  mergedCreator,
  openPayeeChange,
  patchedCreator,
  showCreator,
} from './creator.js';

/** @import { Author } from '../access/access.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Creator, CreatorPatch } from './creator.js' */

/** @typedef {{ creator: string, from: string | null, to: string }} NewEmail for the creator of that name */

/**
 * Stores changes to creators, with their entries in the trail.
 * @param {Queries} tx
 * @param {{ was: Creator, is: Creator }[]} changes
 * @param {Author} author
 */
async function saveCreators(tx, changes, author) {
  await replaceCreators(
    tx,
    changes.map(({ was }) => was),
    changes.map(({ is }) => is),
  );
  const entries = changes.map(({ was, is }) => ({
    action: /** @type {const} */ ('creator.changed'),
    collectionId: null,
    creatorId: is.id,
    changes: changedFields(showCreator(was), showCreator(is)),
  }));
  await appendTrail(
    tx,
    author,
    entries.filter((entry) => Object.keys(entry.changes).length > 0),
  );
}

/**
 * Gives creators a sheet's emails. One whose email has changed since the sheet was read keeps that.
 * @param {Queries} tx
 * @param {NewEmail[]} emails
 * @param {Author} author
 * @returns {Promise<string[]>} the ids of those whose payee has changed
 */
export async function giveEmails(tx, emails, author) {
  const creators = await findCreatorsNamed(
    tx,
    emails.map(({ creator }) => creator),
  );
  const changes = emails.flatMap(({ creator, from, to }) => {
    const was = creators.get(nameKey(creator));
    if (!was || (was.details?.email ?? null) !== from) return [];
    return { was, is: patchedCreator(was, { email: to }, author.now) };
  });
  await saveCreators(tx, changes, author);
  return changes.flatMap(({ is }) => (openPayeeChange(is) ? is.id : []));
}

/** @type {(db: Queries, creator: Creator) => Promise<void>} */
async function checkNamesAreFree(db, { id, names }) {
  const holders = await findCreatorsNamed(db, names);
  const [key, other] = [...holders].find(([, holder]) => holder.id !== id) ?? [];
  if (!other) return;
  const reason = `“${key}” is a name of another creator, ${other.name}. If the two are one, merge them.`;
  throw new Problem('name_taken', `${reason} Nothing was stored.`, { reason, creator: other.id });
}

/** @param {Creator} creator */
const replyOf = (creator) => ({ etag: creatorTag(creator), creator: showCreator(creator) });

/**
 * @param {object} parts
 * @param {(tx: Transaction, creatorIds: string[], author: Author) => Promise<void>} parts.relinkDeals has
 *   those creators' deals find their creators again
 */
export function createCreatorCommands({ relinkDeals }) {
  return {
    /** @type {(tx: Transaction, args: Author & { id: string, patch: CreatorPatch, ifMatch?: string }) => Promise<ReturnType<typeof replyOf>>} */
    async patchCreator(tx, { id, patch, ifMatch, ...author }) {
      const was = await requireCreator(tx, id);
      const is = patchedCreator(was, patch, author.now);
      const changes = changedFields(showCreator(was), showCreator(is));
      if (ifMatch !== undefined && !namesTag(ifMatch, creatorTag(was))) {
        throw new Problem(
          'precondition_failed',
          `Creator "${id}" has changed since it was read. Read it again, then repeat the change.`,
          { subject: 'creator', etag: creatorTag(was), changes },
        );
      }
      if (Object.keys(changes).length === 0) return replyOf(was);
      await checkNamesAreFree(tx, is);
      await saveCreators(tx, [{ was, is }], author);
      await relinkDeals(tx, [id], author);
      return replyOf(is);
    },

    /** @type {(tx: Transaction, args: Author & { id: string, from: string }) => Promise<ReturnType<typeof replyOf>>} */
    async mergeCreators(tx, { id, from, ...author }) {
      if (from === id) {
        const reason = 'a creator cannot be merged into themselves';
        throw badEntries('invalid_body', [{ pointer: '/from', value: from, reason }]);
      }
      const was = await requireCreator(tx, id);
      const other = await requireCreator(tx, from);
      const is = mergedCreator(was, other, author.now);
      await replaceCreators(tx, [was, other], [is]);
      await passOnTrail(tx, { from, to: id });
      // The other's details are here, since a wrong merge is undone by giving them again.
      const changes = {
        merged: { from: null, to: showCreator(other) },
        ...changedFields(showCreator(was), showCreator(is)),
      };
      await appendTrail(tx, author, [
        { action: 'creator.merged', collectionId: null, creatorId: id, changes },
      ]);
      await relinkDeals(tx, [id, from], author);
      return replyOf(is);
    },
  };
}
