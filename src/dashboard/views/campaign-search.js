import { windowTable } from '../../deals/deal-queries.js';
import { findStandings } from '../../deals/filter-queries.js';
import { listCreatorKeys, standingTable } from '../../deals/standing-queries.js';
import { creatorKeyOf } from '../../deals/standing.js';
import { scan } from '../../platform/db/scan.js';
import { listVideoChannels, loadVideos, membersOf } from '../../videos/video-queries.js';
import { parseVideo } from '../../videos/video-urls.js';
import { creatorOf, dealRowsOf } from './deal-rows.js';
import { searchFor } from './search.js';

/** @import { Queries } from '../../platform/db/database.js' */

const MOST_SHOWN = 20;

/**
 * The video that a link or an id names, if a collection has it.
 * @param {Queries} db
 * @param {string} text
 */
async function findVideo(db, text) {
  const parsed = parseVideo(text.trim());
  const members = 'id' in parsed ? await membersOf(db, [parsed.id]) : [];
  if (members.length === 0) return null;
  const { videoId: id } = members[0];
  const windows = await windowTable.get(db, members.slice(0, MOST_SHOWN));
  const keys = windows.map(({ collectionId, dealId }) => ({ collectionId, id: dealId }));
  return {
    title: (await loadVideos(db, [id])).get(id)?.title ?? id,
    deals: await dealRowsOf(db, await standingTable.get(db, keys)),
    members,
  };
}

/**
 * What a search finds inside campaigns: a video by its link, and creators by their name or their
 * channel's. `holders` are the ids of the campaigns that have them.
 * @param {Queries} db
 * @param {string} search
 */
export async function searchInside(db, search) {
  const video = await findVideo(db, search);
  const holders = new Set(video?.members.map((member) => member.collectionId));
  if (video) return { video, holders, creators: [], moreCreators: false };

  const matches = searchFor(search);
  const channelKeys = new Set();
  /** @type {(last: { id: string } | undefined, limit: number) => ReturnType<typeof listVideoChannels>} */
  const videosAfter = (last, limit) => listVideoChannels(db, last?.id ?? '', limit);
  for await (const part of scan(videosAfter)) {
    const found = part.filter(({ channelTitle }) => matches(channelTitle));
    for (const one of found) channelKeys.add(creatorKeyOf(null, one));
    for (const member of await membersOf(
      db,
      found.map(({ id }) => id),
    ))
      holders.add(member.collectionId);
  }

  /** @type {Set<string>} */
  const keys = new Set();
  /** @type {(last: { key: string, collectionId: string } | undefined, limit: number) => ReturnType<typeof listCreatorKeys>} */
  const keysAfter = (last, limit) =>
    listCreatorKeys(db, [last?.key ?? '', last?.collectionId ?? ''], limit);
  for await (const part of scan(keysAfter)) {
    for (const { key, collectionId } of part) {
      const [, name] = /^name (.*)/s.exec(key) ?? [];
      if (name === undefined ? !channelKeys.has(key) : !matches(name)) continue;
      holders.add(collectionId);
      if (keys.size <= MOST_SHOWN) keys.add(key);
    }
  }

  const creators = [];
  for (const creatorKey of [...keys].slice(0, MOST_SHOWN)) {
    const [deal] = await findStandings(db, { creatorKey }, { after: ['', 0], limit: 1 });
    creators.push(creatorOf(deal));
  }
  return { video, holders, creators, moreCreators: keys.size > MOST_SHOWN };
}
