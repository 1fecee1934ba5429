import { findOutline } from '../../collections/collection-queries.js';
import { windowsOfVideos } from '../../deals/deal-queries.js';
import { keyOfDeal } from '../../deals/deal.js';
import { standingTable } from '../../deals/standing-queries.js';
import { ENTERED_WITHIN } from '../../deals/windows/entered-counts.js';
import { loadHeadings } from '../../events/event-queries.js';
import { videoUrl } from '../../networks/links.js';
import { networkOf } from '../../networks/networks.js';
import { groupBy } from '../../platform/lists.js';
import { iso } from '../../platform/time.js';
import { countWantedCounts, findWantedCounts } from '../../reports/wanted-count-queries.js';
import { membersOf } from '../../videos/member-queries.js';
import { showEntry } from '../../videos/other-posts.js';
import { readingTable } from '../../videos/reading-queries.js';
import { loadVideos } from '../../videos/video-queries.js';
import { storedVideo } from '../../videos/video.js';
import { date, formatMark, money, time } from '../format.js';
import { render } from '../render.js';
import { namedDeal } from './deal-rows.js';
import { pageIn } from './pages.js';

/** @import { WindowRow } from '../../deals/deal-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

const PAGE = 100;

/** One post can be in many campaigns. */
const MOST_NAMED = 3;

/**
 * What a window wants of its post.
 * @param {WindowRow} window
 * @param {number} now
 */
function wishOf({ deadline, figure, countNeeded }, now) {
  const lastChance = Number(deadline) + ENTERED_WITHIN;
  if (countNeeded) {
    const words =
      now <= lastChance
        ? `Its deadline was ${time(deadline)}. A count by ${time(lastChance)} closes it.`
        : `Its deadline was ${time(deadline)}. A count from after ${time(lastChance)} is only offered as the agreed views.`;
    return { isNeeded: true, words };
  }
  return {
    isNeeded: false,
    words: `Its deadline ${figure || Number(deadline) <= now ? 'was' : 'is'} ${time(deadline)}.`,
  };
}

/**
 * The entered counts that have closed some windows. Only the very same reading can correct one.
 * @param {Queries} db
 * @param {WindowRow[]} windows
 */
async function closingEntries(db, windows) {
  const keys = windows.flatMap(({ videoId, figure }) =>
    figure?.basis === 'entered' ? { videoId, at: Number(figure.after?.at) } : [],
  );
  const once = new Map(keys.map((key) => [`${key.videoId} ${key.at}`, key]));
  return groupBy(await readingTable.get(db, [...once.values()]), ({ videoId }) => videoId);
}

/**
 * Every count that is wanted, to type or paste in one go.
 * @param {Queries} db
 * @param {{ frame: Frame, campaign?: string, page?: number, now: number }} args
 */
export async function countsPage(db, { frame, campaign, page: wanted, now }) {
  const total = await countWantedCounts(db, campaign);
  const page = pageIn({ total, limit: PAGE, page: wanted }, '/counts', { campaign });
  const ids = (await findWantedCounts(db, campaign, page)).map(({ id }) => id);
  const videos = await loadVideos(db, ids);
  const allWindows = await windowsOfVideos(db, ids);
  const windows = groupBy(allWindows, ({ videoId }) => videoId);
  const closings = await closingEntries(db, allWindows);
  const members = groupBy(await membersOf(db, ids), ({ videoId }) => videoId);
  const headings = await loadHeadings(db, [...members.values()].flat());
  /** @param {WindowRow} window */
  const dealOf = ({ collectionId, dealId }) => ({ collectionId, id: dealId });
  const standings = new Map(
    (await standingTable.get(db, allWindows.map(dealOf))).map((deal) => [keyOfDeal(deal), deal]),
  );

  const posts = ids.map((id) => {
    const video = storedVideo(videos, id);
    const places = (members.get(id) ?? []).map(({ collectionId }) => {
      const window = windows.get(id)?.find((one) => one.collectionId === collectionId);
      const deal = window && standings.get(keyOfDeal(dealOf(window)));
      return {
        campaign: headings.get(collectionId),
        deal: deal && namedDeal(deal),
        ...(window && wishOf(window, now)),
        settledAmount: deal?.outcome.state === 'settled' && money(deal.outcome.owed, deal.currency),
      };
    });
    const named = places
      .toSorted((a, b) => Number(b.isNeeded ?? 0) - Number(a.isNeeded ?? 0))
      .slice(0, MOST_NAMED);
    const kind = `${formatMark(video.format, networkOf(id).name)}${video.format ? '' : ' link'} of ${date(video.publishedAt)}`;
    return {
      ...video,
      url: videoUrl(id),
      kind,
      name: named[0]?.deal ? `${kind} by ${named[0].deal.name}` : kind,
      places: named,
      isNeeded: named[0]?.isNeeded,
      entered: showEntry(video),
      closings: (closings.get(id) ?? []).map(({ at, views, likes, comments }) => ({
        video: id,
        at: iso(at),
        views,
        likes,
        comments,
      })),
    };
  });
  return render('counts', {
    frame,
    posts,
    page: { ...page, name: 'posts' },
    campaign: campaign && ((await findOutline(db, campaign))?.name || campaign),
  });
}
