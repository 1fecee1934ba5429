// How the networks beside the main one get their counts, and whether that works.
import { remedyOf } from '../../networks/failures.js';
import { OTHER_NETWORKS } from '../../networks/networks.js';
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { dateInWords } from '../../platform/in-words.js';
import { DAY, SECOND, isoOrNull } from '../../platform/time.js';
import { showFailure } from '../breaker.js';
import { loadReader } from './refresh-queries.js';

/** @import { Queries } from '../../platform/db/database.js' */

const WARN_BEFORE = 7 * DAY;

/** @type {(expiresAt: number | null, now: number) => string | null} */
function tokenWarning(expiresAt, now) {
  if (expiresAt === null || expiresAt > now + WARN_BEFORE || expiresAt <= now) return null;
  const { label, reader } = ACCOUNT_NETWORK;
  return `The ${label} token expires on ${dateInWords(expiresAt)}. ${reader.howToRenew}`;
}

/**
 * @param {Queries} db
 * @param {number} now
 * @returns null without credentials
 */
export async function readerStatus(db, now) {
  const {
    reader: { credentials, failure, token },
    plan,
    budget,
  } = await loadReader(db, now);
  if (credentials === null) return null;
  // Only a call that succeeds clears a failure, and none is made while no account is wanted.
  const lasts = failure && (plan.accounts > 0 || remedyOf(failure.kind) === 'operator');
  const expiresAt = token?.expiresAt ?? null;
  return {
    ...showFailure(lasts ? failure : undefined),
    callsPerHour: ACCOUNT_NETWORK.reader.callsPerHour,
    callsLastHour: budget.calls.length,
    accounts: plan.accounts,
    unreadableAccounts: plan.unreadable,
    everySeconds: plan.everyMs / SECOND,
    tokenExpiresAt: isoOrNull(expiresAt),
    warning: tokenWarning(expiresAt, now),
  };
}

/**
 * @param {Queries} db
 * @param {number} now
 */
export async function networksStatus(db, now) {
  const read = await readerStatus(db, now);
  const entries = OTHER_NETWORKS.map((network) => {
    const reader = network === ACCOUNT_NETWORK ? read : null;
    return /** @type {const} */ ([network.name, { counts: reader ? 'read' : 'entered', reader }]);
  });
  return Object.fromEntries(entries);
}
