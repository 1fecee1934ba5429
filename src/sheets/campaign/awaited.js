// What a row with no post says that its deal awaits, and on whose account.
import { OTHER } from '../../deals/deliverables.js';
import { parseVideo } from '../../networks/links.js';
import { MAIN_NETWORK, NETWORKS, isOnMainNetwork, networkOf } from '../../networks/networks.js';
import { toUrl } from '../../networks/urls.js';
import { groupBy } from '../../platform/lists.js';
import { linksToVideo } from '../cells/videos.js';
import { valued } from '../formats/grid.js';
import { indexesOf } from '../mapping/columns.js';
import { headingKey } from '../mapping/headings.js';
import { isOtherPlatform } from '../row-kinds.js';

/** @import { Deliverable, DraftTerms } from '../../deals/terms.js' */
/** @import { Network } from '../../networks/network.js' */
/** @import { VideoCell } from '../cells/videos.js' */
/** @import { Cell, Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Line } from './rows.js' */

/** @typedef {{ accounts: Record<string, string>, awaits: Deliverable[], explainsLink: boolean }} Awaited */

const STORY = { format: OTHER, label: 'Story' };

/** The format that the most of a network's posts meet. @param {Network} network */
const usualFormatOf = ({ standsFor = {}, formats }) =>
  Object.values(standsFor)[0] ?? Object.keys(formats)[0];

/**
 * What a link to a channel, a profile or a Story says, or one to a post that is cut short.
 * @param {Cell} cell
 * @returns {{ terms: Record<string, string>, awaits: Deliverable[] } | undefined}
 */
export function profileIn({ text, link = text }) {
  const url = link.includes('/') && !/\s/.test(link) ? toUrl(link) : null;
  const network = url && NETWORKS.find(({ hosts }) => hosts.test(url.hostname));
  const post = network && parseVideo(link);
  if (!network || !post || 'id' in post) return undefined;
  const account = network.accounts?.parse(link);
  const terms =
    account && 'channel' in account
      ? { [String(network.accounts?.term)]: account.channel }
      : undefined;
  if (network === MAIN_NETWORK) return terms && { terms, awaits: [] };
  if (post.code === 'story') return { terms: {}, awaits: [STORY] };
  return ['no_video', 'bad_id'].includes(post.code)
    ? { terms: terms ?? {}, awaits: [{ format: usualFormatOf(network) }] }
    : undefined;
}

/**
 * Whether a sheet names channels or accounts, which can be watched.
 * @param {Column[]} columns
 */
export function hasAccounts(columns) {
  return columns.some(
    ({ role, cells }) =>
      role === 'channel' ||
      role === 'instagram' ||
      ((role === 'video' || role === 'creator') && cells.some(profileIn)),
  );
}

/**
 * The posts that a cell such as "IG Reel" or "Instagram + TikTok" names.
 * @param {string} key
 * @returns {Deliverable[]}
 */
function postsNamedBy(key) {
  const words = key
    .replace(/\b(?:insta|ig)\b/, 'instagram')
    .replace(/\b(?:tt|tik tok)\b/, 'tiktok');
  return NETWORKS.filter(({ name }) => words.includes(name)).flatMap((network) => {
    const formats = Object.keys(network.formats).filter((format) => words.includes(format));
    const stories = /\bstor(?:y|ies)\b/.test(words) ? [STORY] : [];
    const named = [...formats.map((format) => ({ format })), ...stories];
    return named.length > 0 ? named : { format: usualFormatOf(network) };
  });
}

/**
 * @param {Row[]} rows
 * @param {Column[]} columns
 * @returns {(row: Row, found: VideoCell) => Awaited | undefined} `explainsLink` if a link that is no post is no fault
 */
export function awaitedReader(rows, columns) {
  const links = indexesOf(columns, 'video');
  const [[platform], [creator], [id], [channel]] = ['platform', 'creator', 'id', 'channel'].map(
    (role) => indexesOf(columns, role),
  );
  /** @type {Map<unknown, Row[]> | undefined} */
  let byId;
  /** @param {Row} row */
  const sharesId = ({ cells }) =>
    valued(cells[id]) &&
    Number((byId ??= groupBy(rows, (row) => row.cells[id]?.text)).get(cells[id]?.text)?.length) > 1;

  return (row, { videos, fault }) => {
    const { cells } = row;
    const others =
      fault || links.length > 1
        ? links.flatMap((index) => (linksToVideo(cells[index]) ? [] : (valued(cells[index]) ?? [])))
        : [];
    const profiles = others.flatMap((cell) => profileIn(cell) ?? []);
    const named = cells[creator] && profileIn(cells[creator]);
    if (videos.length > 0 && profiles.length === 0 && !named) return undefined;

    const accounts = Object.assign({}, named?.terms, ...profiles.map(({ terms }) => terms));
    const explainsLink = profiles.length > 0 && profiles.length === others.length;
    if (videos.length > 0)
      return { accounts, awaits: [], explainsLink: explainsLink && fault?.code !== 'bad_id' };
    const key = headingKey(valued(cells[platform])?.text ?? '');
    if (isOtherPlatform(key) && !profiles.some(({ awaits }) => awaits.includes(STORY))) {
      const posts = postsNamedBy(key);
      if (posts.length > 0) return { accounts, awaits: posts, explainsLink };
      // Left out, its fee would drop out of its deal.
      const awaits = sharesId(row)
        ? [{ format: OTHER, label: cells[platform]?.text.slice(0, 100) }]
        : [];
      return { accounts, awaits, explainsLink: awaits.length > 0 };
    }
    const isOnYouTube =
      /youtube|\byt\b/.test(key) ||
      (fault?.code !== 'bad_id' && (accounts.channel || valued(cells[channel])));
    return {
      accounts,
      awaits: isOnYouTube ? [] : (profiles.at(-1)?.awaits ?? []),
      explainsLink,
    };
  };
}

/**
 * The terms that keep a deal open until each of its rows has its post.
 * @param {Line[]} group
 * @param {string[]} videos
 * @returns {Pick<DraftTerms, 'deliverables' | 'expectedVideos'>}
 */
export function awaitedTerms(group, videos) {
  const waiting = group.filter(
    (line) => line.videos.length === 0 && (line.awaits?.length || line.isToCome),
  );
  if (waiting.length === 0) return {};
  const count = videos.length + waiting.length;
  if (videos.every(isOnMainNetwork) && waiting.every(({ awaits }) => !awaits?.length))
    return count > 1 ? { expectedVideos: count } : {};
  return {
    deliverables: [
      ...videos.map((video) => ({ format: usualFormatOf(networkOf(video)), video })),
      ...waiting.flatMap(({ awaits }) =>
        awaits?.length ? awaits : { format: usualFormatOf(MAIN_NETWORK) },
      ),
    ],
  };
}
