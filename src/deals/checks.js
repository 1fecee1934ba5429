// Whether each of a deal's videos holds what was agreed: its links, codes and hashtags, and the label.
import { DAY, isoOrNull } from '../platform/time.js';
import { findInDescription } from './descriptions/search.js';
import { DEFAULT_WINDOW_DAYS } from './terms.js';

/** @import { Content } from '../youtube/reply.js' */
/** @import { WholeTerms } from './terms.js' */

export const CHECK_STATUSES = /** @type {const} */ (['present', 'missing', 'unknown']);
const LABEL = 'paidPromotion';

/**
 * @typedef {object} Check
 * @property {string} requirement
 * @property {(typeof CHECK_STATUSES)[number]} status
 * @property {string | null} line that which holds it, nearly holds it, or held it last
 * @property {string | null} nearMiss
 * @property {number | null} firstSeenAt
 * @property {number | null} lastSeenAt
 * @property {number | null} missingSince until it is seen again
 */

const UNKNOWN = /** @type {const} */ ({
  status: 'unknown',
  line: null,
  nearMiss: null,
  firstSeenAt: null,
  lastSeenAt: null,
  missingSince: null,
});

/**
 * A check for each requirement of the terms. Stored verdicts stand.
 * @param {WholeTerms} terms
 * @param {Check[] | null | undefined} stored
 * @returns {Check[] | null}
 */
export function checksFor({ mustContain = [], paidPromotion }, stored) {
  if (mustContain.length === 0 && !paidPromotion) return null;
  return [...mustContain, ...(paidPromotion ? [LABEL] : [])].map(
    (requirement) =>
      stored?.find((check) => check.requirement === requirement) ?? { requirement, ...UNKNOWN },
  );
}

/** @type {(requirement: string, content: Content) => Pick<Check, 'status' | 'line' | 'nearMiss'> | null} */
function verdictOf(requirement, { description, paidPromotion }) {
  if (requirement !== LABEL)
    return description === null ? null : findInDescription(description, requirement);
  if (paidPromotion === null) return null;
  return { status: paidPromotion ? 'present' : 'missing', line: null, nearMiss: null };
}

/**
 * A video's checks after a reading. Once the time to keep them is over, none can fail or be mended.
 * @param {Check[]} checks
 * @param {Content} content
 * @param {{ terms: WholeTerms, startedAt: number | null, now: number }} facts
 * @returns {Check[]}
 */
export function afterReading(checks, content, { terms, startedAt, now }) {
  const days = terms.keepDays ?? terms.windowDays ?? DEFAULT_WINDOW_DAYS;
  const over = startedAt !== null && now > startedAt + days * DAY;
  return checks.map((check) => {
    if (over && (check.status !== 'unknown' || check.missingSince)) return check;
    const verdict = verdictOf(check.requirement, content);
    if (verdict?.status === 'present') {
      const firstSeenAt = check.firstSeenAt ?? now;
      return { ...check, ...verdict, firstSeenAt, lastSeenAt: now, missingSince: null };
    }
    if (!verdict || over) return { ...check, status: 'unknown' };
    const line = verdict.line ?? (check.nearMiss ? null : check.line);
    return { ...check, ...verdict, line, missingSince: check.missingSince ?? now };
  });
}

/**
 * The checks that have failed or been mended.
 * @param {Check[] | null} was
 * @param {Check[] | null} is
 */
export function checkEvents(was, is) {
  return (is ?? []).flatMap(({ requirement, missingSince, nearMiss }, place) => {
    if (!missingSince === !was?.[place].missingSince) return [];
    const type = /** @type {const} */ (`deal.check_${missingSince ? 'failed' : 'restored'}`);
    return { type, data: { requirement, nearMiss } };
  });
}

/**
 * @param {string} video
 * @param {Check} check
 */
export function showCheck(video, check) {
  return {
    video,
    ...check,
    firstSeenAt: isoOrNull(check.firstSeenAt),
    lastSeenAt: isoOrNull(check.lastSeenAt),
    missingSince: isoOrNull(check.missingSince),
  };
}
