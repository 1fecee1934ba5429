import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/**
 * This checkout and the release that it is compared with, each with what `startProduct` needs.
 * @param {import('./report.js').Bench} bench
 * @returns {{ version: string, checkouts: { label: string, entry?: string }[] }}
 */
export function besideRelease(bench) {
  const folder = String(bench.release);
  const commit = execFileSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: folder });
  const version = String(commit).trim();
  const theirs = { label: version, entry: join(folder, 'src/cli.js') };
  return { version, checkouts: [{ label: 'this checkout' }, theirs] };
}
