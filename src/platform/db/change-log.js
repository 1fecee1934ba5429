import { readLedger } from './ledger.js';

/** @import { Queries } from './database.js' */

const KEPT_CHANGES = 2000;
const MAX_NAMED = 2000;

/**
 * The keys of the cached replies that a commit has outdated. `edited` ones must be evicted before
 * the commit is acknowledged; `read` ones only got new readings, and can wait a second.
 * @typedef {{ edited: Evictions, read: Evictions }} Touched
 */

/** @typedef {string[] | 'all'} Evictions */

/**
 * @param {Evictions} a
 * @param {Evictions} b
 * @returns {Evictions}
 */
export function mergeEvictions(a, b) {
  if (a === 'all' || b === 'all') return 'all';
  if (a.length === 0 && b.length <= MAX_NAMED) return b;
  const both = [...new Set([...a, ...b])];
  return both.length > MAX_NAMED ? 'all' : both;
}

/** @param {Evictions} evictions */
export function isEmpty(evictions) {
  return evictions !== 'all' && evictions.length === 0;
}

/**
 * The number comes from a counter row, not a sequence, so that its order is commit order.
 * @param {Queries} tx
 * @param {number} seq
 * @param {Touched} touched
 */
export async function appendChange(tx, seq, touched) {
  await tx.run('UPDATE ledger SET last_change = ?', seq);
  await tx.run('INSERT INTO changes (seq, touched) VALUES (?, ?)', seq, JSON.stringify(touched));
  if (seq % 100 === 0) await tx.run('DELETE FROM changes WHERE seq <= ?', seq - KEPT_CHANGES);
}

/** @type {(db: Queries, first: number, last: number) => Promise<(Touched & { seq: number })[]>} */
async function changesBetween(db, first, last) {
  /** @type {{ seq: number, touched: string }[]} */
  const rows = await db.all(
    'SELECT seq, touched FROM changes WHERE seq BETWEEN ? AND ?',
    first,
    last,
  );
  return rows.map(({ seq, touched }) => ({ seq, ...JSON.parse(touched) }));
}

/** Past this many commits, reading what each outdated would cost more than it could save. */
const MOST_LOOKED_BACK = 200;

/**
 * What the commits after one, up to and with another, have outdated in either way.
 * @param {Queries} db
 * @param {number} from
 * @param {number} last
 * @returns {Promise<Evictions>}
 */
export async function outdatedBetween(db, from, last) {
  if (last < from || last - from > MOST_LOOKED_BACK) return 'all';
  const rows = await changesBetween(db, from + 1, last);
  if (rows.length !== last - from) return 'all';
  return rows.flatMap(({ edited, read }) => [edited, read]).reduce(mergeEvictions, []);
}

/**
 * Follows the commits of other machines, and of other programs on the same file.
 * @param {Queries} db
 */
export function followChanges(db) {
  /** @type {number | null} */
  let seen = null;
  /** @type {Set<number>} */
  const own = new Set();
  return {
    /** @param {number} seq a commit whose evictions were already sent */
    skip(seq) {
      if (own.size < KEPT_CHANGES) own.add(seq);
    },

    /** @returns {Promise<Touched>} everything, after a failure or a gap */
    async poll() {
      const from = seen;
      seen = null;
      const { lastChange: last } = await readLedger(db);
      /** @type {Touched} */
      const touched = { edited: [], read: [] };
      const followable = from !== null && from <= last && last - from <= KEPT_CHANGES;
      const foreign = followable
        ? Array.from({ length: last - from }, (_, index) => from + index + 1).filter(
            (seq) => !own.has(seq),
          )
        : [];
      const rows = foreign.length === 0 ? [] : await changesBetween(db, foreign[0], last);
      if (!followable || (foreign.length > 0 && rows.length !== last - foreign[0] + 1))
        touched.edited = 'all';
      for (const { edited, read } of rows.filter(({ seq }) => !own.has(seq))) {
        touched.edited = mergeEvictions(touched.edited, edited);
        touched.read = mergeEvictions(touched.read, read);
      }
      for (const seq of own) if (seq <= last || !followable) own.delete(seq);
      seen = last;
      return touched;
    },
  };
}
