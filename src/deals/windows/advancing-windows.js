// Brings windows up to date with their videos' readings. It reads the store, and writes nothing.
import { isOnMainNetwork } from '../../networks/networks.js';
import { chunksOf, copyWith } from '../../platform/lists.js';
import { forecastViews, lookBackTo } from '../../videos/forecast.js';
import { enteredFrom } from '../../videos/import-queries.js';
import { loadNeighbours, loadPoints } from '../../videos/reading-queries.js';
import { videoAsCounted } from '../../videos/video.js';
import { confirmedNow } from '../../platform/clock.js';
import { placeOf } from '../deliverables.js';
import { figureWithEntries, waitOf, waitingNow, withDoubtEnded } from './entered-counts.js';
import { canForecast } from './forecasts.js';
import { soundFigure, spanToJudge } from './sound-figures.js';
import {
  closingFigure,
  correctedFigure,
  deadlineOf,
  keepUntilOf,
  takesCorrections,
  windowNow,
} from './windows.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { WindowRow } from '../deal-queries.js' */
/** @import { WholeTerms } from '../terms.js' */
/** @import { ViewWindow } from './windows.js' */

/**
 * @typedef {object} Advancing
 * @property {Omit<WindowRow, 'video' | 'keepUntil' | 'place'>} window
 * @property {WholeTerms} terms
 * @property {Video} video
 * @property {Set<number>} [corrected] the times of its readings that were just imported or removed
 * @property {boolean} [isSettled] whether its deal is
 */

/** Each is judged by up to a few thousand readings. */
const WINDOWS_PER_STEP = 200;

/**
 * Sets deadlines, closes the windows that are due, and forecasts the others.
 * @param {Queries} db
 * @param {Advancing[]} items
 * @param {number} now
 * @returns {Promise<WindowRow[]>} in the same order
 */
export async function advanceWindows(db, items, now) {
  const windows = items.map(({ window, terms, video }) =>
    copyWith(window, {
      keepUntil: keepUntilOf(terms, window.startsAt, video),
      video: Object.assign(
        videoAsCounted(video),
        window.startsAt !== null && { startedAt: video.startedAt },
      ),
      place: placeOf(terms, video, Boolean(window.free)),
      ...windowNow(window, deadlineOf(terms, window.startsAt, video)),
    }),
  );
  const due = windows.flatMap((window, index) => {
    const { terms, video, corrected, isSettled } = items[index];
    const { deadline, figure } = window;
    const isDue = figure
      ? corrected && takesCorrections({ deadline: Number(deadline), figure, isSettled }, corrected)
      : (deadline ?? Infinity) <= now;
    if (!isDue) return [];
    const closeAfter = isOnMainNetwork(video.id) ? 0 : waitOf(terms, window, video).closeAfter;
    return { window, video, corrected, closeAfter };
  });
  if (due.length > 0) await closeWindows(db, due, now);
  await correctEarlierFigures(db, windows, items, now);
  await forecastWindows(db, windows, items);
  windows.forEach((window, index) => {
    const { terms, video, window: was } = items[index];
    if (isOnMainNetwork(video.id)) return;
    if (window.deadline !== was.deadline) window.countNeeded = null;
    Object.assign(window, waitingNow(window, waitOf(terms, window, video), now));
  });
  return windows;
}

/**
 * The figures that are kept of earlier deadlines follow an import as the present one does.
 * @param {Queries} db
 * @param {WindowRow[]} windows are changed
 * @param {Advancing[]} items in the same order
 * @param {number} now
 */
async function correctEarlierFigures(db, windows, items, now) {
  const due = windows.flatMap((owner, index) => {
    const { video, corrected } = items[index];
    if (!corrected || !owner.earlier) return [];
    return owner.earlier
      .filter((kept) => takesCorrections(kept, corrected))
      .map((kept) => ({ owner, kept, video, corrected, window: { ...kept, held: null } }));
  });
  if (due.length === 0) return;
  await closeWindows(db, due, now);
  for (const { owner, kept, window } of due) {
    const others = owner.earlier?.filter((one) => one !== kept) ?? [];
    if (window.figure?.views != null) others.push({ ...kept, figure: window.figure });
    owner.earlier = others.length > 0 ? others : null;
  }
}

/**
 * @param {Queries} db
 * @param {{ window: ViewWindow, video: Video, corrected?: Set<number>, closeAfter?: number }[]} due their windows are changed
 * @param {number} now
 */
async function closeWindows(db, due, now) {
  const confirmed = await confirmedNow(db, now);
  const moments = due.map(({ window, video }) => ({
    videoId: video.id,
    moment: Number(window.deadline),
  }));
  const neighbours = await loadNeighbours(db, moments);
  const entries = await enteredFrom(
    db,
    moments.filter(({ videoId }) => !isOnMainNetwork(videoId)),
  );
  const toJudge = due.flatMap(({ window, video, corrected = new Set(), closeAfter = 0 }, place) => {
    const deadline = Number(window.deadline);
    const stored = window.figure && { deadline, figure: window.figure };
    let figure = stored
      ? correctedFigure(stored, neighbours[place], corrected, video, now)
      : closingFigure(deadline, neighbours[place], video, confirmed);
    if (!isOnMainNetwork(video.id)) {
      const evidence = {
        figure,
        neighbours: neighbours[place],
        entries: entries.get(moments[place]) ?? [],
        video,
      };
      // One that has closed needs no second confirmation of the time.
      figure = figureWithEntries({ deadline, closeAfter }, evidence, stored ? now : confirmed);
    }
    Object.assign(window, { figure, held: null });
    const closing = figure && { deadline, figure, had: stored?.figure, video };
    const span = closing && spanToJudge(closing);
    return span ? { window, closing, span: { ...span, videoId: video.id } } : [];
  });

  for (const some of chunksOf(toJudge, WINDOWS_PER_STEP)) {
    const points = await loadPoints(
      db,
      some.map(({ span }) => span),
    );
    some.forEach(({ window, closing }, place) => {
      const { deadline, video } = closing;
      const judged = soundFigure(closing, points[place], Math.max(confirmed, deadline));
      const figure = isOnMainNetwork(video.id)
        ? judged
        : withDoubtEnded(judged, deadline, confirmed);
      Object.assign(
        window,
        figure.basis === 'pending' ? { figure: null, held: figure } : { figure },
      );
    });
  }
}

/**
 * @param {Queries} db
 * @param {WindowRow[]} windows are changed
 * @param {{ video: Video }[]} items in the same order
 */
async function forecastWindows(db, windows, items) {
  const growing = windows.flatMap((window, index) => {
    const { video } = items[index];
    window.forecast = null;
    if (window.figure || window.held || !canForecast(video)) return [];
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
  (await loadNeighbours(db, moments)).forEach((neighbours, place) => {
    const { window, startedAt, deadline, latest } = growing[place];
    window.forecast = forecastViews({ startedAt, deadline, latest, neighbours });
  });
}
