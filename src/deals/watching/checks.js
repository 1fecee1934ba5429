// Whether each of a deal's videos stays public, and holds what was agreed: its links, codes and
// hashtags, and the label.
import { networkOf } from '../../networks/networks.js';
import { asReadOn } from '../../networks/readers.js';
import { copyWith } from '../../platform/lists.js';
import { isoOrNull } from '../../platform/time.js';
import { isOpenToAll } from '../../videos/video.js';
import { MAX_PAIRS } from '../terms.js';
import { findInDescription } from './descriptions/search.js';
import { gapsAfter, gapsWithin, paused, showGap } from './gaps.js';
import { keepUntilOf } from '../windows/windows.js';

/** @import { Content, Network } from '../../networks/network.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { WindowRow } from '../deal-queries.js' */
/** @import { Gap } from './gaps.js' */
/** @import { WholeTerms } from '../terms.js' */

export const CHECK_STATUSES = /** @type {const} */ (['present', 'missing', 'unknown']);
const LABEL = 'paidPromotion';

/** As many as a deal can require at once: its list, and the label. */
const MOST_RETIRED = MAX_PAIRS + 1;

/**
 * @typedef {object} Check
 * @property {string} requirement
 * @property {(typeof CHECK_STATUSES)[number]} status
 * @property {string | null} line that which holds it, nearly holds it, or held it last
 * @property {string | null} nearMiss
 * @property {number | null} firstSeenAt
 * @property {number | null} lastSeenAt
 * @property {number | null} missingSince until it is seen again
 * @property {Gap[]} [gaps]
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
 * Whether two requirements differ only in ways that no description is judged by.
 * @param {string} one
 * @param {string} other
 */
function meanTheSame(one, other) {
  if (one === LABEL || other === LABEL) return false;
  return [findInDescription(one, other), findInDescription(other, one)].every(
    ({ status }) => status === 'present',
  );
}

/**
 * A check for each requirement of the terms. Stored verdicts stand, and gaps follow a requirement
 * that is spelt another way. One that has gaps and is no longer required is `retired`, for when the
 * edit is taken back.
 * @param {WholeTerms} terms
 * @param {Pick<WindowRow, 'checks' | 'retired'>} stored
 * @returns {Pick<WindowRow, 'checks' | 'retired'>}
 */
export function checksFor({ mustContain = [], paidPromotion }, stored) {
  const known = [...(stored.retired ?? []), ...(stored.checks ?? [])];
  const onRecord = known.filter((check) => check.gaps?.length);
  const requirements = [...mustContain, ...(paidPromotion ? [LABEL] : [])];
  const kept = requirements.map(
    (requirement) =>
      known.find((check) => check.requirement === requirement) ??
      onRecord.find((check) => meanTheSame(check.requirement, requirement)),
  );
  const checks = requirements.map((requirement, place) => {
    const check = kept[place];
    return check ? { ...check, requirement } : { requirement, ...UNKNOWN };
  });
  const retired = onRecord
    .filter((check) => !kept.includes(check))
    .map((check) => ({ ...check, gaps: paused(check.gaps ?? []) }));
  return {
    checks: checks.length > 0 ? checks : null,
    retired: retired.length > 0 ? retired.slice(-MOST_RETIRED) : null,
  };
}

/** @type {(requirement: string, content: Content) => Pick<Check, 'status' | 'line' | 'nearMiss'> | null} */
function verdictOf(requirement, { description, paidPromotion }) {
  if (requirement !== LABEL)
    return description === null ? null : findInDescription(description, requirement);
  if (paidPromotion === null) return null;
  return { status: paidPromotion ? 'present' : 'missing', line: null, nearMiss: null };
}

/**
 * Once the time to keep it is over, a check can neither fail nor be mended.
 * @type {(check: Check, read: { content: Content, network: Network }, now: number, over: boolean) => Check}
 */
function checkAfter(check, { content, network }, now, over) {
  if (over && (check.status !== 'unknown' || check.missingSince)) return check;
  const verdict = verdictOf(asReadOn(network, check.requirement), content);
  if (verdict?.status === 'present') {
    const firstSeenAt = check.firstSeenAt ?? now;
    return { ...check, ...verdict, firstSeenAt, lastSeenAt: now, missingSince: null };
  }
  if (!verdict || over) return { ...check, status: 'unknown' };
  const line = verdict.line ?? (check.nearMiss ? null : check.line);
  return { ...check, ...verdict, line, missingSince: check.missingSince ?? now };
}

/**
 * A window's checks and gaps after a reading of its video. Nothing is a gap before publication.
 * @param {WindowRow} window
 * @param {{ terms: WholeTerms, video: Video, content: Content | undefined, at: number }} reading
 * @returns {Pick<WindowRow, 'checks' | 'gaps'>}
 */
export function keptAfterReading(window, { terms, video, content, at }) {
  const keepUntil = keepUntilOf(terms, window.startsAt, video) ?? Infinity;
  const checks =
    window.checks?.map((check) =>
      content
        ? checkAfter(check, { content, network: networkOf(video.id) }, at, at > keepUntil)
        : check,
    ) ?? null;
  if (video.publicAt === null) return { checks, gaps: window.gaps };

  const look = { at, keepUntil, video };
  const gaps = gapsAfter(window.gaps, isOpenToAll(video) ? null : (video.goneAt ?? at), look);
  return {
    checks:
      checks?.map((check) =>
        copyWith(check, { gaps: gapsAfter(check.gaps, check.missingSince, look) }),
      ) ?? null,
    gaps: gaps.length > 0 ? gaps : null,
  };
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
 * When checking stopped: at the end of the time to keep, or sooner if the video is no longer read.
 * @type {(video: Video, keepUntil: number | null) => number | null}
 */
function checkedUntil({ checkedAt, leftAt }, keepUntil) {
  if (keepUntil !== null && Number(checkedAt) >= keepUntil) return keepUntil;
  return leftAt === null ? null : checkedAt;
}

/**
 * @param {Check} check
 * @param {{ video: Video, keepUntil: number | null }} part
 */
export function showCheck(check, { video, keepUntil }) {
  const isOutOfSight = check.status === 'present' && video.status === 'unavailable';
  return {
    video: video.id,
    ...check,
    status: isOutOfSight ? 'unknown' : check.status,
    firstSeenAt: isoOrNull(check.firstSeenAt),
    lastSeenAt: isoOrNull(check.lastSeenAt),
    missingSince: isoOrNull(check.missingSince),
    gaps: gapsWithin(check.gaps, keepUntil).map(showGap),
    checkedUntil: isoOrNull(checkedUntil(video, keepUntil)),
  };
}
