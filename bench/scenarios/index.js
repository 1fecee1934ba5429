import {
  baselines,
  burst,
  cached,
  connections,
  newConnections,
  passedOn,
  pipelining,
} from './cached-reads.js';
import { charts, exporting, uploads } from './crowding.js';
import { dealPages, pooledDeals } from './deals.js';
import { besideWrites, fixedRate } from './fixed-rate.js';
import { instagramDay } from './instagram-day.js';
import { ladder } from './ladder.js';
import { firstRead, history, largeCollection, sheet } from './large-requests.js';
import { misses, soak } from './misses.js';
import { orders } from './orders.js';
import { payables } from './payables.js';
import { releaseImports } from './release-imports.js';
import { releasePages } from './release-pages.js';
import { releaseStart } from './release-start.js';
import { releaseReads, releaseWrites } from './release.js';
import { simulatedDay } from './simulated-day.js';
import { writes } from './writes.js';

/** By the name on the command line, in the order of bench/results.md. @type {Record<string, import('../harness/report.js').Scenario>} */
export const scenarios = {
  cached,
  reconnect: newConnections,
  ladder,
  pipelining,
  passed: passedOn,
  connections,
  burst,
  baselines,
  misses,
  writes,
  beside: besideWrites,
  rate: fixedRate,
  first: firstRead,
  large: largeCollection,
  history,
  sheet,
  charts,
  exports: exporting,
  uploads,
  deals: dealPages,
  pooled: pooledDeals,
  payables,
  orders,
  day: simulatedDay,
  instagram: instagramDay,
  soak,
  release: releaseReads,
  'release-writes': releaseWrites,
  'release-import': releaseImports,
  'release-pages': releasePages,
  'release-start': releaseStart,
};

export const DEFAULT_SCENARIOS = ['cached', 'ladder'];

/** The targets that docs/performance.md shows even when they are met. */
export const HEADLINE =
  /÷ (plain Fastify|nginx|Varnish|the yardstick)|a minute$|^Cached stats: p99|RssAnon|^(PUTs|Importing|A payment|Home:|CPU to|Idle).* ÷ release/;
