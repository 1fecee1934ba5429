// The channels that deals watch.
import { filterFor } from '../../networks/readers.js';
import { ROWS_PER_STATEMENT, defineTable } from '../../platform/db/table.js';
import { chunksOf } from '../../platform/lists.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Table } from '../../platform/db/table.js' */

/**
 * @typedef {object} ChannelRow
 * @property {string} name its key, as deals name it. One channel can have several
 * @property {string | null} channelId
 * @property {string | null} title
 * @property {string | null} uploads the playlist of those; null until YouTube has shown the channel
 * @property {number | null} videoCount
 * @property {number | null} countedAt
 * @property {number} dueAt when it is next looked up, or its uploads are read
 * @property {number | null} newestAt the time of its latest upload
 * @property {number | null} retries how often more to look for an upload that its count told of
 * @property {number | null} failingSince when its own calls began to fail
 * @property {string | null} fault
 */

/** @type {Table<ChannelRow, 'name'>} */
export const channelTable = defineTable('channels', ['name'], {
  name: 'text',
  channelId: 'text',
  title: 'text',
  uploads: 'text',
  videoCount: 'int',
  countedAt: 'int',
  dueAt: 'int',
  newestAt: 'int',
  retries: 'int',
  failingSince: 'int',
  fault: 'text',
});

/**
 * How YouTube is asked for a channel: by its id once that is known, since a handle can change.
 * @param {ChannelRow} row
 */
export function filterOf({ name, channelId }) {
  return filterFor(channelId ?? name);
}

const WATCHED = `EXISTS (SELECT 1 FROM standings s JOIN collections c ON c.id = s.collection_id
  WHERE s.channel = t.name AND c.archived = 0)`;

/**
 * Has these channels' uploads looked through at once.
 * @param {Queries} tx
 * @param {string[]} names
 */
export async function wakeChannels(tx, names) {
  const sql = `INSERT INTO channels (name, due_at) SELECT m.value, 0 FROM TEXTS[?] m WHERE true
    ON CONFLICT (name) DO UPDATE SET due_at = 0`;
  for (const chunk of chunksOf([...new Set(names)], ROWS_PER_STATEMENT))
    await tx.run(sql, JSON.stringify(chunk));
}

/** @type {(condition: string, order: string) => (db: Queries, time: number, limit: number) => Promise<ChannelRow[]>} */
const dueQuery = (condition, order) => (db, time, limit) =>
  channelTable.find(db, `WHERE ${condition} AND ${WATCHED} ORDER BY ${order} LIMIT ?`, time, limit);

export const dueForLookup = dueQuery('t.due_at <= ? AND t.uploads IS NULL', 't.due_at');
export const dueForListing = dueQuery('t.due_at <= ? AND t.uploads IS NOT NULL', 't.due_at');
export const dueForCounting = dueQuery('t.counted_at < ?', 't.counted_at');

/**
 * Every name by which deals know a channel.
 * @param {Queries} db
 * @param {string} channelId
 */
export function namesOfChannel(db, channelId) {
  return channelTable.find(db, 'WHERE t.channel_id = ?', channelId);
}

/**
 * Forgets the channels that no deal watches, and brings back stamps from a clock that ran ahead.
 * @param {Queries} tx
 * @param {{ countedBy: number, dueBy: number }} latest that can be true
 * @returns {Promise<number>} how many are watched
 */
export async function tidyChannels(tx, { countedBy, dueBy }) {
  await tx.run(
    'DELETE FROM channels WHERE NOT EXISTS (SELECT 1 FROM standings s WHERE s.channel = channels.name)',
  );
  await tx.run('UPDATE channels SET counted_at = 0 WHERE counted_at > ?', countedBy);
  await tx.run('UPDATE channels SET due_at = 0 WHERE due_at > ?', dueBy);
  /** @type {{ count: number }[]} */
  const [{ count }] = await tx.all(`SELECT COUNT(*) AS count FROM channels t WHERE ${WATCHED}`);
  return count;
}
