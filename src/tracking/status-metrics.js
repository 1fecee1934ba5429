import { packages } from '../platform/lazy.js';
import { PREFIX } from '../platform/telemetry/metrics.js';

/** @import { StoreHealth } from '../platform/db/database.js' */
/** @import { Status } from './status.js' */

/**
 * The figures that the store holds for the whole deployment.
 * @param {StoreHealth} health as this machine sees it
 * @param {Status | null} status null when it could not be had in time
 */
export function statusMetrics(health, status) {
  const { Gauge, Registry } = packages.promClient();
  const registry = new Registry();
  /** @type {(name: string, help: string, ...labelNames: string[]) => import('prom-client').Gauge} */
  const gauge = (name, help, ...labelNames) =>
    new Gauge({ name: PREFIX + name, help, labelNames, registers: [registry] });

  gauge('store_up', 'Whether the database answers').set(Number(health !== 'unreachable'));
  gauge('store_writable', 'Whether it takes writes').set(Number(health === 'ok'));
  if (status) {
    const { quota, upstream, backlog, webhook, tracker, clock } = status;
    const left = gauge('quota_left', 'Calls left today', 'method');
    left.set({ method: 'videos' }, quota.left);
    left.set({ method: 'batchGetStats' }, quota.batchGetStats.left);
    gauge('upstream_up', "Whether YouTube's last answer was good").set(
      Number(upstream.state === 'ok'),
    );
    const up = gauge('network_up', "Whether another network's last answer was good", 'network');
    const expiry = gauge(
      'network_token_expiry_seconds',
      'When its token expires, in Unix time',
      'network',
    );
    for (const [network, { reader }] of Object.entries(status.networks)) {
      if (reader) up.set({ network }, Number(reader.state === 'ok'));
      if (reader?.tokenExpiresAt) expiry.set({ network }, Date.parse(reader.tokenExpiresAt) / 1000);
    }
    gauge('tracker_up', 'Whether a worker holds the lease').set(Number(tracker.running));
    gauge('oldest_overdue_seconds', 'How long the most overdue reading has been due').set(
      backlog.oldestDueSeconds,
    );
    gauge('clock_skew_seconds', "How far this clock is ahead of YouTube's; 0 within a minute").set(
      clock.skewSeconds ?? 0,
    );
    gauge('videos_pending', 'Videos never answered for').set(backlog.pending);
    gauge('webhooks_undelivered', 'Events waiting for the receiver').set(webhook.undelivered);
  }
  return registry.metrics();
}
