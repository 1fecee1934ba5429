import { isDeepStrictEqual } from 'node:util';
import { accountKeyOn } from '../../networks/accounts.js';
import { networkOf } from '../../networks/networks.js';
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { groupBy } from '../../platform/lists.js';
import { viewsAt } from '../../videos/milestones.js';
import { loadNeighbours } from '../../videos/reading-queries.js';
import { askForDetails, loadVideosOrBlanks } from '../../videos/video-queries.js';
import { storedVideo } from '../../videos/video.js';
import { wakeAccounts } from '../watching/account-queries.js';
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
 * @returns the windows that have `ended`, the new ones `byDeal`, the `shared` videos for
 *   `flagOtherCollections`, and as `lostFigures` the videos whose figure has gone and could not be had again
 */
export async function replaceWindows(tx, collectionId, changes, now, standings) {
  const oldRows = changes.flatMap(({ was }) => was ?? []);
  const newRows = changes.flatMap(({ is }) => is ?? []);
  const before = await windowsOfDeals(tx, oldRows);
  const ids = [...new Set([...oldRows, ...newRows].flatMap(({ terms }) => terms.videos))];
  const videos = await loadVideosOrBlanks(tx, ids);
  const elsewhere = await countPricedElsewhere(tx, collectionId, ids);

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

  const facts = { before, ended, videos, elsewhere, now, standings };
  const after = await makeWindows(tx, collectionId, newRows, facts);
  const grouped = groupBy(after, (window) => window.dealId);
  return {
    ended,
    shared: sharedVideos(before, after, elsewhere),
    byDeal: new Map(newRows.map(({ id }) => [id, grouped.get(id) ?? []])),
    lostFigures: await findLostFigures(tx, ended, videos, now),
  };
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {DealRow[]} deals
 * @param {{ before: WindowRow[], ended: WindowRow[], videos: Map<string, Video>, elsewhere: Map<string, number>,
 *   now: number, standings?: Map<string, Standing> }} facts
 */
async function makeWindows(tx, collectionId, deals, facts) {
  const { before, ended, videos, elsewhere, now, standings } = facts;
  const previous = new Map(before.map((window) => [window.videoId, window]));
  const stored = new Map(previous);
  for (const { videoId } of ended) stored.delete(videoId);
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
        account:
          (networkOf(videoId) === ACCOUNT_NETWORK && accountKeyOn(terms, ACCOUNT_NETWORK)) || null,
        countNeeded: stored.get(videoId)?.countNeeded ?? null,
        wakeAt: null,
      };
      return { window, terms, video };
    });
  });
  const windows = await advanceWindows(tx, items, now);

  await windowTable.put(
    tx,
    windows.filter((window) => !isDeepStrictEqual(window, stored.get(window.videoId))),
  );
  /** @param {WindowRow} window */
  const isUnchecked = ({ checks }) => checks?.some(({ status }) => status === 'unknown');
  const unchecked = windows.filter(isUnchecked);
  await askForDetails(
    tx,
    unchecked.map(({ videoId }) => videoId),
  );
  const unread = windows.filter(
    (window) =>
      window.account &&
      (window.account !== previous.get(window.videoId)?.account || isUnchecked(window)),
  );
  await wakeAccounts(
    tx,
    unread.map(({ account }) => String(account)),
  );
  return windows;
}

/**
 * The videos of those windows whose figure the retained readings would not give again.
 * @type {(db: Queries, ended: WindowRow[], videos: Map<string, Video>, now: number) => Promise<string[]>}
 */
async function findLostFigures(db, ended, videos, now) {
  // An entered count outlasts retention.
  const figured = ended.filter(({ figure }) => figure?.views != null && figure.basis !== 'entered');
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
 * The videos that just one other collection prices, and that this one has begun or ceased to price.
 * @type {(before: WindowRow[], after: WindowRow[], elsewhere: Map<string, number>) => Map<string, boolean>}
 */
function sharedVideos(before, after, elsewhere) {
  const [pricedBefore, pricedNow] = [before, after].map(pricedVideos);
  const shared = [...elsewhere].filter(
    ([id, count]) => count === 1 && pricedBefore.has(id) !== pricedNow.has(id),
  );
  return new Map(shared.map(([id]) => [id, pricedNow.has(id)]));
}

/**
 * Where just one other collection prices a video, its deal is flagged for as long as this one does too.
 * @param {Transaction} tx
 * @param {string} collectionId
 * @param {Map<string, boolean>} shared by video, whether this one prices it now
 * @param {Occasion} occasion
 */
export async function flagOtherCollections(tx, collectionId, shared, occasion) {
  if (shared.size === 0) return [];
  const windows = await windowsOfVideos(tx, [...shared.keys()]);
  const others = windows.filter((window) => window.priced && window.collectionId !== collectionId);
  /** @type {Parameters<typeof changeWindows>[2]} */
  const mark = async (items) =>
    items.map(({ window }) => ({ ...window, twice: Number(shared.get(window.videoId)) }));
  const { moves } = await changeWindows(tx, others, mark, occasion);
  return moves;
}
