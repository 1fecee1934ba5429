import { Problem, messageOf } from '../problems.js';

/** @param {unknown} error */
export function storeUnavailable(error) {
  return new Problem(
    'store_unavailable',
    `The database is not answering (${messageOf(error)}). Check it, then try again.`,
    {
      retryAfter: 2,
    },
  );
}

/** @param {unknown} error */
export function storageFailed(error) {
  return new Problem(
    'storage_failed',
    `The database cannot be written (${messageOf(error)}). Free some disk space or mend its permissions.`,
    { retryAfter: 30 },
  );
}

/**
 * @param {unknown} error
 * @returns {error is Problem}
 */
export function isStoreFailure(error) {
  return (
    error instanceof Problem &&
    (error.code === 'store_unavailable' || error.code === 'storage_failed')
  );
}

/** @type {WeakSet<Error>} */
const lockouts = new WeakSet();

/** Another machine's write took longer than one try waits for it. */
export function lockedOut() {
  const problem = storeUnavailable("another machine's write holds its lock; nothing was stored");
  lockouts.add(problem);
  return problem;
}

/** @param {unknown} error */
export function isLockedOut(error) {
  return error instanceof Error && lockouts.has(error);
}
