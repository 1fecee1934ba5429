import { loadConfigOfService } from '../app/neighbours.js';
import { withExistingDatabase } from '../app/prepare-store.js';

import { DAY, iso } from '../platform/time.js';
import { countOlderThan, retentionDays, setRetention } from '../tracking/retention-queries.js';

/**
 * @param {number} days
 * @param {{ yes?: true }} flags
 */
export async function run(days, { yes }) {
  const config = await loadConfigOfService();
  const floor = Date.now() - days * DAY;

  await withExistingDatabase(config.databaseUrl, async (db) => {
    const current = await retentionDays(db);
    if (days < current) {
      const { readings, videos } = await countOlderThan(db, floor);
      console.log(
        `Shortening retention from ${current} to ${days} days deletes ${readings} readings of ${videos} videos: all from before ${iso(floor)}. Figures stored with deals are kept.`,
      );
      if (!yes) return console.log('Nothing was changed. Repeat with --yes to go ahead.');
    }
    await db.transaction((tx) => setRetention(tx, days));
    console.log(
      `Readings are now kept for ${days} days. The service deletes older ones in small steps while it runs.`,
    );
    console.log(
      `If RETENTION_DAYS is set, make it ${days} too: a larger value lengthens retention again at the next start.`,
    );
  });
}
