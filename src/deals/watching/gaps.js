// The times at which a video was not public, or lacked something that was agreed.
import { iso } from '../../platform/time.js';
import { MEASURED_WITHIN } from '../../videos/milestones.js';

/** @import { Video } from '../../videos/video.js' */

/**
 * From the first reading that showed it, to the first that showed it mended.
 * @typedef {object} Gap
 * @property {number} from
 * @property {number} to so far, while it is open
 * @property {boolean} isOpen
 * @property {true} [isPaused] whether nothing has looked for its end since `to`
 * @property {number | null} viewsFrom the video's count at each end
 * @property {number | null} viewsTo
 */

/**
 * One reading of a video that has been public. No gap lasts beyond `keepUntil`.
 * @typedef {{ at: number, keepUntil: number, video: Pick<Video, 'views' | 'goneAt' | 'startedAt'> }} Look
 */

/** Beyond so many, the last one takes in those that follow. */
const MOST_GAPS = 20;

/**
 * @param {Gap[] | null | undefined} stored
 * @param {number | null} since when it went missing, or null if it is there
 * @param {Look} look
 * @returns {Gap[]}
 */
export function gapsAfter(stored, since, { at, keepUntil, video }) {
  // One that begins in the future was stamped by a clock that ran ahead.
  const gaps = stored?.filter(({ from }) => from <= at) ?? [];
  const last = gaps.at(-1);
  const from = Math.max(since ?? Infinity, last?.to ?? 0, video.startedAt ?? 0);
  const to = Math.min(at, keepUntil);
  if (!last?.isOpen && (from > at || at >= keepUntil)) return gaps;

  const isOpen = since !== null && at < keepUntil;
  const viewsTo = video.goneAt ? null : video.views;
  const isInTime = at <= keepUntil + MEASURED_WITHIN;
  if (last && (last.isOpen || gaps.length === MOST_GAPS)) {
    const { isPaused, ...gap } = last;
    if (isPaused && since === null) return gaps.with(-1, { ...gap, isOpen });
    const end = isInTime ? { to, viewsTo } : { to: Math.max(last.to, to) };
    return gaps.with(-1, { ...gap, ...end, isOpen });
  }
  const viewsFrom = at - from <= MEASURED_WITHIN ? video.views : null;
  return [...gaps, { from, to, isOpen, viewsFrom, viewsTo }];
}

/**
 * The gaps of a requirement that is taken out. If it is put back and found mended, the time in
 * between does not count against it.
 * @param {Gap[]} gaps
 * @returns {Gap[]}
 */
export function paused(gaps) {
  return gaps.map((gap) => (gap.isOpen ? { ...gap, isPaused: true } : gap));
}

/**
 * Those that count. The rest stay stored, for when a shortened `keepDays` is put back.
 * @param {Gap[] | null | undefined} gaps
 * @param {number | null | undefined} keepUntil
 * @returns {Gap[]}
 */
export function gapsWithin(gaps, keepUntil) {
  const end = keepUntil ?? Infinity;
  return (gaps ?? [])
    .filter(({ from }) => from < end)
    .map((gap) => (gap.to > end ? { ...gap, to: end, isOpen: false, viewsTo: null } : gap));
}

/**
 * The time that some gaps of one video cover. Where they overlap, it counts once.
 * @param {Gap[]} gaps
 */
export function timeCovered(gaps) {
  let covered = 0;
  let reached = -Infinity;
  for (const { from, to } of gaps.toSorted((a, b) => a.from - b.from)) {
    covered += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return covered;
}

/**
 * The views gained in a gap, up to a count.
 * @param {Gap} gap
 * @param {number} [most]
 */
export function viewsGainedIn({ viewsFrom, viewsTo }, most = Infinity) {
  if (viewsFrom === null || viewsTo === null) return null;
  return Math.max(0, Math.min(viewsTo, most) - viewsFrom);
}

/** @param {Gap} gap */
export function showGap(gap) {
  return { from: iso(gap.from), to: gap.isOpen ? null : iso(gap.to), views: viewsGainedIn(gap) };
}
