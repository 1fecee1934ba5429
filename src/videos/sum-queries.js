// The one way in which videos are summed, for a collection and for each of its creators.

/**
 * A video has counts only once it is `counted`, and a sum of no known count is null.
 * @typedef {Record<'total' | 'counted' | 'pending' | 'unavailable' | 'showViews' | 'showLikes' | 'showComments', number>
 *   & Record<'views' | 'likes' | 'comments' | 'ratedViews' | 'ratedEngagements', number | null>} VideoSums
 */

/** Each sum over the rows of videos `v`. */
export const VIDEO_SUMS = {
  total: 'COUNT(v.status)',
  counted: 'COUNT(v.read_at)',
  pending: `COUNT(*) FILTER (WHERE v.status = 'pending')`,
  unavailable: `COUNT(*) FILTER (WHERE v.status = 'unavailable')`,
  // One that has begun to hide its views keeps its last count, but shows none.
  showViews: `COUNT(v.views) FILTER (WHERE v.gone_at IS NULL OR v.status = 'unavailable')`,
  showLikes: 'COUNT(v.likes)',
  showComments: 'COUNT(v.comments)',
  views: 'SUM(v.views)',
  likes: 'SUM(v.likes)',
  comments: 'SUM(v.comments)',
  ratedViews: 'SUM(v.views) FILTER (WHERE v.likes IS NOT NULL)',
  ratedEngagements: 'SUM(v.likes + COALESCE(v.comments, 0)) FILTER (WHERE v.views IS NOT NULL)',
};

/** The same as the items of a JSON array, which costs less than a row with a field for each. */
export const VIDEO_SUMS_LIST = Object.values(VIDEO_SUMS).join(', ');

/**
 * @param {number[]} list begins with those items
 * @returns {VideoSums}
 */
export function videoSumsIn(list) {
  return {
    total: list[0],
    counted: list[1],
    pending: list[2],
    unavailable: list[3],
    showViews: list[4],
    showLikes: list[5],
    showComments: list[6],
    views: list[7],
    likes: list[8],
    comments: list[9],
    ratedViews: list[10],
    ratedEngagements: list[11],
  };
}

export const NO_VIDEOS = videoSumsIn(Object.keys(VIDEO_SUMS).map(() => 0));
