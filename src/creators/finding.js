// Finds or makes the creator of each deal.
import { nameKey } from '../platform/text.js';
import { fillInCreators, findCreatorsNamed, loadCreators } from './creator-queries.js';
import { creatorIdFor } from './creator.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Creator } from './creator.js' */

/**
 * What a deal knows of its creator.
 * @typedef {object} Mention
 * @property {string} goesBy the name that finds them or, with none, their account
 * @property {string | null} name null if only a handle or an id is known
 * @property {string | null} channel
 * @property {string | null} channelId
 * @property {string | null} instagram
 * @property {Mention | null} [before] what the same deal said until now
 */

/**
 * A record for each name that has none, by its key.
 * @param {Queries} db
 * @param {Map<string, string>} names by their keys
 * @returns {Promise<Map<string, Creator>>}
 */
async function blankCreators(db, names) {
  const made = new Map();
  // An id is taken only by one who once had the name, and has given it up.
  for (let attempt = 0, left = [...names]; left.length > 0; attempt++) {
    const ids = left.map(([, name]) => creatorIdFor(name, attempt));
    const taken = await loadCreators(db, ids);
    left.forEach(([key, name], place) => {
      if (taken.has(ids[place])) return;
      made.set(key, {
        id: ids[place],
        name,
        names: [name],
        isProvisional: 1,
        channel: null,
        channelId: null,
        instagram: null,
        details: null,
      });
    });
    left = left.filter((_, place) => taken.has(ids[place]));
  }
  return made;
}

/**
 * What a deal had not said before. An account that someone has cleared would otherwise come back
 * whenever anything else in the mention changed, such as a title.
 * @param {Creator} creator
 * @param {Mention} mention
 * @returns {Mention}
 */
function newsIn(creator, mention) {
  const { before } = mention;
  if (!creator.details || before?.goesBy !== mention.goesBy) return mention;
  const news = { ...mention };
  for (const field of /** @type {const} */ (['name', 'channel', 'channelId', 'instagram']))
    if (before[field] === mention[field]) news[field] = null;
  // The id of a cleared channel would be shown in its place.
  if (mention.channel && !news.channel && !creator.channel) news.channelId = null;
  return news;
}

/**
 * Fills a creator's blanks from a mention, and says whether it had any.
 * @param {Creator} creator is changed
 * @param {Mention} mention
 */
function learn(creator, mention) {
  const { name, channel, channelId, instagram } = newsIn(creator, mention);
  const learnsName = creator.isProvisional === 1 && name !== null;
  const learnsAccount =
    (!creator.channel && channel) ||
    (!creator.channelId && channelId) ||
    (!creator.instagram && instagram);
  if (learnsName) Object.assign(creator, { name, isProvisional: 0 });
  creator.channel ??= channel;
  creator.channelId ??= channelId;
  creator.instagram ??= instagram;
  return learnsName || Boolean(learnsAccount);
}

/**
 * It reads nothing that it writes.
 * @param {Queries} tx
 * @param {Mention[]} mentions
 * @returns {Promise<Creator[]>} one for each
 */
export async function findOrMakeCreators(tx, mentions) {
  const names = mentions.map(({ goesBy }) => goesBy);
  const keys = names.map(nameKey);
  const known = await findCreatorsNamed(tx, names);
  const unknown = new Map();
  for (const [place, key] of keys.entries())
    if (!known.has(key) && !unknown.has(key)) unknown.set(key, names[place]);
  const made = await blankCreators(tx, unknown);
  const changed = new Set(made.values());
  const creators = mentions.map((mention, place) => {
    const creator = /** @type {Creator} */ (known.get(keys[place]) ?? made.get(keys[place]));
    if (learn(creator, mention)) changed.add(creator);
    return creator;
  });
  await fillInCreators(tx, [...changed]);
  return creators;
}
