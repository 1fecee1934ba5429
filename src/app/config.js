import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { FLAG_CODES } from '../deals/flags.js';
import { EVENT_TYPES } from '../events/event-types.js';
import { WEBHOOK_FORMATS } from '../events/webhook-formats.js';
import { isPostgres } from '../platform/db/database.js';
import { localUrl } from '../platform/http/addresses.js';
import { OperatorError } from '../platform/problems.js';
import { readEnvFile } from './env-file.js';
import { instagramOf, youtubeOf } from './network-settings.js';
import { readerOf } from './setting-values.js';
import { TIMINGS } from './timings.js';

/** @import { FormatName } from '../events/webhook-formats.js' */
/** @import { Source } from '../networks/source.js' */
/** @import { Environment, Read } from './setting-values.js' */

/** Bearer requests are not limited, so a short token could be guessed. */
const SHORTEST_TOKEN = 16;
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];

/** @typedef {ReturnType<typeof loadConfig>} Config */

/** @returns {Environment} the process's variables over those of `.env` in the working folder */
export function environment() {
  return { ...readEnvFile(), ...process.env };
}

/**
 * Whether a line of `.env` would count for nothing, since the process has a variable of its name.
 * @param {string} name
 */
export function isSetOutsideEnvFile(name) {
  return name in process.env;
}

/** Node 20 does not know of a container's CPU quota. */
function coreCount() {
  const path = '/sys/fs/cgroup/cpu.max';
  const [quota, period] = existsSync(path) ? readFileSync(path, 'utf8').split(' ').map(Number) : [];
  return Math.min(availableParallelism(), Math.ceil(quota / period) || Infinity);
}

/**
 * The event types that WEBHOOK_EVENTS names. A name that ends in `*` stands for all that start so.
 * @param {Read} read
 */
function webhookEventsOf(read) {
  const types = Object.keys(EVENT_TYPES);
  const names = (read.text('WEBHOOK_EVENTS') ?? '*').replace(/,$/, '').split(',');
  const named = names.flatMap((typed) => {
    const name = typed.trim().toLowerCase();
    const found = types.filter((type) =>
      name.endsWith('*') ? type.startsWith(name.slice(0, -1)) : type === name,
    );
    if (found.length > 0) return found;
    if (FLAG_CODES.some((code) => name === `deal.flagged:${code}`)) return name;
    throw new OperatorError(
      `WEBHOOK_EVENTS has ${JSON.stringify(typed.trim())}, which is no event type. Use a pattern such as deal.*, one flag as in deal.flagged:at_risk, or any of ${types.join(', ')}.`,
    );
  });
  return [...new Set(named)];
}

/** @param {Read} read */
const hostOf = (read) => read.text('HOST')?.replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1';

/** @param {Read} read */
const portOf = (read) => read.whole('PORT', 0, 65535) ?? 8080;

/**
 * How many proxies stand before the service, or their addresses.
 * @param {Read} read
 * @returns {number | string[]}
 */
function trustProxyOf(read) {
  const value = read.text('TRUST_PROXY')?.toLowerCase() ?? 'false';
  if (value === 'true' || value === 'false') return Number(value === 'true');
  if (/^\d$/.test(value)) return Number(value);
  const ranges = value.split(/[\s,]+/).filter(Boolean);
  /** @param {string} range */
  const isRange = (range) => {
    const [, address = '', bits = 1] = /^([^/]+)(?:\/([1-9]\d*))?$/.exec(range) ?? [];
    return isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
  };
  if (ranges.length > 0 && ranges.every(isRange)) return ranges;
  throw new OperatorError(
    `TRUST_PROXY must be true, the number of proxies, or their addresses, such as 10.0.0.0/8, not ${JSON.stringify(value)}.`,
  );
}

/**
 * Each source has a file of its own, unless DATABASE_URL names another database.
 * @param {Source} source
 */
export function defaultDatabase(source) {
  return resolve('data', `${source}.db`);
}

/** @type {(url: string | null, source: Source) => string} */
export function databaseOf(url, source) {
  if (url === null) return defaultDatabase(source);
  if (isPostgres(url)) return url;
  if (url === ':memory:' || /^[a-z][\w+.-]+:\/\//i.test(url)) {
    throw new OperatorError('DATABASE_URL must be the path of a SQLite file or a postgres:// URL.');
  }
  return resolve(url);
}

/**
 * Reads and checks every setting. The result is plain data, which the primary hands to its workers.
 * @param {Environment} [env]
 */
export function loadConfig(env = environment()) {
  const read = readerOf(env);
  /** @type {(name: string, otherwise: boolean) => boolean} */
  const flag = (name, otherwise) => {
    const value = read.choice(name, ['true', 'false', '1', '0']);
    return value === null ? otherwise : value === 'true' || value === '1';
  };
  /** @param {string} name */
  const proxy = (name) => read.text(name) ?? read.text(name.toLowerCase()) ?? '';
  /** @param {string} name */
  const proxyUrl = (name) => {
    const value = proxy(name).replace(/^(?!$|\w+:\/\/)/, 'http://');
    if (value === '' || URL.canParse(value)) return value;
    throw new OperatorError(`${name} must be a URL.`);
  };

  const publicUrl = read.url('PUBLIC_URL');
  if (publicUrl && publicUrl.href !== `${publicUrl.origin}/`) {
    throw new OperatorError(
      'PUBLIC_URL must be a scheme and a host with no path, such as https://stats.example.com.',
    );
  }
  const webhookSecret = read.secret('WEBHOOK_SECRET');
  if (
    webhookSecret &&
    !/^(?!whsec_)|^whsec_(?=.)([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(
      webhookSecret,
    )
  ) {
    throw new OperatorError('WEBHOOK_SECRET starts with whsec_, so the rest must be base64.');
  }
  const apiToken = read.secret('API_TOKEN');
  if (apiToken !== null && apiToken.length < SHORTEST_TOKEN) {
    throw new OperatorError(
      `API_TOKEN must have at least ${SHORTEST_TOKEN} characters, and has ${apiToken.length}. Make one with: openssl rand -hex 32`,
    );
  }
  const youtube = youtubeOf(read);

  return {
    host: hostOf(read),
    port: portOf(read),
    apiToken,
    trustProxy: trustProxyOf(read),
    publicUrl: publicUrl?.origin ?? null,
    workers: read.whole('WORKERS', 0, 256) ?? coreCount(),
    databaseUrl: databaseOf(read.text('DATABASE_URL'), youtube.source),
    isDefaultDatabase: read.text('DATABASE_URL') === null,
    ...youtube,
    instagram: instagramOf(read, youtube.source),
    proxy: {
      httpsProxy: proxyUrl('HTTPS_PROXY'),
      httpProxy: proxyUrl('HTTP_PROXY'),
      noProxy: proxy('NO_PROXY'),
    },
    mockPort: read.whole('MOCK_PORT', 0, 65535) ?? 8081,
    mockInstagramPort: read.whole('MOCK_INSTAGRAM_PORT', 0, 65535) ?? 0,
    limits: {
      refreshMs: (read.whole('REFRESH_SECONDS', 1, 7 * 86_400) ?? 300) * 1000,
      dailyQuota: read.whole('DAILY_QUOTA', 1, 1e12) ?? 10_000,
    },
    retentionDays: read.whole('RETENTION_DAYS', 1, 36_500),
    cacheBytes: (read.whole('CACHE_MB', 0, 16_384) ?? 64) * 2 ** 20,
    fastLane: flag('FAST_LANE', true),
    accessLog: flag('ACCESS_LOG', false),
    logLevel: read.choice('LOG_LEVEL', LOG_LEVELS) ?? 'info',
    webhookUrl: read.url('WEBHOOK_URL')?.href ?? null,
    webhookSecret,
    webhookFormat: /** @type {FormatName} */ (
      read.choice('WEBHOOK_FORMAT', Object.keys(WEBHOOK_FORMATS)) ?? 'json'
    ),
    webhookEvents: webhookEventsOf(read),
    /** The same in every worker, also after a reload, and new after a restart. */
    runId: randomUUID(),
    timings: TIMINGS,
  };
}

/** By this package's scripts or by npx, and not merely somewhere below another package's script. */
export function startedByNpm() {
  return /^(node src\/cli\.js|"?influencer-stats)\b/.test(process.env.npm_lifecycle_script ?? '');
}

/** What the commands that call a running service need: its address and its token. */
export function loadClientConfig() {
  const read = readerOf(environment());
  const url = localUrl({ host: hostOf(read), port: portOf(read) });
  return { url, token: read.secret('API_TOKEN') ?? undefined };
}
