import { hasRole } from '../access/roles.js';
import { ACCOUNT_NETWORK } from '../networks/readers.js';
import { lazy } from '../platform/lazy.js';
import { readerStatus } from '../tracking/accounts/account-status.js';
import { loadTracking } from '../tracking/tracker-queries.js';
import { lastingFailures, stoppedByQuota } from '../tracking/troubles.js';
import { time } from './format.js';

/** @import { Caller } from '../access/roles.js' */
/** @import { Tracking } from '../tracking/troubles.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

/** @typedef {{ brief: string, text: string }} Trouble what is wrong with the service, and how to mend it */

/**
 * What surrounds a page. Only the team's pages have more than `source`.
 * @typedef {{ source: string | null, navigation?: typeof MENU, settings?: typeof MENU, signedIn?: string | false, mayEdit?: boolean,
 *   troubles?: Trouble[] }} Frame
 */

const MENU = [
  { section: 'home', href: '/', label: 'Home' },
  { section: 'campaigns', href: '/campaigns', label: 'Campaigns' },
  { section: 'creators', href: '/creator', label: 'Creators' },
  { section: 'book', href: '/book', label: 'Estimate' },
  { section: 'counts', href: '/counts', label: 'Counts' },
  { section: 'payables', href: '/payables', label: 'Payables' },
];

const SETTINGS = /** @type {const} */ ([
  { section: 'branding', href: '/branding', label: 'Branding', role: 'editor' },
  { section: 'team', href: '/team', label: 'Team', role: 'admin' },
]);

/** @type {Record<string, string>} */
const FAILING = {
  videos: 'Readings are failing',
  batchGetStats: 'Batch readings are failing',
  channels: 'Looks for uploads are failing',
};

/** @type {Record<string, string>} */
const STOPPED = {
  first: 'new posts are not read',
  routine: 'figures are not refreshed',
  watch: 'uploads are not looked for',
};

const inWords = lazy(() => new Intl.ListFormat('en-GB'));

/** @type {(tracking: Tracking, dailyQuota: number, now: number) => Trouble[]} */
function troublesOf(tracking, dailyQuota, now) {
  const failures = Object.entries(lastingFailures(tracking, now));
  const troubles = failures
    // One cause, such as a refused key, is told once.
    .filter(
      ([circuit, { kind }]) => circuit === 'videos' || kind !== tracking.upstream.videos?.kind,
    )
    .map(([circuit, { since, message, retryAt }]) => ({
      brief: `${FAILING[circuit]} since ${time(since)}`,
      text: retryAt > now ? `${message} The next try is on ${time(retryAt)}.` : message,
    }));
  const stopped = Object.entries(stoppedByQuota(tracking, dailyQuota)).flatMap(([work, is]) =>
    is ? STOPPED[work] : [],
  );
  if (stopped.length === 0) return troubles;
  return troubles.concat({
    brief: 'Today’s quota is spent',
    text: `Until ${time(tracking.meter.resetsAt)}, ${inWords().format(stopped)}. If the key’s own quota allows more, raise DAILY_QUOTA and restart. Archiving finished campaigns makes it last longer.`,
  });
}

/** @type {(reader: Awaited<ReturnType<typeof readerStatus>>) => Trouble[]} */
function readerTroubles(reader) {
  const { label } = ACCOUNT_NETWORK;
  if (reader?.detail) {
    const text = `${reader.detail} Meanwhile its counts can be entered.`;
    return [{ brief: `${label}’s readings are failing since ${time(reader.since)}`, text }];
  }
  return reader?.warning ? [{ brief: `${label}’s readings will stop`, text: reader.warning }] : [];
}

/**
 * @param {DashboardParts} parts
 * @param {{ caller: Caller }} request
 * @returns {Promise<Frame>}
 */
export async function frameOf({ config, db, storeHealth, now }, { caller }) {
  const troubles = troublesOf(await loadTracking(db, now()), config.limits.dailyQuota, now());
  troubles.push(...readerTroubles(await readerStatus(db, now())));
  if (storeHealth() !== 'ok') {
    troubles.unshift({
      brief: `The database is ${storeHealth()}`,
      text: 'Nothing new can be stored. The service’s log has the cause.',
    });
  }
  return {
    source: config.source,
    navigation: MENU,
    settings: SETTINGS.filter(({ role }) => hasRole(caller, role)),
    signedIn: caller.via === 'session' && caller.name,
    mayEdit: hasRole(caller, 'editor'),
    troubles,
  };
}
