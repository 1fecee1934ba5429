import { DAY } from '../../platform/time.js';
import { LONGEST_GAP, longestGap, viewsAt } from '../../videos/milestones.js';
import { DEFAULT_WINDOW_DAYS } from '../terms.js';

/** @import { Figure, Neighbours, Point } from '../../videos/milestones.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { Terms, WholeTerms } from '../terms.js' */

/**
 * One video's time in a deal.
 * @typedef {object} ViewWindow
 * @property {number | null} deadline
 * @property {Figure | null} figure it is closed once it has one, even an unknown one
 * @property {Figure | null} held the pending figure, while its closing reading is in doubt
 */

/** @typedef {{ deadline: number, figure: Figure, isSettled?: boolean }} ClosedWindow */

const MOST_EARLIER = 10;

/**
 * @param {WholeTerms} terms
 * @param {number | null} startsAt the start that the deal sets for this video
 * @param {Pick<Video, 'startedAt'>} video
 * @returns {number | null} null while the video's start is unknown
 */
export function deadlineOf(terms, startsAt, video) {
  const start = startsAt ?? video.startedAt;
  return start === null ? null : start + (terms.windowDays ?? DEFAULT_WINDOW_DAYS) * DAY;
}

/**
 * Until when a video must stay public, with its links and its label.
 * @param {WholeTerms} terms
 * @param {number | null} startsAt
 * @param {Pick<Video, 'startedAt'>} video
 */
export function keepUntilOf(terms, startsAt, video) {
  const { startedAt } = video;
  if (startedAt === null) return null;
  if (terms.keepDays) return startedAt + terms.keepDays * DAY;
  return deadlineOf(terms, Math.max(startsAt ?? 0, startedAt), video);
}

/**
 * Whether a reading is near enough to a deadline to give its figure.
 * @param {number} at
 * @param {number | null} deadline
 */
export function bearsOn(at, deadline) {
  return deadline !== null && Math.abs(at - deadline) <= LONGEST_GAP;
}

/**
 * @param {Terms} terms
 * @param {string} id
 */
export function startTimeOf(terms, id) {
  const start = startOf(terms, id);
  return start === undefined ? null : Date.parse(start);
}

/**
 * The start that a deal sets for a video's window. Only its own keys count, since "constructor" is
 * a well-formed id.
 * @param {Pick<Terms, 'startsAt'>} terms
 * @param {string} id
 * @returns {string | undefined}
 */
export function startOf({ startsAt }, id) {
  return startsAt && Object.hasOwn(startsAt, id) ? startsAt[id] : undefined;
}

/**
 * @param {Terms} was
 * @param {Terms} is
 * @param {string} id
 */
export function sameWindowTerms(was, is, id) {
  return (
    (was.windowDays ?? DEFAULT_WINDOW_DAYS) === (is.windowDays ?? DEFAULT_WINDOW_DAYS) &&
    startOf(was, id) === startOf(is, id)
  );
}

/**
 * An open window follows its video's start. A closed one stands, unless the start has moved later,
 * as when an unlisted draft is published. One that closed on an entered count bears a move of a
 * day, since a reader's time for the post is always a little off that in its id.
 * @param {ViewWindow} stored
 * @param {number | null} deadline as it would be now
 * @returns {ViewWindow}
 */
export function windowNow(stored, deadline) {
  const slack = stored.figure?.basis === 'entered' ? DAY : 0;
  const stands = stored.figure && (deadline ?? -Infinity) <= Number(stored.deadline) + slack;
  if (stands) return { deadline: stored.deadline, figure: stored.figure, held: null };
  return { deadline, figure: null, held: deadline === stored.deadline ? stored.held : null };
}

/**
 * A window whose deadline was edited. The figures of its `earlier` deadlines are kept, since their
 * readings may be gone by the time that the edit is taken back.
 * @param {ViewWindow & { earlier: ClosedWindow[] | null }} stored
 * @param {number | null} deadline
 * @param {boolean} isSettled whether its deal was, before the edit
 * @returns {ViewWindow & { earlier: ClosedWindow[] | null }}
 */
export function movedWindow(stored, deadline, isSettled) {
  const known = [...(stored.earlier ?? [])];
  if (stored.figure?.views != null)
    known.push({ deadline: Number(stored.deadline), figure: stored.figure, isSettled });
  const figure = known.find((window) => window.deadline === deadline)?.figure ?? null;
  const earlier = known.filter((window) => window.deadline !== deadline).slice(-MOST_EARLIER);
  return { deadline, figure, held: null, earlier: earlier.length > 0 ? earlier : null };
}

/**
 * The figure that closes a window, or null while a coming reading could still decide it.
 * @param {number} deadline
 * @param {Neighbours} neighbours
 * @param {Video} video
 * @param {number} now
 * @returns {Figure | null}
 */
export function closingFigure(deadline, neighbours, video, now) {
  const figure = viewsAt(deadline, neighbours, video, now);
  if (figure.basis === 'measured' || figure.basis === 'interpolated') return figure;
  if (figure.basis === 'pending' || (video.checkedAt ?? -Infinity) < deadline) return null;
  const { before, after } = neighbours;
  const mayInterpolate =
    figure.views === null && before && !after && now - before.at <= longestGap(deadline, video);
  return mayInterpolate ? null : figure;
}

/**
 * Whether a closed window is worked out again when readings are imported or removed. A figure from
 * YouTube's readings alone stands, unless it is an estimate that its deal has not settled on, and
 * they are near its deadline.
 * @param {ClosedWindow} window
 * @param {Set<number>} corrected the times of those readings
 */
export function takesCorrections({ deadline, figure, isSettled }, corrected) {
  const { views, basis, imported } = figure;
  if (views === null || imported) return true;
  return (
    basis === 'interpolated' && !isSettled && [...corrected].some((at) => bearsOn(at, deadline))
  );
}

/**
 * A closed window's figure after readings were imported or removed. Stored evidence takes the place
 * of readings that retention has dropped.
 * @param {ClosedWindow} window
 * @param {Neighbours} neighbours as they are now
 * @param {Set<number>} corrected the times of the imported or removed readings
 * @param {Video} video
 * @param {number} now
 * @returns {Figure}
 */
export function correctedFigure({ deadline, figure }, neighbours, corrected, video, now) {
  /** @type {(stored: Point | null, current: Point | null) => Point | null} */
  const nearer = (stored, current) => {
    if (!stored || corrected.has(stored.at)) return current;
    if (!current) return stored;
    // Half of a dropped import must not mix with half of the one that corrects it.
    const correctsIt =
      stored.imported && corrected.has(current.at) && bearsOn(current.at, deadline);
    const isNearer = Math.abs(current.at - deadline) <= Math.abs(stored.at - deadline);
    return correctsIt || isNearer ? current : stored;
  };
  const merged = {
    before: nearer(figure.before, neighbours.before),
    after: nearer(figure.after, neighbours.after),
  };
  const next = viewsAt(deadline, merged, video, now);
  return next.basis === 'pending' ? { ...next, basis: 'unknown' } : next;
}
