import { getPriority, setPriority } from 'node:os';

/** Against a busy worker, such a thread still gets a quarter of a core. */
const NICENESS = 5;

/**
 * Lowers this thread's priority, so that cached reads go first where cores are short. Only on Linux
 * has each thread a priority of its own.
 */
export function yieldToWorkers() {
  if (process.platform === 'linux') setPriority(Math.min(19, getPriority() + NICENESS));
}
