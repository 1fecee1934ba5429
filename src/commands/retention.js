import { parseArgs } from 'node:util';
import { DAY, iso } from '../campaign/time.js';
import { loadConfig } from '../config.js';
import { OperatorError } from '../problems.js';
import { withExistingDatabase } from '../store/prepare.js';
import { retentionDays } from '../store/state.js';
import { countOlderThan, setRetention } from '../store/tidy.js';

export const usage = `Usage: influencer-stats retention <days> [--yes]

Sets how long readings are kept. Shortening it deletes history, so without --yes
this only says what would be deleted. The service may be running.`;

/** @param {string[]} args */
export async function run(args) {
  const { values, positionals } = parseArgs({
    args,
    options: { yes: { type: 'boolean' } },
    allowPositionals: true,
  });
  const days = Number(positionals[0]);
  if (positionals.length !== 1 || !Number.isInteger(days) || days < 1 || days > 36_500) {
    throw new OperatorError(
      'Give the days to keep, from 1 to 36500: influencer-stats retention <days> [--yes]',
    );
  }
  const config = loadConfig();
  const floor = Date.now() - days * DAY;

  await withExistingDatabase(config.databaseUrl, async (db) => {
    const current = await retentionDays(db);
    if (days < current) {
      const { readings, videos } = await countOlderThan(db, floor);
      console.log(
        `Shortening retention from ${current} to ${days} days deletes ${readings} readings of ${videos} videos: all from before ${iso(floor)}. Figures stored with deals are kept.`,
      );
      if (!values.yes) return console.log('Nothing was changed. Repeat with --yes to go ahead.');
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
