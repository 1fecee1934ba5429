import { appendEvents } from '../events/event-commands.js';
import { chunksOf, groupBy } from '../platform/lists.js';
import { addSums } from '../platform/tally.js';
import { forecastViews, lookBackTo } from '../videos/forecast.js';
import { loadNeighbours } from '../videos/reading-queries.js';
import { videoAsCounted, storedVideo } from '../videos/video.js';
import { confirmedNow } from '../youtube/clock.js';
import { afterReading, checkEvents } from './checks.js';
import { firstVideoOf } from './deal-changes.js';
import { windowTable, windowsOfVideos } from './deal-queries.js';
import { sumsOfPart } from './deal-sums.js';
import { keyOfDeal } from './deal.js';
import { canForecast } from './forecasts.js';
import { saveStandings } from './standing-commands.js';
import { standingTable } from './standing-queries.js';
import { closingFigure, correctedFigure, deadlineOf, windowNow } from './windows.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Video } from '../videos/video.js' */
/** @import { Answer } from '../youtube/reply.js' */
/** @import { WindowRow } from './deal-queries.js' */
/** @import { Occasion } from './settlement.js' */
/** @import { Move } from './standing-commands.js' */
/** @import { Standing } from './standing.js' */
/** @import { WholeTerms } from './terms.js' */

const DEALS_PER_STEP = 2000;

/** @typedef {Map<string, Set<number>>} Corrections by video, the times of imported or removed readings */

/**
 * Brings windows up to date with their videos: sets deadlines, closes those that are due, and
 * forecasts the others.
 * @param {Queries} tx
 * @param {{ window: Omit<WindowRow, 'video'>, terms: WholeTerms, video: Video }[]} items
 * @param {number} now
 * @param {Corrections} [corrected]
 * @returns {Promise<WindowRow[]>} in the same order, and not yet saved
 */
export async function advanceWindows(tx, items, now, corrected) {
  const windows = items.map(({ window, terms, video }) => ({
    ...window,
    ...windowNow(window, deadlineOf(terms, window.startsAt, video)),
    video: videoAsCounted(video),
  }));
  const due = [...windows.keys()].filter((index) => {
    const { videoId, deadline, figure } = windows[index];
    return figure ? corrected?.has(videoId) : (deadline ?? Infinity) <= now;
  });
  if (due.length > 0)
    await closeWindows(
      tx,
      due.map((index) => ({ window: windows[index], video: items[index].video })),
      now,
      corrected,
    );
  await forecastWindows(tx, windows, items);
  return windows;
}

/**
 * @param {Queries} tx
 * @param {{ window: WindowRow, video: Video }[]} due their windows are changed
 * @param {number} now
 * @param {Corrections} [corrected]
 */
async function closeWindows(tx, due, now, corrected) {
  const confirmed = await confirmedNow(tx, now);
  const moments = due.map(({ window }) => ({
    videoId: window.videoId,
    moment: Number(window.deadline),
  }));
  (await loadNeighbours(tx, moments)).forEach((neighbours, place) => {
    const { window, video } = due[place];
    const { figure } = window;
    const deadline = moments[place].moment;
    window.figure = figure
      ? correctedFigure(
          { deadline, figure },
          neighbours,
          corrected?.get(video.id) ?? new Set(),
          video,
          now,
        )
      : closingFigure(deadline, neighbours, video, confirmed);
  });
}

/**
 * @param {Queries} tx
 * @param {WindowRow[]} windows are changed
 * @param {{ video: Video }[]} items in the same order
 */
async function forecastWindows(tx, windows, items) {
  const growing = windows.flatMap((window, index) => {
    const { video } = items[index];
    window.forecast = null;
    if (window.figure || !canForecast(video)) return [];
    const startedAt = Number(video.startedAt);
    const at = Number(video.readAt);
    const views = Number(video.views);
    const deadline = Number(window.deadline);
    if (at < deadline && !video.goneAt && !video.blocked)
      return { window, startedAt, deadline, latest: { at, views } };
    window.forecast = { views, low: views, high: views };
    return [];
  });
  const moments = growing.map(({ window, startedAt, latest }) => ({
    videoId: window.videoId,
    moment: Math.round(lookBackTo(startedAt, latest.at)),
  }));
  (await loadNeighbours(tx, moments)).forEach((neighbours, place) => {
    const { window, startedAt, deadline, latest } = growing[place];
    window.forecast = forecastViews({ startedAt, deadline, latest, neighbours });
  });
}

/**
 * Saves some windows of deals whose terms are as they were, and moves those deals' sums by the
 * difference. No other video of theirs is loaded.
 * @param {Transaction} tx
 * @param {WindowRow[]} stored
 * @param {(windows: { window: WindowRow, terms: WholeTerms }[]) => Promise<WindowRow[]>} change gives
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
      return { window, standing, terms: standing.terms };
    });
    const changed = (await change(items))
      .map((next, index) => ({ ...items[index], next }))
      .filter(({ window, next }) => JSON.stringify(window) !== JSON.stringify(next));
    await windowTable.put(
      tx,
      changed.map(({ next }) => next),
    );

    await appendEvents(
      tx,
      changed.flatMap(({ window, next, terms }) =>
        checkEvents(window.checks, next.checks).map(({ type, data }) => ({
          ...{
            type,
            at: occasion.now,
            collectionId: next.collectionId,
            video: next.videoId,
            deal: next.dealId,
          },
          data: {
            creator: terms.creator ?? null,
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
      const replaced = own.some(
        ({ window, next }) => window.figure && window.figure.views !== next.figure?.views,
      );
      return { was, draft, replaced };
    });
    result.moves.push(...(await saveStandings(tx, deals, occasion)));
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
    const items = windows.map(({ window: was, terms }) => {
      const video = storedVideo(videos, was.videoId);
      const content = answers?.get(video.id)?.content;
      const window = Number(was.deadline) > notAfter ? { ...was, figure: null } : was;
      if (!content || !was.checks) return { window, terms, video };
      const checks = afterReading(was.checks, content, {
        terms,
        startedAt: video.startedAt,
        now: occasion.now,
      });
      return { window: { ...window, checks }, terms, video };
    });
    return advanceWindows(tx, items, occasion.now, corrected);
  };
  return changeWindows(tx, stored, advance, occasion, videos);
}
