import { isEmpty } from '../db/change-log.js';
import { createClusterMetrics } from '../telemetry/cluster-metrics.js';

/** @import { StoreHealth } from '../db/database.js' */
/** @import { Log } from '../telemetry/logging.js' */
/** @import { Batch } from './batches.js' */
/** @import { FromWorker, FromWriter, ToWorker, Writer } from './messages.js' */

/** A worker that has not confirmed an eviction by now could serve an outdated reply. */
const CONFIRM_MS = 3000;
const COLLECT_MS = 1000;

/** @typedef {{ send(message: ToWorker): void, kill(): void }} Peer */
/** @typedef {Awaited<ReturnType<typeof startHub>>} Hub */

/**
 * Stands between the workers and the writer, and holds back each acknowledgement until every
 * worker has dropped what the write outdates.
 * @param {object} parts
 * @param {(post: (message: FromWriter) => void) => Promise<Writer>} parts.startWriter
 * @param {Log} parts.logging
 */
export async function startHub({ startWriter, logging }) {
  const { log } = logging;
  const metrics = createClusterMetrics({
    workers: () => serving().length,
    droppedLogs: logging.dropped,
  });
  /**
   * One that is still starting has nothing to confirm.
   * @type {Map<number, Peer & { confirmed: number }>}
   */
  const peers = new Map();
  const serving = () => [...peers].flatMap(([id, peer]) => (peer.confirmed < Infinity ? id : []));
  /** @type {{ seq: number, sentAt: number, results: [number, Batch][] }[]} */
  const unconfirmed = [];
  /** @type {Map<number, (peer: number) => void>} */
  const scrapes = new Map();
  /** @type {StoreHealth} */
  let health = 'ok';
  let [lastPeer, lastSeq, lastScrape] = [0, 0, 0];

  /** @param {ToWorker} message */
  const broadcast = (message) => peers.forEach((peer) => peer.send(message));
  /** @param {[number, Batch][]} results */
  const acknowledge = (results) =>
    results.forEach(([id, batch]) => peers.get(id)?.send({ type: 'results', batch }));

  function release() {
    const confirmed = Math.min(...Array.from(peers.values(), (peer) => peer.confirmed));
    while (unconfirmed.length > 0 && unconfirmed[0].seq <= confirmed)
      acknowledge(unconfirmed.shift()?.results ?? []);
  }

  /** @param {FromWriter} message */
  function fromWriter(message) {
    if (message.type === 'health') {
      ({ health } = message);
      if (health === 'ok') log.info('The database is working again.');
      else log.error(message.cause);
      return broadcast({ type: 'health', health });
    }
    if (message.type === 'busy') return broadcast(message);
    const { touched } = message;
    if (!isEmpty(touched.edited) || !isEmpty(touched.read))
      broadcast({ type: 'evict', seq: ++lastSeq, touched });
    // A write that changed nothing waits its turn too: it may repeat one that is not yet evicted.
    unconfirmed.push({ seq: lastSeq, sentAt: performance.now(), results: message.results });
    release();
  }

  // Two strikes, so that a pause of this process is not blamed on confirmations it has yet to read.
  let suspected = 0;
  const watch = setInterval(() => {
    if (unconfirmed.length === 0 || performance.now() - unconfirmed[0].sentAt < CONFIRM_MS) return;
    const { seq } = unconfirmed[0];
    if (suspected === seq) for (const peer of peers.values()) if (peer.confirmed < seq) peer.kill();
    suspected = seq;
  }, 250).unref();

  /** A worker that is too busy to answer is counted with its last snapshot. */
  async function scrape() {
    const id = ++lastScrape;
    const awaited = new Set(serving());
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, COLLECT_MS);
      scrapes.set(
        id,
        (peer) => awaited.delete(peer) && awaited.size === 0 && resolve(clearTimeout(timer)),
      );
      broadcast({ type: 'collect', id });
    });
    scrapes.delete(id);
    return metrics.text();
  }

  const writer = await startWriter(fromWriter);

  return {
    countRestart: metrics.countRestart,

    /**
     * A worker is waited for from before it caches anything until it is gone.
     * @param {Peer} peer
     */
    join(peer) {
      const id = ++lastPeer;
      peers.set(id, { ...peer, confirmed: Infinity });
      if (health !== 'ok') peer.send({ type: 'health', health });
      return {
        /** @param {FromWorker} message */
        receive(message) {
          const member = peers.get(id);
          if (!member) return;
          if (message.type === 'calls') writer.submit(id, message.batch);
          else if (message.type === 'caching') member.confirmed = lastSeq;
          else if (message.type === 'evicted') {
            member.confirmed = Math.max(member.confirmed, message.seq);
            release();
          } else if (message.type === 'scrape') {
            void scrape().then((text) => peer.send({ type: 'scraped', id: message.id, text }));
          } else if (message.type === 'snapshot') {
            metrics.keep(id, message.snapshot);
            scrapes.get(message.id)?.(id);
          }
        },
        leave() {
          peers.delete(id);
          metrics.retire(id);
          release();
        },
      };
    },

    async close() {
      clearInterval(watch);
      await writer.close();
    },
  };
}
