import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../platform/lists.js';
import { viewsAt } from '../../videos/milestones.js';
import { loadNeighbours } from '../../videos/reading-queries.js';
import { askForDetails, loadVideos } from '../../videos/video-queries.js';
import { storedVideo } from '../../videos/video.js';
import { advanceWindows } from './advancing-windows.js';
import { checksFor } from '../watching/checks.js';
import {
  countPricedElsewhere,
  windowTable,
  windowsOfDeals,
  windowsOfVideos,
} from '../deal-queries.js';
import { paysForVideos } from '../pricing.js';
import { changeWindows } from './review-commands.js';
import { dealsByVideo } from '../video-holders.js';
import { deadlineOf, movedWindow, sameWindowTerms, startTimeOf } from './windows.js';

/** @import { Transaction } from '../../platform/db/commit.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { DealChange } from '../deal-changes.js' */
/** @import { DealRow, WindowRow } from '../deal-queries.js' */
/** @import { Occasion } from '../settlement.js' */
/** @import { Standing } from '../standing.js' */
/** @import { Terms } from '../terms.js' */

const NO_WINDOW = {
  deadline: null,
  figure: null,
  held: null,
  earlier: null,
  checks: null,
  retired: null,
  gaps: null,
};

/**
 * Gives deals the windows of their new terms. A window keeps its figure for as long as its video is
 * in a deal with the same deadline, even if that is another deal.
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {DealChange[]} changes
 * @param {number} now no window closes after it
 * @param {Map<string, Standing>} [standings] of those deals, before the changes
 * @returns the windows `before`, those of them that have `ended`, the new ones `byDeal`, and as
 *   `lostFigures` the videos whose figure has gone and could not be had again
 */
export async function replaceWindows(tx, collectionId, changes, now, standings) {
  const oldRows = changes.flatMap(({ was }) => was ?? []);
  const newRows = changes.flatMap(({ is }) => is ?? []);
  const before = await windowsOfDeals(tx, oldRows);
  const videos = await loadVideos(
    tx,
    [...oldRows, ...newRows].flatMap(({ terms }) => terms.videos),
  );

  const oldTerms = dealsByVideo(oldRows.map(({ terms }) => terms));
  const newTerms = dealsByVideo(newRows.map(({ terms }) => terms));
  const ended = before.filter(({ videoId, deadline }) => {
    const terms = newTerms.get(videoId);
    if (!terms) return true;
    if (sameWindowTerms(/** @type {Terms} */ (oldTerms.get(videoId)), terms, videoId)) return false;
    return (
      deadlineOf(terms, startTimeOf(terms, videoId), storedVideo(videos, videoId)) !== deadline
    );
  });
  await windowTable.remove(tx, ended);

  const facts = { before, ended, videos, now, standings };
  const after = await makeWindows(tx, collectionId, newRows, facts);
  const grouped = groupBy(after, (window) => window.dealId);
  return {
    before,
    ended,
    byDeal: new Map(newRows.map(({ id }) => [id, grouped.get(id) ?? []])),
    lostFigures: await findLostFigures(tx, ended, videos, now),
  };
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {DealRow[]} deals
 * @param {{ before: WindowRow[], ended: WindowRow[], videos: Map<string, Video>, now: number, standings?: Map<string, Standing> }} facts
 */
async function makeWindows(tx, collectionId, deals, { before, ended, videos, now, standings }) {
  const previous = new Map(before.map((window) => [window.videoId, window]));
  const stored = new Map(previous);
  for (const { videoId } of ended) stored.delete(videoId);
  const elsewhere = await countPricedElsewhere(
    tx,
    collectionId,
    deals.flatMap(({ terms }) => terms.videos),
  );
  const items = deals.flatMap(({ id: dealId, terms }) => {
    const makeGoods = new Set(terms.makeGoods);
    return terms.videos.map((videoId) => {
      const video = storedVideo(videos, videoId);
      const startsAt = startTimeOf(terms, videoId);
      const was = previous.get(videoId) ?? NO_WINDOW;
      const wasSettled = 'dealId' in was && standings?.get(was.dealId)?.outcome.state === 'settled';
      const { deadline, figure, held, earlier } =
        stored.get(videoId) ?? movedWindow(was, deadlineOf(terms, startsAt, video), wasSettled);
      const free = Number(makeGoods.has(videoId));
      const priced = Number(!free && paysForVideos(terms));
      const window = {
        collectionId,
        videoId,
        dealId,
        deadline,
        figure,
        startsAt,
        free,
        priced,
        twice: elsewhere.get(videoId) ? priced : 0,
        forecast: null,
        ...checksFor(terms, was),
        held,
        earlier,
        gaps: was.gaps,
      };
      return { window, terms, video };
    });
  });
  const windows = await advanceWindows(tx, items, now);

  await windowTable.put(
    tx,
    windows.filter((window) => !isDeepStrictEqual(window, stored.get(window.videoId))),
  );
  const unchecked = windows.filter((window) =>
    window.checks?.some(({ status }) => status === 'unknown'),
  );
  await askForDetails(
    tx,
    unchecked.map(({ videoId }) => videoId),
  );
  return windows;
}

/**
 * The videos of those windows whose figure the retained readings would not give again.
 * @type {(db: Queries, ended: WindowRow[], videos: Map<string, Video>, now: number) => Promise<string[]>}
 */
async function findLostFigures(db, ended, videos, now) {
  const figured = ended.filter((window) => window.figure?.views != null);
  const moments = figured.map(({ videoId, deadline }) => ({ videoId, moment: Number(deadline) }));
  return (await loadNeighbours(db, moments)).flatMap((neighbours, index) => {
    const { videoId, moment } = moments[index];
    const { views } = viewsAt(moment, neighbours, storedVideo(videos, videoId), now);
    const { figure } = figured[index];
    // A reading that was left out would be left out again.
    const isJudgedAgain = Object.values(neighbours).some(
      (point) => point && point.at === figure?.leftOut?.at,
    );
    return isJudgedAgain || views === figure?.views ? [] : videoId;
  });
}

/** @param {WindowRow[]} windows */
const pricedVideos = (windows) =>
  new Set(windows.filter((window) => window.priced).map((window) => window.videoId));

/**
 * Where just one other collection prices a video, its deal is flagged for as long as this one does too.
 * @param {Transaction} tx
 * @param {string} collectionId
 * @param {{ before: WindowRow[], byDeal: Map<string, WindowRow[]> }} windows as `replaceWindows` gave them
 * @param {Occasion} occasion
 */
export async function flagOtherCollections(tx, collectionId, { before, byDeal }, occasion) {
  const pricedBefore = pricedVideos(before);
  const pricedNow = pricedVideos([...byDeal.values()].flat());
  const changed = [...pricedBefore, ...pricedNow].filter(
    (id) => pricedBefore.has(id) !== pricedNow.has(id),
  );
  if (changed.length === 0) return [];
  const elsewhere = await countPricedElsewhere(tx, collectionId, changed);
  const windows = await windowsOfVideos(
    tx,
    changed.filter((id) => elsewhere.get(id) === 1),
  );
  const others = windows.filter((window) => window.priced && window.collectionId !== collectionId);
  /** @type {Parameters<typeof changeWindows>[2]} */
  const mark = async (items) =>
    items.map(({ window }) => ({ ...window, twice: Number(pricedNow.has(window.videoId)) }));
  const { moves } = await changeWindows(tx, others, mark, occasion);
  return moves;
}
