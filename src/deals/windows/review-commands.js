import { appendEvents } from '../../events/event-commands.js';
import { chunksOf, copyWith, groupBy } from '../../platform/lists.js';
import { addSums } from '../../platform/tally.js';
import { storedVideo } from '../../videos/video.js';
import { advanceWindows } from './advancing-windows.js';
import { checkEvents, keptAfterReading } from '../watching/checks.js';
import { firstPublication, firstVideoOf } from '../deal-changes.js';
import { windowTable, windowsOfVideos } from '../deal-queries.js';
import { sumsOfPart } from './deal-sums.js';
import { keyOfDeal } from '../deal.js';
import { briefMove } from '../stakes.js';
import { saveStandings } from '../standing-commands.js';
import { standingTable } from '../standing-queries.js';

/** @import { Answer } from '../../networks/network.js' */
/** @import { Transaction } from '../../platform/db/commit.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { WindowRow } from '../deal-queries.js' */
/** @import { Move } from '../stakes.js' */
/** @import { Occasion } from '../settlement.js' */
/** @import { Standing } from '../standing.js' */

const DEALS_PER_STEP = 2000;

/** @typedef {Map<string, Set<number>>} Corrections by video, the times of imported or removed readings */

/**
 * Whether a count that nothing needed has come for a window that had closed without one.
 * @type {(window: WindowRow, next: WindowRow) => boolean}
 */
const onlyInforms = ({ figure, countNeeded }, next) =>
  figure?.views === null && !countNeeded && next.figure?.basis === 'entered';

/**
 * Saves some windows of deals whose terms are as they were, and moves those deals' sums by the
 * difference. No other video of theirs is loaded.
 * @param {Transaction} tx
 * @param {WindowRow[]} stored
 * @param {(windows: { window: WindowRow, standing: Standing }[]) => Promise<WindowRow[]>} change gives
 *   each as it will be
 * @param {Occasion} occasion
 * @param {Map<string, Video>} [videos] those that were read, for their titles
 * @returns {Promise<{ moves: Move[], turned: string[] }>} `turned` are the videos whose window has
 *   closed or opened again
 */
export async function changeWindows(tx, stored, change, occasion, videos) {
  /** @param {WindowRow} window */
  const dealOf = ({ collectionId, dealId }) => ({ collectionId, id: dealId });
  /** @type {{ moves: Move[], turned: string[] }} */
  const result = { moves: [], turned: [] };
  for (const groups of chunksOf(
    [...groupBy(stored, (window) => keyOfDeal(dealOf(window))).values()],
    DEALS_PER_STEP,
  )) {
    const found = await standingTable.get(
      tx,
      groups.map(([window]) => dealOf(window)),
    );
    const standings = new Map(found.map((standing) => [keyOfDeal(standing), standing]));
    const items = groups.flat().map((window) => {
      const standing = /** @type {Standing} */ (standings.get(keyOfDeal(dealOf(window))));
      return { window, standing };
    });
    const changed = (await change(items))
      .map((next, index) => copyWith(items[index], { next }))
      .filter(({ window, next }) => JSON.stringify(window) !== JSON.stringify(next));
    await windowTable.put(
      tx,
      changed.map(({ next }) => next),
    );

    await appendEvents(
      tx,
      changed.flatMap(({ window, next, standing }) =>
        checkEvents(window.checks, next.checks).map(({ type, data }) => ({
          ...{
            type,
            at: occasion.now,
            collectionId: next.collectionId,
            video: next.videoId,
            deal: next.dealId,
          },
          data: {
            creator: standing.terms.creator ?? null,
            creatorName: standing.creator?.name,
            title: videos?.get(next.videoId)?.title ?? null,
            ...data,
          },
        })),
      ),
    );

    const deals = [...groupBy(changed, (item) => item.standing)].map(([was, own]) => {
      const draft = { ...was, sums: { ...was.sums } };
      for (const { window, next } of own) {
        addSums(addSums(draft.sums, sumsOfPart(window), -1), sumsOfPart(next));
        if (next.videoId === was.firstVideo?.id) draft.firstVideo = firstVideoOf(next);
        if (next.figure) draft.closedAt = Math.max(draft.closedAt ?? 0, Number(next.deadline));
        if (!window.figure !== !next.figure) result.turned.push(next.videoId);
      }
      const windows = own.map(({ next }) => next);
      draft.publishedAt = firstPublication(windows, was.terms, was.publishedAt);
      const replaced = own.some(
        ({ window, next }) =>
          window.figure && window.figure.views !== next.figure?.views && !onlyInforms(window, next),
      );
      return { was, draft, replaced };
    });
    result.moves.push(...(await saveStandings(tx, deals, occasion)).map(briefMove));
  }
  return result;
}

/**
 * Brings the deals that hold these videos up to date with them.
 * @param {Transaction} tx
 * @param {Map<string, Video>} videos as they now are
 * @param {Occasion} occasion
 * @param {{ corrected?: Corrections, notAfter?: number, answers?: Map<string, Answer> }} [news] a window that closed on a deadline
 *   after `notAfter` was closed by a clock that ran ahead, and opens again
 */
export async function reviewDealsOf(
  tx,
  videos,
  occasion,
  { corrected, notAfter = Infinity, answers } = {},
) {
  const stored = await windowsOfVideos(tx, [...videos.keys()]);
  /** @type {Parameters<typeof changeWindows>[2]} */
  const advance = (windows) => {
    const items = windows.map(({ window: was, standing: { terms, outcome } }) => {
      const video = storedVideo(videos, was.videoId);
      const window = { ...was };
      if (Number(was.deadline) > notAfter) Object.assign(window, { figure: null, held: null });
      if (answers) {
        const { content } = answers.get(video.id) ?? {};
        Object.assign(window, keptAfterReading(was, { terms, video, content, at: occasion.now }));
      }
      const times = corrected?.get(video.id);
      return { window, terms, video, corrected: times, isSettled: outcome.state === 'settled' };
    });
    return advanceWindows(tx, items, occasion.now);
  };
  return changeWindows(tx, stored, advance, occasion, videos);
}
