import { identifiesSponsor } from '../../deals/descriptions/search.js';
import { uploadsCountFrom, watchedChannel } from '../../deals/watch.js';
import { SECOND } from '../../platform/time.js';
import { channelUrl } from '../../videos/channel-names.js';
import { loadNeighbours } from '../../videos/reading-queries.js';
import { videoUrl } from '../../videos/video-urls.js';

/** @import { Deal } from '../../deals/deal.js' */
/** @import { Queries } from '../../platform/db/database.js' */

const MOST_POINTS = 90;
const MOST_LOOKUPS = 3000;

/**
 * The views that count toward a deal, over time. Each video stops at its own deadline.
 * @param {Queries} db
 * @param {Deal} deal
 */
async function chartOf(db, { terms, standing, parts }) {
  const read = parts.filter(({ video, deadline }) => deadline !== null && video.oldestAt !== null);
  const deadline = Math.max(...read.map((part) => Number(part.deadline)));
  const from = Math.min(...read.map(({ video }) => Number(video.oldestAt)));
  const to = Math.min(deadline, Math.max(...read.map(({ video }) => video.readAt ?? 0)));
  if (!(from < to)) return null;

  const steps = Math.max(2, Math.min(MOST_POINTS, Math.floor(MOST_LOOKUPS / read.length)));
  const times = Array.from({ length: steps + 1 }, (_, step) =>
    Math.round(from + ((to - from) * step) / steps),
  );
  const neighbours = await loadNeighbours(
    db,
    times.flatMap((moment) => read.map(({ video }) => ({ videoId: video.id, moment: moment + 1 }))),
  );
  const points = times.map((at, step) => {
    const counts = read.map(({ deadline: own, figure }, place) => {
      if (figure && Number(own) <= at) return figure.views;
      const { before, after } = neighbours[step * read.length + place];
      if (!before) return 0;
      return (
        before.views +
        (after ? ((after.views - before.views) * (at - before.at)) / (after.at - before.at) : 0)
      );
    });
    const views = counts.includes(null)
      ? null
      : Math.round(counts.reduce((sum, count) => Number(sum) + Number(count), 0) ?? 0);
    return [Math.round(at / SECOND), views];
  });
  return {
    points,
    deadline: Math.round(deadline / SECOND),
    guarantee: terms.guaranteedViews ?? null,
    forecast: standing.forecast ?? null,
  };
}

/**
 * What a deal's page says of its uploads, its forecast and its checks.
 * @param {Queries} db
 * @param {Deal} deal
 */
export async function watchingOf(db, deal) {
  const { terms, standing } = deal;
  return {
    channelUrl: watchedChannel(standing) && channelUrl(String(terms.channel)),
    uploadsFrom: uploadsCountFrom(standing),
    findsItself: terms.mustContain?.some(identifiesSponsor),
    chart: await chartOf(db, deal),
    videoUrl,
  };
}
