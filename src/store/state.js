import { state } from './tables.js';

/** @import { Queries } from './database.js' */

/**
 * The few named values that all workers and machines share. One never written is undefined.
 * @type {(db: Queries, ...names: string[]) => Promise<Record<string, any>>}
 */
export const readState = async (db, ...names) =>
  Object.fromEntries(
    (
      await state.get(
        db,
        names.map((name) => ({ name })),
      )
    ).map((row) => [row.name, row.value]),
  );

/** @type {(db: Queries, values: Record<string, object | string | number>) => Promise<void>} */
export const writeState = (db, values) =>
  state.put(
    db,
    Object.entries(values).map(([name, value]) => ({ name, value })),
  );

/** @type {(db: Queries) => Promise<number>} */
export const retentionDays = async (db) => (await readState(db, 'retentionDays')).retentionDays;
