// Searches in SQL, through the keys that videos and standings are stored with.
import { parseVideo } from '../networks/links.js';
import { folded } from '../platform/text.js';
import { membersAmong } from '../videos/member-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/**
 * What was typed into a search: a video's link or id, or words that must all be found. Each word
 * is a LIKE pattern for a `textKey`, and one for plain text in lower case. Only the team may search,
 * since a search looks at deals' fields and creators' records too.
 * @typedef {{ video?: string, words: { inKey: string, inText: string }[] }} Search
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

/** Whether the standing `s` goes by its creator's record, and not by its video's channel. */
export const IS_NAMED = `(s.creator_key >= 'name ' AND s.creator_key < 'name!')`;

/** @type {(search: Search | undefined, key: string) => ReturnType<typeof everyWord>} */
export const wordsIn = (search, key) => everyWord(search, ({ inKey }) => [like(key), inKey]);

/** Whether the creator `c` has a word, which is the parameter three times, in a name or a handle. */
export const IN_CREATOR = ['c.search_key', 'c.channel_key', 'c.instagram'].map(like).join(' OR ');

/**
 * Instagram's handles are stored without the sign before them.
 * @param {Search['words'][number]} word
 */
export function creatorWords({ inText }) {
  return [inText, inText, inText.replace(/^%@(?=.*[^%])/, '%')];
}

/** @param {Search | undefined} search */
export function creatorMatching(search) {
  return everyWord(search, (word) => [IN_CREATOR, ...creatorWords(word)]);
}

/** From here on it is quicker to ask each collection than to follow each creator. */
export const MANY_CREATORS = 2000;

/**
 * SQL for the collections of the creators whom a search finds.
 * @type {(db: Queries, search: Search) => Promise<[sql: string, values: unknown[]]>}
 */
async function collectionsOfCreators(db, search) {
  const [inCreator, words] = creatorMatching(search);
  /** @type {{ id: string }[]} */
  const found = await db.all(
    `SELECT c.id FROM creators c WHERE ${inCreator} LIMIT ${MANY_CREATORS}`,
    ...words,
  );
  if (found.length < MANY_CREATORS) {
    const sql = `SELECT s.collection_id AS id FROM TEXTS[?] k CROSS JOIN standings s WHERE s.creator_id = k.value`;
    return [sql, [JSON.stringify(found.map(({ id }) => id))]];
  }
  const sql = `SELECT k.id FROM collections k WHERE EXISTS (SELECT 1 FROM standings s CROSS JOIN creators c
    WHERE s.collection_id = k.id AND c.id = s.creator_id AND ${inCreator})`;
  return [sql, words];
}

/**
 * The ids of the collections that have a creator, a channel or a deal's field that a search finds.
 * @param {Queries} db
 * @param {Search} search
 */
export async function findHolders(db, search) {
  const [ofCreators, names] = await collectionsOfCreators(db, search);
  const [inChannel, words] = wordsIn(search, 'v.channel_key');
  const [inFields, texts] = everyWord(search, ({ inText }) => [like('d.fields_key'), inText]);
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `${ofCreators}
     UNION SELECT m.collection_id FROM ${membersAmong(`videos v WHERE ${inChannel}`)} m
     UNION SELECT d.collection_id FROM deals d INDEXED BY deals_with_fields WHERE d.fields_key IS NOT NULL AND ${inFields}`,
    ...names,
    ...words,
    ...texts,
  );
  return new Set(rows.map(({ id }) => id));
}

/**
 * The creators whom a search finds, by name.
 * @param {Queries} db
 * @param {Search} search
 * @param {number} limit
 * @returns {Promise<{ id: string, name: string }[]>}
 */
export function findCreatorsAnywhere(db, search, limit) {
  const [inCreator, words] = creatorMatching(search);
  const sql = `SELECT c.id, c.name FROM creators c WHERE ${inCreator} ORDER BY c.sort_name, c.id LIMIT ?`;
  return db.all(sql, ...words, limit);
}
