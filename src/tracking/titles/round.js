// YouTube's titles must be refreshed or deleted within 30 days. Readings refresh most of them. Once a
// week, a round goes through the others that are shown.
import { DAY } from '../../platform/time.js';

/** In the order in which a round takes them. */
const SUBJECTS = /** @type {const} */ (['videos', 'suggestions', 'creators']);

/** @typedef {(typeof SUBJECTS)[number]} Subject */

/**
 * How far a round has come. It is stored, so a restart spends no quota on the same titles again.
 * @typedef {object} TitleRound
 * @property {number} startedAt
 * @property {Subject | null} subject null once the round is over
 * @property {string[]} after the key of the last row that is done
 */

/**
 * A stored row, with the videos or channels whose titles it needs. Most need none.
 * @typedef {{ key: string[], ids: string[] }} TitledRow
 */

const ROUND_EVERY = 7 * DAY;

/** A round leaves alone what was read since this long ago, and the next one is still in time. */
export const FRESH_FOR = 13 * DAY;

/** Few enough that loading them takes only milliseconds. */
export const ROWS_PER_STEP = 1000;

/**
 * The round that is under way or due, if any. One from a clock that ran ahead delays no other.
 * @param {TitleRound | undefined} last
 * @param {number} now
 * @returns {TitleRound | undefined}
 */
export function roundAt(last, now) {
  if (last?.subject) return last;
  const isDue = !last || Math.abs(now - last.startedAt) >= ROUND_EVERY;
  return isDue ? { startedAt: now, subject: SUBJECTS[0], after: [] } : undefined;
}

/**
 * As many of a round's next rows as one call can serve, and where the round stands after them.
 * @param {TitleRound} round
 * @param {TitledRow[]} rows none has more ids than a call takes
 * @param {number} idsPerCall
 * @returns {{ keys: string[][], ids: string[], round: TitleRound }}
 */
export function nextStep(round, rows, idsPerCall) {
  /** @type {string[][]} */
  const keys = [];
  /** @type {string[]} */
  let ids = [];
  let { after } = round;
  for (const row of rows) {
    if (row.ids.length > 0) {
      const more = [...new Set([...ids, ...row.ids])];
      if (more.length > idsPerCall) return { keys, ids, round: { ...round, after } };
      ids = more;
      keys.push(row.key);
    }
    after = row.key;
  }
  if (rows.length === ROWS_PER_STEP) return { keys, ids, round: { ...round, after } };
  const subject = SUBJECTS.at(SUBJECTS.findIndex((one) => one === round.subject) + 1) ?? null;
  return { keys, ids, round: { ...round, subject, after: [] } };
}
