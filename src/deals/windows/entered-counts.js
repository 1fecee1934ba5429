// The windows of posts off the main network. No reading may ever come for one, so it closes on a
// count that a person enters, and time alone says when that is needed.
import { HOUR, MINUTE, iso } from '../../platform/time.js';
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
 * @param {WholeTerms} terms
 * @param {Pick<WindowRow, 'place' | 'free' | 'account' | 'held'>} window
 * @param {Video} video
 * @returns {Wait}
 */
export function waitOf(terms, { place, free, account, held }, video) {
  const isUsed = terms.guaranteedViews !== undefined || (!free && dependsOnViews(terms));
  const matters = isUsed && !terms.agreed && place?.counted !== false;
  const isRead = account !== null && video.views !== null && video.enteredAt === null;
  const askAfter = held ? ENTERED_WITHIN : isRead ? READER_PATIENCE : 0;
  return { matters, askAfter, closeAfter: matters ? ENTERED_WITHIN : askAfter };
}

/**
 * The figure that closes a window: the first count entered in time, unless the network's own
 * readings gave one sooner.
 * @param {{ deadline: number, closeAfter: number }} window
 * @param {{ figure: Figure | null, neighbours: Neighbours, entered: Reading | undefined }} evidence
 *   the figure that readings give, and the first count entered since the deadline
 * @param {number} now
 * @returns {Figure | null} null while it stays open
 */
export function figureWithEntries({ deadline, closeAfter }, { figure, neighbours, entered }, now) {
  const known = figure?.views == null ? null : figure;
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
      entered: { by: entered.importedBy ?? null, at: iso(Number(entered.importedAt)) },
    };
  }
  if (known || now < deadline + closeAfter) return known;
  return { ...noFigure('unknown', neighbours.before), after: neighbours.after };
}

/**
 * Whether a person must give a window's count, and when time alone next changes anything of it.
 * @param {Pick<WindowRow, 'deadline' | 'figure' | 'held' | 'countNeeded'>} window
 * @param {Wait} wait
 * @param {number} now
 * @returns {Pick<WindowRow, 'countNeeded' | 'wakeAt'>}
 */
export function waitingNow({ deadline, figure, held, countNeeded }, wait, now) {
  const askAt = Number(deadline) + wait.askAfter;
  const closeAt = Number(deadline) + wait.closeAfter;
  const isLacking = figure ? figure.views === null : countNeeded || now >= askAt;
  const overdue = held ? null : now + ASK_AGAIN_MS;
  return {
    countNeeded: wait.matters && isLacking ? 1 : null,
    wakeAt: figure ? null : ([askAt, closeAt].find((at) => at > now) ?? overdue),
  };
}
