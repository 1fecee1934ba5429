import { windowTable } from '../../deals/deal-queries.js';
import { standingTable } from '../../deals/standing-queries.js';
import { findCreatorsAnywhere, findHolders, readSearch } from '../../reports/search-queries.js';
import { membersOf } from '../../videos/member-queries.js';
import { postTitle } from '../../videos/post-title.js';
import { loadVideos } from '../../videos/video-queries.js';
import { dealRowsOf } from './deal-rows.js';

/** @import { Queries } from '../../platform/db/database.js' */

const MOST_SHOWN = 20;

/**
 * What a search finds inside campaigns: a video by its link, or else creators by a name or a
 * handle. `holders` are the ids of the campaigns that have them.
 * @param {Queries} db
 * @param {string} typed
 */
export async function searchInside(db, typed) {
  const search = readSearch(typed);
  if (!search) return null;
  const members = search.video ? await membersOf(db, [search.video]) : [];
  if (members.length === 0) {
    const found = await findCreatorsAnywhere(db, search, MOST_SHOWN + 1);
    return {
      holders: await findHolders(db, search),
      creators: found
        .slice(0, MOST_SHOWN)
        .map(({ id, name }) => ({ name, link: `/creator/${id}` })),
      moreCreators: found.length > MOST_SHOWN,
    };
  }

  const { videoId: id } = members[0];
  const windows = await windowTable.get(db, members.slice(0, MOST_SHOWN));
  const keys = windows.map(({ collectionId, dealId }) => ({ collectionId, id: dealId }));
  return {
    holders: new Set(members.map((member) => member.collectionId)),
    video: {
      title: postTitle({ id, title: (await loadVideos(db, [id])).get(id)?.title }),
      deals: await dealRowsOf(db, await standingTable.get(db, keys)),
    },
  };
}
