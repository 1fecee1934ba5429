import { ANY_NETWORK, isVideoId, parseVideo } from '../../networks/links.js';
import { valued } from '../formats/grid.js';
import { quoted } from '../questions.js';
import { linksIn } from './links.js';

/** @import { Cell, Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */

/**
 * @typedef {object} VideoCell
 * @property {string[]} videos
 * @property {boolean} linked whether a link named one, which unlike a bare id is never an accident
 * @property {{ code: string, reason: string }} [fault]
 * @property {string[]} [unused] why each of its other links is no post
 */

const NOT_YET =
  /^(?:not? (?:yet|live|posted|published|started|link|video)(?: yet)?|coming(?: soon)?|soon|upcoming|to (?:come|follow|be \w+)|booked|scheduled|rescheduled|planned|waiting|awaiting(?: \w+)?|draft|in (?:progress|review|production)|unconfirmed|unpublished|negotiating|outstanding)$/i;

/** A link to any other site may be a short one that leads to YouTube, or a draft. */
const OTHER_PLATFORM =
  /^(?:https?:\/\/)?(?:[\w-]+\.)*(?:(?:facebook|fb|twitter|x|linkedin|snapchat|pinterest|threads|reddit|kick|vimeo|spotify|podcasts\.apple|soundcloud|substack|medium|patreon|rumble|dailymotion|bilibili|douyin|xiaohongshu|weibo|vk)\.com|twitch\.tv|fb\.watch|threads\.net|t\.me|bsky\.app|rutube\.ru)(?:[/?]|$)/i;
/** Even beside a video's link, these are likely to stand for another video. */
const HIDES_A_VIDEO =
  /^(?:https?:\/\/)?(?:www\.)?(?:(?:bit\.ly|t\.co|tinyurl\.com|goo\.gl|ow\.ly|buff\.ly|rb\.gy|lnkd\.in|share\.google)\/|yo?u?tu?\.?be?\b)/i;

/** So are these faults of a link to another network. A profile or a Story stands for none. */
export const HIDES_A_POST = ['short_link', 'bad_id'];

const MAY_LINK = /youtu|[a-z]\.[a-z]+\/|^[a-z]+:\S/i;

/**
 * Whether a cell says that the video is still to come.
 * @param {Cell | undefined} cell
 */
export function awaitsVideo(cell) {
  const words = cell?.text.replace(/[-_]/g, ' ') ?? '';
  return NOT_YET.test(words) || /^(?:t\.?b\.?[acd]\.?|pending)$/i.test(words);
}

/**
 * Eleven letters can be a word as well as an id.
 * @param {string} text
 */
export function isWordLike(text) {
  return /^(?:[A-Z]?[a-z]+(?:[-_][A-Za-z][a-z]*)*|[A-Z]+|\d+)$/.test(text.replaceAll('\u00ad', ''));
}

/** @type {VideoCell} */
const NOTHING = { videos: [], linked: false };

/**
 * The videos in a cell: one or several, in its text or behind it.
 * @param {Cell | undefined} cell
 * @returns {VideoCell}
 */
export function videosIn(cell) {
  if (!cell) return NOTHING;
  const blank = !valued(cell) || awaitsVideo(cell);
  const shown = blank ? NOTHING : videosInText(cell.text);
  if (!cell.link) return shown;

  const behind = videosInText(cell.link);
  const [target] = behind.videos;
  if (shown.videos.length === 0)
    return target || shown.fault?.code === 'not_a_link' ? behind : shown;
  if (!target) return shown.linked || !isWordLike(cell.text) ? shown : behind;
  if (shown.videos.includes(target)) return { ...shown, linked: true };
  if (!shown.linked && isWordLike(cell.text)) return behind;
  const reason = `the cell shows video ${shown.videos[0]} but links to ${target}; make them the same`;
  return { ...shown, fault: { code: 'two_videos', reason } };
}

/**
 * @param {string} text
 * @returns {VideoCell}
 */
function videosInText(text) {
  if (isVideoId(text)) return { videos: [text], linked: false };
  const links = linksIn(text);
  const words = links.length > 0 ? [] : text.split(/[\s,;|"]+/).filter(Boolean);
  const onlyIds = words.every((word) => /^(?:\W?[\w-]{10,12}\W?|[a-z]+:[\w-]+)$/.test(word));

  /** @type {VideoCell} */
  const found = { videos: [], linked: false };
  /** @type {VideoCell['fault']} */
  let elsewhere;
  for (const word of links.length > 0 ? links : onlyIds ? words : [text]) {
    const parsed = parseVideo(word);
    if ('id' in parsed) {
      found.videos.push(parsed.id);
      found.linked ||= /[/:]/.test(word);
      continue;
    }
    (found.unused ??= []).push(`${quoted(word)}: ${parsed.reason}`);
    if (parsed.network && !HIDES_A_POST.includes(parsed.code)) {
      elsewhere ??= { code: 'other_site', reason: `${quoted(word)}: ${parsed.reason}` };
    } else if (parsed.code !== 'other_site') {
      found.fault ??= { code: parsed.code, reason: `${quoted(word)}: ${parsed.reason}` };
    } else if (OTHER_PLATFORM.test(word)) elsewhere ??= parsed;
    else {
      const reason = `${quoted(word)} is not an address of ${ANY_NETWORK}, and links are never followed; use the video's own link`;
      elsewhere = { code: 'unknown_link', reason };
      if (HIDES_A_VIDEO.test(word)) found.fault ??= elsewhere;
    }
  }
  if (found.videos.length === 0) found.fault ??= elsewhere;
  return found;
}

/**
 * The words that look just like real ids, whose last character holds only four bits.
 * @param {string} text
 */
export function idsAmong(text) {
  return text
    .split(/[\s,;|]+/)
    .filter(
      (word) =>
        /^[\w-]{10}[AEIMQUYcgkosw048]$/.test(word) &&
        /^(?=.*[a-z])(?=.+[A-Z])(?=.*[\d_-]|.*[A-Z]{2})/.test(word),
    );
}

/**
 * A word beside a link is never read as an id. This finds one that may be meant so.
 * @param {VideoCell & { cell?: Cell }} found
 */
export function idBesideLink({ linked, cell, videos }) {
  return linked ? idsAmong(cell?.text ?? '').find((word) => !videos.includes(word)) : undefined;
}

/**
 * Whether a cell holds a link to a video. This is quick for the many cells that cannot.
 * @param {Cell | undefined} cell
 */
export function linksToVideo(cell) {
  return (
    cell !== undefined && MAY_LINK.test(cell.text + (cell.link ?? '')) && videosIn(cell).linked
  );
}

/**
 * Why each link in a cell that is not read is not added.
 * @param {Cell | undefined} cell
 */
export const linksLeftIn = (cell) =>
  linksIn(cell?.text ?? '').flatMap(
    (link) => videosInText(link).unused ?? `${quoted(link)}: its column is not read`,
  );

/**
 * Whether a cell holds only ids.
 * @param {Cell | undefined} cell
 */
export function holdsIds(cell) {
  return (
    cell !== undefined &&
    /^['=]?[\w-]{11}(?:$|[\s,;|])/.test(cell.text) &&
    videosIn(cell).videos.length > 0
  );
}

/** @param {Column} column */
export const holdsPosts = ({ cells, suggests, heading }) =>
  cells.some(
    (cell) =>
      linksToVideo(cell) ||
      (holdsIds(cell) && (suggests === 'video' || !heading || !isWordLike(cell.text))),
  );

/**
 * Reads the video column, or the several that a row's videos are spread over.
 * @param {Row[]} rows
 * @param {number[]} indexes
 * @returns {(row: Row) => VideoCell & { cell?: Cell, index: number }}
 */
export function videoReader(rows, indexes) {
  const cells = rows.slice(0, 200).flatMap((row) => indexes.map((index) => row.cells[index]));
  const mostlyLinks = cells.filter(linksToVideo).length >= cells.filter(holdsIds).length;

  return (row) => {
    const read = indexes.map((index) => {
      const cell = row.cells[index];
      const found = videosIn(cell);
      if (!cell || found.linked || !mostlyLinks || !found.videos.some(isWordLike)) {
        return { cell, index, ...found };
      }
      const reason = `${quoted(cell.text)} looks like a word; if it is a video, use its link`;
      return { ...NOTHING, fault: { code: 'not_a_link', reason }, cell, index };
    });
    if (read.length === 1) return read[0];
    const videos = read.flatMap((found) => found.videos);
    const telling =
      read.find(({ fault }) => fault && fault.code !== 'other_site') ??
      read.find((found) => found.videos.length > 0) ??
      read.find((found) => found.cell);
    return { ...(telling ?? read[0]), videos };
  };
}
