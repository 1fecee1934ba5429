// Searches in SQL, through the keys that videos and standings are stored with.
import { selectStandings } from '../deals/standing-queries.js';
import { parseVideo } from '../networks/links.js';
import { folded } from '../platform/text.js';
import { membersAmong } from '../videos/member-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/**
 * What was typed into a search: a video's link or id, or words that must all be found. Each word
 * is a LIKE pattern for a `textKey`, and one for plain text in lower case. Only with
 * `inFields` does it look at deals' fields.
 * @typedef {{ video?: string, words: { inKey: string, inText: string }[], inFields?: boolean }} Search
 */

/** Each number of words is a statement of its own. The longest words tell the most. */
const MOST_WORDS = 8;

/**
 * @param {string} text
 * @returns {Search | undefined} undefined if it is blank
 */
export function readSearch(text) {
  const typed = text.replaceAll('\0', ' ').toWellFormed().trim();
  const longest = folded(typed)
    .split(/\s+/)
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  if (longest.length === 0) return undefined;
  const words = longest.slice(0, MOST_WORDS).map((word) => {
    const escaped = word.replace(/[!%_]/g, '!$&');
    // In a key, each number has one more character before it.
    return { inKey: `%${escaped.replace(/(?<=\D)(?=\d)/g, '_')}%`, inText: `%${escaped}%` };
  });
  const parsed = parseVideo(typed);
  return { video: 'id' in parsed ? parsed.id : undefined, words };
}

/** @param {string} column */
export function like(column) {
  return `${column} LIKE ? ESCAPE '!'`;
}

/**
 * A condition for each word of a search, all of which must hold.
 * @param {Search | undefined} search
 * @param {(word: Search['words'][number]) => [sql: string, ...values: unknown[]]} condition
 * @returns {[sql: string, values: unknown[]]}
 */
export function everyWord(search, condition) {
  const parts = search?.words.map(condition) ?? [];
  const sql = parts.map(([own]) => `(${own})`).join(' AND ') || 'true';
  return [sql, parts.flatMap(([, ...values]) => values)];
}

/** Whether the standing `s` has a creator's name. */
export const IS_NAMED = `(s.creator_key >= 'name ' AND s.creator_key < 'name!')`;

/** @type {(search: Search | undefined, key: string) => ReturnType<typeof everyWord>} */
export const wordsIn = (search, key) => everyWord(search, ({ inKey }) => [like(key), inKey]);

/**
 * The ids of the collections that have a creator, a channel or a deal's field that a search finds.
 * @param {Queries} db
 * @param {Search} search
 */
export async function findHolders(db, search) {
  const [inName, words] = wordsIn(search, 's.sort_name');
  const [inChannel] = wordsIn(search, 'v.channel_key');
  const [inFields, texts] = everyWord(search, ({ inText }) => [like('d.fields_key'), inText]);
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT s.collection_id AS id FROM standings s INDEXED BY standings_creator WHERE ${IS_NAMED} AND ${inName}
     UNION SELECT m.collection_id FROM ${membersAmong(`videos v WHERE ${inChannel}`)} m
     UNION SELECT d.collection_id FROM deals d INDEXED BY deals_with_fields WHERE d.fields_key IS NOT NULL AND ${inFields}`,
    ...words,
    ...words,
    ...texts,
  );
  return new Set(rows.map(({ id }) => id));
}

/**
 * The first deal of each creator whom a search finds by name or, if they have none, by channel.
 * @param {Queries} db
 * @param {Search} search
 * @param {number} limit
 */
export function findCreatorsAnywhere(db, search, limit) {
  const [inName, words] = wordsIn(search, 's.sort_name');
  const [inChannel] = wordsIn(search, 'v.channel_key');
  const named = `SELECT DISTINCT s.creator_key FROM standings s WHERE ${IS_NAMED} AND ${inName}
    ORDER BY s.creator_key LIMIT ?`;
  const unnamed = `SELECT s.creator_key FROM standings s
    WHERE s.creator_key IN (SELECT 'channel ' || v.channel_id FROM videos v WHERE ${inChannel})`;
  /** @param {string} column */
  const ofFirstDeal = (column) => `(SELECT s.${column} FROM standings s
    WHERE s.creator_key = k.creator_key ORDER BY s.collection_id, s.place LIMIT 1)`;
  const rest = `JOIN (SELECT k.creator_key, ${ofFirstDeal('collection_id')} AS collection_id, ${ofFirstDeal('id')} AS id
      FROM (SELECT * FROM (${named}) n UNION ${unnamed} ORDER BY 1 LIMIT ?) k) f
    ON f.collection_id = t.collection_id AND f.id = t.id ORDER BY f.creator_key`;
  return selectStandings(db, rest, ...words, limit, ...words, limit);
}
