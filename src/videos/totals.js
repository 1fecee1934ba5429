import { addKnown } from './counts.js';

/** @import { VideoSums } from './sum-queries.js' */

/** @typedef {ReturnType<typeof totalsFrom>} Totals */

/** @param {VideoSums} sums */
export function totalsFrom(sums) {
  const { total, counted, pending, unavailable, ratedViews, ratedEngagements } = sums;
  /** @param {number | null} sum null if no video gives that count. Of no videos, it is 0 */
  const known = (sum) => (total === 0 ? 0 : sum);
  const likes = known(sums.likes);
  const comments = known(sums.comments);
  return {
    impressions: known(sums.views),
    engagements: addKnown(likes, comments),
    score: likes,
    likes,
    comments,
    engagementRate: ratedViews ? Number(ratedEngagements) / ratedViews : null,
    videos: {
      total,
      counted,
      pending,
      unavailable,
      viewsHidden: counted - sums.showViews,
      likesHidden: counted - sums.showLikes,
      commentsHidden: counted - sums.showComments,
    },
    complete: pending === 0 && unavailable === 0,
  };
}
