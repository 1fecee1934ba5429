import { events } from './tables.js';

/**
 * A collection's newest events of the given types, newest first.
 * @param {import('./database.js').Queries} db
 * @param {{ id: string, types: string[], limit: number }} which
 */
export const latestEvents = (db, { id, types, limit }) =>
  events.find(
    db,
    'WHERE t.collection_id = ? AND t.type IN (SELECT k.value FROM TEXTS[?] k) ORDER BY t.id DESC LIMIT ?',
    id,
    JSON.stringify(types),
    limit,
  );
