import { hash } from 'node:crypto';
import { countBacklog } from './store/due.js';
import { appendChange } from './store/change-log.js';
import { adoptSettings, withDatabase } from './store/prepare.js';
import { retentionDays } from './store/state.js';
import { adoptCredentials, replan } from './tracking/commands.js';
import { retentionOf } from './tracking/status.js';

/**
 * What must hold before a worker starts: the format is current, the settings agree with what the
 * database remembers, and the tracker has a plan.
 * @param {import('./config.js').Config} config
 * @param {number} now
 * @returns the retention in force
 */
export const prepareStore = (config, now) =>
  withDatabase(config.databaseUrl, (db) =>
    db.transaction(async (tx) => {
      await adoptSettings(tx, config);
      await adoptCredentials(
        tx,
        hash('sha256', `${config.youtubeUri} ${config.youtubeKey}`).slice(0, 12),
      );
      await replan({ ...tx, webhooks: false, touch() {} }, { limits: config.limits, now });
      // Other machines may hold replies from before these changes.
      const [{ last }] = await tx.all('SELECT last_change AS last FROM ledger');
      await appendChange(tx, last + 1, { edited: [], read: 'all' });
      return retentionOf(await retentionDays(tx), (await countBacklog(tx)).oldestReadingAt);
    }),
  );
