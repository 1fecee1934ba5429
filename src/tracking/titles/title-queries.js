// The rows that a round of titles goes through, a step at a time and in the order of their keys.
import { loadCreators } from '../../creators/creator-queries.js';
import { MAIN_NETWORK } from '../../networks/networks.js';
import { CLOCK_TOLERANCE } from '../../platform/clock.js';
import { nameKey } from '../../platform/text.js';
import { heldBy } from '../../videos/member-queries.js';
import { onMainNetwork } from '../../videos/video-queries.js';
import { FRESH_FOR, ROWS_PER_STEP } from './round.js';

/** @import { Creator } from '../../creators/creator.js' */
/** @import { Standing } from '../../deals/standing.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Subject, TitledRow } from './round.js' */

/** @typedef {(db: Queries, after: string[], now: number) => Promise<TitledRow[]>} RowsAfter */

/**
 * The videos that only archived campaigns hold, and that are no longer read.
 * @type {RowsAfter}
 */
async function videos(db, [after = ''], now) {
  /** @type {{ id: string, due: number | null }[]} */
  const rows = await db.all(
    `SELECT id, CASE WHEN left_at IS NOT NULL AND status <> 'unavailable' AND ${onMainNetwork('id')}
         AND (title IS NULL OR detailed_at NOT BETWEEN ? AND ?) AND ${heldBy('true')} THEN 1 END AS due
     FROM videos WHERE id > ? ORDER BY id LIMIT ${ROWS_PER_STEP}`,
    now - FRESH_FOR,
    now + CLOCK_TOLERANCE,
    after,
  );
  return rows.map(({ id, due }) => ({ key: [id], ids: due ? [id] : [] }));
}

/**
 * The uploads that are still suggested to a deal after the last look at its channel.
 * @type {RowsAfter}
 */
async function suggestions(db, [afterCollection = '', afterDeal = ''], now) {
  /** @type {{ collectionId: string, id: string, standing: string | null }[]} */
  const rows = await db.all(
    `SELECT collection_id AS "collectionId", id,
       CASE WHEN standing LIKE '%"suggestions":[{%' THEN standing END AS standing
     FROM standings WHERE (collection_id, id) > (?, ?) ORDER BY collection_id, id LIMIT ${ROWS_PER_STEP}`,
    afterCollection,
    afterDeal,
  );
  return rows.map(({ collectionId, id, standing }) => {
    /** @type {Partial<Standing>} */
    const { watches } = JSON.parse(standing ?? '{}');
    const { suggestions = [], lookedAt = 0 } = watches?.[MAIN_NETWORK.name] ?? {};
    const isDue = Math.abs(now - lookedAt) > FRESH_FOR;
    return { key: [collectionId, id], ids: isDue ? suggestions.map(({ video }) => video) : [] };
  });
}

/**
 * Whether a creator's name is only their channel's title. Once someone has edited the record, the
 * name is the team's own, and may be the one by which a bank knows the payee.
 * @param {Creator} creator
 */
export function goesByTitle({ name, names, isProvisional, channelId, instagram, details }) {
  const isGiven = name === `@${instagram}` || names.map(nameKey).includes(nameKey(name));
  return channelId !== null && !isProvisional && details === null && !isGiven;
}

/**
 * The creators who go by a channel's title, unless watching that channel has just shown it to hold.
 * @type {RowsAfter}
 */
async function creators(db, [after = ''], now) {
  /** @type {{ id: string, seen: number }[]} */
  const rows = await db.all(
    `SELECT t.id, (SELECT COUNT(*) FROM channels c
         WHERE c.channel_id = t.channel_id AND c.title = t.name AND c.counted_at BETWEEN ? AND ?) AS seen
     FROM creators t WHERE t.id > ? ORDER BY t.id LIMIT ${ROWS_PER_STEP}`,
    now - FRESH_FOR,
    now + CLOCK_TOLERANCE,
    after,
  );
  const unseen = await loadCreators(
    db,
    rows.flatMap(({ id, seen }) => (seen > 0 ? [] : id)),
  );
  return rows.map(({ id }) => {
    const creator = unseen.get(id);
    return { key: [id], ids: creator && goesByTitle(creator) ? [String(creator.channelId)] : [] };
  });
}

/** @type {Record<Subject, RowsAfter>} */
export const rowsAfter = { videos, suggestions, creators };
