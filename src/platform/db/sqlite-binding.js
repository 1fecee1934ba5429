import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { OperatorError } from '../problems.js';

/**
 * The headers of Node 24.19 and later make better-sqlite3 12 call this as a statement is collected,
 * and until 24.22 that call aborts the process (nodejs/node#65446). A binding that was built with
 * earlier headers never calls it, and is safe on every version.
 */
const FATAL_CALL = 'RemoveEnvironmentCleanupHook';

/** One that was never built counts as empty, since opening a database says so in its own words. */
function readBinding() {
  const folder = dirname(createRequire(import.meta.url).resolve('better-sqlite3/package.json'));
  const path = join(folder, 'build/Release/better_sqlite3.node');
  return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
}

/**
 * Refuses a pair of Node and better-sqlite3 that would abort at some later moment, with no word of why.
 * @param {string} [version] of Node
 * @param {() => Buffer} [binding]
 */
export function checkBinding(version = process.versions.node, binding = readBinding) {
  const [major, minor] = version.split('.').map(Number);
  if (major !== 24 || minor >= 22 || !binding().includes(FATAL_CALL)) return;
  throw new OperatorError(
    `Node ${version} would abort with this build of better-sqlite3, through a fault that came with Node 24.19 (nodejs/node#65446). Install Node 24.22 or later, and then run: npm rebuild better-sqlite3`,
  );
}
