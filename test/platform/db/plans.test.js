import t from 'tap';

import { commands } from '../../../src/app/commands.js';
import { FORMAT, migrate } from '../../../src/app/format.js';
import { updateWanted } from '../../../src/collections/collection-queries.js';
import { commit } from '../../../src/platform/db/commit.js';
import { openDatabase } from '../../../src/platform/db/database.js';
import { chunksOf } from '../../../src/platform/lists.js';
import { videoIds } from '../../support/api.js';
import { freshDatabase, noPostgres } from '../../support/databases.js';

const ROWS_READ = `SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) AS n FROM pg_class
  WHERE relnamespace = 'public'::regnamespace`;

t.test(
  'on tables that PostgreSQL has not analysed yet, deciding on some videos reads rows in proportion',
  { skip: noPostgres },
  async (t) => {
    const db = await openDatabase(await freshDatabase('postgres'));
    t.teardown(() => db.close());
    await migrate(db);
    for (const table of ['collections', 'members', 'videos', 'windows'])
      await db.run(`ALTER TABLE ${table} SET (autovacuum_enabled = false)`);
    const run = (edits) =>
      commit(
        db,
        { commands, format: FORMAT, settings: {} },
        edits.map((edit, index) => ({
          name: 'editCollection',
          args: { id: `c${index}`, edit: JSON.stringify(edit), by: 'local', now: 1 },
        })),
      );
    const videos = videoIds(2000);
    await run(
      chunksOf(videos, 10).map((videos) => ({
        ...{ kind: 'put', videos, currency: 'USD' },
        deals: [{ id: 'd', videos, cpm: 20, windowDays: 30 }],
      })),
    );
    await run(Array(10).fill({ kind: 'remove' }));
    t.strictSame(await db.all('SELECT COUNT(*) AS n FROM windows WHERE figure IS NULL'), [
      { n: 1900 },
    ]);

    // Half of them are in no collection any more.
    const asked = videos.slice(0, 200);
    await db.transaction(async (tx) => {
      const [before] = await tx.all(ROWS_READ);
      t.strictSame(await updateWanted(tx, asked, 2), []);
      const [after] = await tx.all(ROWS_READ);
      const read = after.n - before.n;
      t.ok(read >= asked.length && read <= 10 * asked.length, `${read} rows were read`);
    });
  },
);
