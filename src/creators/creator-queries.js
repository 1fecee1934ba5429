import { defineTable } from '../platform/db/table.js';
import { copyWith } from '../platform/lists.js';
import { folded, nameKey, textKey } from '../platform/text.js';
import { noSuchCreator } from './creator.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Creator } from './creator.js' */

const COLUMNS = /** @type {const} */ ({
  id: 'text',
  name: 'text',
  names: 'json',
  isProvisional: 'int',
  channel: 'text',
  channelId: 'text',
  instagram: 'text',
  details: 'json',
});

/** @type {Table<Creator, 'id'>} */
const withoutKeys = defineTable('creators', ['id'], COLUMNS);

/** With the keys that sort, search and compare it. @param {Creator} creator */
const rowOf = (creator) =>
  copyWith(creator, {
    sortName: textKey(creator.name),
    searchKey: folded([...new Set([creator.name, ...creator.names])].join('\n')),
    channelKey: creator.channel && folded(creator.channel),
  });

/** @type {Table<ReturnType<typeof rowOf>, 'id'>} */
const withKeys = defineTable('creators', ['id'], {
  ...COLUMNS,
  sortName: 'text',
  searchKey: 'text',
  channelKey: 'text',
});

/** @type {Table<{ nameKey: string, creatorId: string }, 'nameKey'>} */
const nameTable = defineTable('creator_names', ['nameKey'], { nameKey: 'text', creatorId: 'text' });

/** @param {Creator[]} creators */
const nameRows = (creators) =>
  creators.flatMap(({ id, names }) =>
    names.map((name) => ({ nameKey: nameKey(name), creatorId: id })),
  );

/**
 * Those that exist, by id.
 * @param {Queries} db
 * @param {(string | null | undefined)[]} ids
 */
export async function loadCreators(db, ids) {
  const keys = [...new Set(ids)].flatMap((id) => (id ? { id } : []));
  return new Map((await withoutKeys.get(db, keys)).map((creator) => [creator.id, creator]));
}

/**
 * @param {Queries} db
 * @param {string} id
 */
export async function requireCreator(db, id) {
  const [creator] = await withoutKeys.get(db, [{ id }]);
  if (!creator) throw noSuchCreator(id);
  return creator;
}

/**
 * The creators who go by some names, by each name's key.
 * @param {Queries} db
 * @param {string[]} names
 * @returns {Promise<Map<string, Creator>>}
 */
export async function findCreatorsNamed(db, names) {
  const keys = [...new Set(names.map(nameKey))].map((key) => ({ nameKey: key }));
  const rows = await nameTable.get(db, keys);
  const creators = await loadCreators(
    db,
    rows.map(({ creatorId }) => creatorId),
  );
  return new Map(
    rows.map((row) => [row.nameKey, /** @type {Creator} */ (creators.get(row.creatorId))]),
  );
}

/**
 * Stores some creators whole, in place of others or of their own earlier states.
 * @param {Queries} tx
 * @param {Creator[]} before
 * @param {Creator[]} after
 */
export async function replaceCreators(tx, before, after) {
  await nameTable.remove(tx, nameRows(before));
  await withoutKeys.remove(tx, before);
  await withKeys.put(tx, after.map(rowOf));
  await nameTable.put(tx, nameRows(after));
}

/** @param {string} column */
const ifProvisional = (column) =>
  `${column} = CASE WHEN creators.is_provisional = 1 THEN excluded.${column} ELSE creators.${column} END`;

/** @param {string} column */
const ifUnknown = (column) => `${column} = COALESCE(creators.${column}, excluded.${column})`;

const FILL_IN = [
  ...['name', 'sort_name', 'search_key', 'is_provisional'].map(ifProvisional),
  ...['channel', 'channel_key', 'channel_id', 'instagram'].map(ifUnknown),
].join(', ');

/**
 * Stores what deals have told of some creators, new ones too. It only fills blanks, since another
 * part of the same import may have been worked out without sight of this one.
 * @param {Queries} tx
 * @param {Creator[]} creators
 */
export async function fillInCreators(tx, creators) {
  await withKeys.upsert(tx, creators.map(rowOf), FILL_IN);
  await nameTable.put(tx, nameRows(creators));
}

/**
 * Of some creators, forgets those who have no deal and were never edited.
 * @param {Queries} tx
 * @param {string[]} ids
 */
export async function forgetIdleCreators(tx, ids) {
  if (ids.length === 0) return;
  const idle = await withoutKeys.find(
    tx,
    `WHERE t.id IN (SELECT m.value FROM TEXTS[?] m) AND t.details IS NULL
     AND NOT EXISTS (SELECT 1 FROM standings s WHERE s.creator_id = t.id)`,
    JSON.stringify([...new Set(ids)]),
  );
  await replaceCreators(tx, idle, []);
}

const MOST_ALIKE = 10;

/**
 * For each of some creators, by id, the others on their channel or their Instagram account.
 * @param {Queries} db
 * @param {string[]} ids
 * @returns {Promise<Map<string, { id: string, name: string }[]>>}
 */
export async function findAlike(db, ids) {
  /** @param {string} column */
  const sharing = (
    column,
  ) => `(SELECT CAST(json_group_array(json_array(a.id, a.name)) AS TEXT) FROM (
    SELECT o.id, o.name FROM creators o WHERE o.${column} = c.${column} AND o.id <> c.id LIMIT ${MOST_ALIKE}) a) AS ${column}`;
  /** @type {Record<string, string>[]} */
  const rows = await db.all(
    `SELECT c.id, ${['channel_key', 'channel_id', 'instagram'].map(sharing)}
     FROM TEXTS[?] m CROSS JOIN creators c WHERE c.id = m.value`,
    JSON.stringify(ids),
  );
  return new Map(
    rows.map(({ id, ...lists }) => {
      /** @type {Map<string, string>} */
      const names = new Map(Object.values(lists).flatMap((list) => JSON.parse(list ?? '[]')));
      return [id, [...names].sort().map(([other, name]) => ({ id: other, name }))];
    }),
  );
}

/**
 * The creators who are known to have a channel.
 * @param {Queries} db
 * @param {{ id: string | null, spellings: string[] }} channel
 */
export function findCreatorsOnChannel(db, { id, spellings }) {
  return withoutKeys.find(
    db,
    `WHERE t.id IN (SELECT c.id FROM creators c WHERE c.channel_id = ?
       UNION SELECT c.id FROM TEXTS[?] m CROSS JOIN creators c WHERE c.channel_key = m.value)
     ORDER BY t.is_provisional, t.id LIMIT ${MOST_ALIKE}`,
    id,
    JSON.stringify(spellings.map(folded)),
  );
}

/**
 * SQL for the ids that a creator's id, name or alias stands for. Its parameters follow it.
 * @param {string} text
 * @returns {[sql: string, ...values: string[]]}
 */
export function idsOfCreator(text) {
  const sql = `(SELECT n.creator_id FROM creator_names n WHERE n.name_key = ?
    UNION SELECT k.id FROM creators k WHERE k.id = ?)`;
  return [sql, nameKey(text), text];
}
