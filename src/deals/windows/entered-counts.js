// The windows of posts off the main network. No reading may ever come for one, so it closes on a
// count that a person enters, and time alone says when that is needed.
import { DAY, HOUR, MINUTE, iso } from '../../platform/time.js';
import { noFigure } from '../../videos/milestones.js';
import { dependsOnViews } from '../pricing.js';

/** @import { Figure, Neighbours } from '../../videos/milestones.js' */
/** @import { Reading } from '../../videos/reading-queries.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { WindowRow } from '../deal-queries.js' */
/** @import { WholeTerms } from '../terms.js' */

export const ENTERED_WITHIN = 72 * HOUR;

/** How long a post that is being read has for its reading, before a person is asked. */
const READER_PATIENCE = HOUR;

/** A post's last reading stands for its end only if it was found gone this soon after. */
const SEEN_WITHIN = DAY;

/** A window that is due closes only once the time is confirmed. */
const ASK_AGAIN_MS = MINUTE;

/**
 * How long a window waits after its deadline.
 * @typedef {object} Wait
 * @property {boolean} matters whether its deal's amount or guarantee needs its figure
 * @property {number} askAfter until a person is asked for the count
 * @property {number} closeAfter until it closes with no figure
 */

/**
 * Whether a deal's amount or guarantee goes by the views of one of its counted posts.
 * @param {WholeTerms} terms
 * @param {boolean} isMakeGood
 */
export function usesViews(terms, isMakeGood) {
  const { agreed, guaranteedViews, onShortfall } = terms;
  if (agreed?.owed !== undefined) return false;
  // A make-good's views are taken off agreed ones.
  if (agreed) return isMakeGood && (dependsOnViews(terms) || onShortfall === 'proRata');
  return guaranteedViews !== undefined || (!isMakeGood && dependsOnViews(terms));
}

/**
 * @param {WholeTerms} terms
 * @param {Pick<WindowRow, 'place' | 'free' | 'account' | 'held'>} window
 * @param {Video} video
 * @returns {Wait}
 */
export function waitOf(terms, { place, free, account, held }, video) {
  const matters = usesViews(terms, Boolean(free)) && place?.counted !== false;
  const isRead = account !== null && video.views !== null && video.enteredAt === null;
  // A reading that is in doubt has a day to be borne out.
  const askAfter = held ? DAY + READER_PATIENCE : isRead ? READER_PATIENCE : 0;
  return { matters, askAfter, closeAfter: matters || held ? ENTERED_WITHIN : askAfter };
}

/**
 * Whether a figure from readings can close a window. The last count of a post that has gone cannot
 * if it was entered, or is from long before that.
 * @type {(figure: Figure, video: Video) => boolean}
 */
function holds({ views, basis, before, imported }, video) {
  if (basis !== 'lastSeen') return views !== null;
  return !imported && Number(before?.goneAt ?? video.goneAt) - Number(before?.at) <= SEEN_WITHIN;
}

/**
 * A count that is under half of an earlier one, or of one from the next day, has likely lost a digit.
 * @type {(other: { at: number, views: number | null }, closing: Reading) => boolean}
 */
function belies(other, closing) {
  return other.at - closing.at <= DAY && Number(other.views) > 2 * Number(closing.views);
}

/**
 * The figure that closes a window: the first count entered in time, unless the network's own
 * readings gave one sooner.
 * @param {{ deadline: number, closeAfter: number }} window
 * @param {{ figure: Figure | null, neighbours: Neighbours, entries: Reading[], video: Video }} evidence
 *   the figure that readings give, and the counts entered since the deadline
 * @param {number} now
 * @returns {Figure | null} null while it stays open
 */
export function figureWithEntries({ deadline, closeAfter }, evidence, now) {
  const { figure, neighbours, entries, video } = evidence;
  const [entered] = entries;
  const known = figure && holds(figure, video) ? figure : null;
  if (
    entered &&
    entered.at <= deadline + ENTERED_WITHIN &&
    !(Number(known?.after?.at) < entered.at)
  ) {
    const views = Number(entered.views);
    return {
      views,
      basis: 'entered',
      before: neighbours.before,
      after: { at: entered.at, views, imported: true },
      imported: true,
      ...([neighbours.before, ...entries].some((other) => other && belies(other, entered)) && {
        jumped: true,
      }),
      entered: { by: entered.importedBy ?? null, at: iso(Number(entered.importedAt)) },
    };
  }
  if (known || now < deadline + closeAfter) return known;
  // Any later count bounds the views at the deadline, so the lowest does, and it outdoes a mistyped one.
  const after = entries.reduce(
    (lowest, { at, views }) =>
      lowest && lowest.views <= Number(views)
        ? lowest
        : { at, views: Number(views), imported: /** @type {const} */ (true) },
    neighbours.after,
  );
  return { ...noFigure('unknown', neighbours.before), after };
}

/**
 * A reading may never come to end a doubt, so a window that is still held then closes with no figure.
 * @param {Figure} figure as it was judged
 * @param {number} deadline
 * @param {number} now
 */
export function withDoubtEnded(figure, deadline, now) {
  const isOver = figure.basis === 'pending' && now >= deadline + ENTERED_WITHIN;
  return isOver ? { ...figure, basis: /** @type {const} */ ('unknown') } : figure;
}

/**
 * Whether a person must give a window's count, and when time alone next changes anything of it.
 * @param {Pick<WindowRow, 'deadline' | 'figure' | 'countNeeded'>} window
 * @param {Wait} wait
 * @param {number} now
 * @returns {Pick<WindowRow, 'countNeeded' | 'wakeAt'>}
 */
export function waitingNow({ deadline, figure, countNeeded }, wait, now) {
  const askAt = Number(deadline) + wait.askAfter;
  const closeAt = Number(deadline) + wait.closeAfter;
  const isLacking = figure ? figure.views === null : countNeeded || now >= askAt;
  return {
    countNeeded: wait.matters && isLacking ? 1 : null,
    wakeAt: figure ? null : ([askAt, closeAt].find((at) => at > now) ?? now + ASK_AGAIN_MS),
  };
}
