import { packages } from '../lazy.js';
import { PREFIX } from './metrics.js';

/** @import { Snapshot } from './metrics.js' */

/**
 * Adds the workers' metrics up in the primary.
 * @param {{ workers: () => number, droppedLogs: () => number }} sources
 */
export function createClusterMetrics(sources) {
  let restarts = 0;
  /** @type {Map<number, Snapshot>} */
  const latest = new Map();
  /**
   * What ended workers had counted, so that no total ever falls.
   * @type {Snapshot}
   */
  let retired = [];

  return {
    countRestart: () => void restarts++,
    /** @type {(worker: number, snapshot: Snapshot) => void} */
    keep: (worker, snapshot) => void latest.set(worker, snapshot),

    /** @param {number} worker */
    retire(worker) {
      const counted = (latest.get(worker) ?? []).filter(
        (metric) => String(metric.type) !== 'gauge',
      );
      latest.delete(worker);
      retired = packages
        .promClient()
        .AggregatorRegistry.aggregate([retired, counted])
        .getMetricsAsArray()
        .map((metric) => Reflect.get(metric, 'get')());
    },

    async text() {
      const { AggregatorRegistry, Counter, Gauge, Registry } = packages.promClient();
      const registers = [new Registry()];
      /** @type {(name: string, help: string) => { name: string, help: string, registers: typeof registers }} */
      const about = (name, help) => ({ name: PREFIX + name, help, registers });
      new Gauge(about('workers', 'Workers running')).set(sources.workers());
      new Counter(about('worker_restarts_total', 'Dead workers replaced')).inc(restarts);
      new Counter(about('dropped_logs_total', 'Log lines dropped because the output was slow')).inc(
        sources.droppedLogs(),
      );
      return AggregatorRegistry.aggregate([
        ...latest.values(),
        retired,
        await registers[0].getMetricsAsJSON(),
      ]).metrics();
    },
  };
}
