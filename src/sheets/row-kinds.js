// The rows that are no deals, and the statuses and platforms that tell them.
import { isTicked } from './cells/term-cells.js';
import { linksToVideo } from './cells/videos.js';
import { indexesOf, isNumber, withRole } from './mapping/columns.js';
import { filledCells, repeatsHeader, valued } from './formats/grid.js';
import { headingKey } from './mapping/headings.js';
import { quoted } from './questions.js';
import { studioFileOf } from './studio.js';

/** @import { VideoCell } from './cells/videos.js' */
/** @import { Cell, Row } from './formats/grid.js' */
/** @import { Column } from './mapping/columns.js' */
/** @import { Table } from './table.js' */

const YOUTUBE = /\b(?:youtube|yt)\b/;
const OTHER_PLATFORM =
  /^(?:instagram|insta|ig|tt|tik ?tok|facebook|fb|twitter|x|twitch|linked ?in|snapchat|pinterest|podcast|newsletter|blog|threads|reddit|kick)\b(?!.*\b(?:youtube|yt)\b)/;

/** @param {string} key of a cell of platforms */
export const isOtherPlatform = (key) => OTHER_PLATFORM.test(key);

/** Strict, since under "Channel" a name such as "Kick Start" is a creator's. @param {Cell} cell */
export function namesPlatform({ text }) {
  const key = headingKey(text).replace('tik tok', 'tiktok');
  const words = key.replace(/ (?:reels?|stor(?:y|ies)|posts?|videos?|shorts?|integration)\b/g, '');
  return (
    key !== 'x' && words.split(' ').every((word) => YOUTUBE.test(word) || isOtherPlatform(word))
  );
}

const TOTALS =
  '(?:grand |sub ?)?totals?|sum|summe|gesamt|gesamtsumme|zwischensumme|totale|totaal|subtotaal|totalt|razem|toplam|sous total|итого|всего|合計|合计|总计|小計|합계|average';
/** The lines of a budget that stand under the deals. */
const SUMMARY =
  /^(?:(?:campaign |remaining )?budget(?: left| remaining)?|remaining|balance|spent|vat|tax|gst|mwst|tva|(?:agency|management) (?:fee|commission)|contingency|all creators)(?: \d+)*(?: percent)?$/;
const TOTAL = new RegExp(
  `^(?:${TOTALS})(?: (?:costs?|spend|fees?|budget|amount|views|usd|eur|gbp|general|incl|excl|ex|with|vat|tax|net|gross))*$`,
);
const TOTAL_OF_SOMETHING = new RegExp(`^(?:${TOTALS}) | (?:${TOTALS})$`);

const CALLED_OFF =
  /^(?:(?:deal|booking|contract|campaign|creator|client|brand) )?(?:cancell?ed|cancel|terminated|annullato|geannuleerd|declined|dropped|rejected|withdrawn|void|storniert|abgesagt|annulee?|cancelad[oa])\b/;
/** Beside a video, "Passed" is more likely the outcome of a review. */
const NEVER_BOOKED = /^(?:(?:closed )?lost|passed|not interested|not proceeding|fell through)$/;

const NOT_YET_BOOKED = new RegExp(
  `^(?:${[
    '(?:on )?(?:short|long) ?list(?:ed)?|prospect(?:s|ive|ing)?|candidate|considering|interested',
    '(?:not (?:yet )?|to be )?contacted|to contact|reached out|outreach(?: sent)?|pitched|invited',
    'awaiting (?:reply|response|quote)|quoted|quote (?:requested|received)',
    '(?:in |under )?(?:talks|discussions?|negotiations?)|negotiating|offered|proposed',
    '(?:offer|proposal)(?: sent| made| out)?',
    'angefragt|in verhandlung|en negociation|contactee?|negociando|en negociacion|contactad[oa]',
  ].join('|')})$`,
);

const MAIN_WORDS =
  'live|published|posted|public|unlisted|online|uploaded|delivered|done|completed?|finished|active|running|ongoing|booked|signed|confirmed|contracted|agreed|approved|accepted|won|scheduled|upcoming|production|progress|filming|editing|draft|script|review|revisions?|ready|invoiced|paid|unpaid|payment|settled|gebucht|bestatigt|veroffentlicht|bezahlt|publiee?|confirmee?|signee?|publicad[oa]|confirmad[oa]';
const OTHER_WORDS =
  'in|is|now|and|to|go|for|awaiting|received|fully|closed|deal|contract|video|content|campaign';
const GOING_AHEAD = new RegExp(
  `^(?=(?:.* )?(?:${MAIN_WORDS})(?: |$))(?:(?:${MAIN_WORDS}|${OTHER_WORDS})(?: |$))+$`,
);

/** A deal that is not agreed yet can be a draft, approved or in review too. */
const VAGUE =
  /^(?:(?:draft|approved|review|ready|progress|in|is|now|for|awaiting|deal|contract)(?: |$))+$/;

/** @param {string} key of a status */
export const isVagueStatus = (key) => VAGUE.test(key);

/** Stands for a blank status in an answer. */
export const BLANK_STATUS = '(blank)';

/**
 * A status without its place in a pipeline, as in "4. Live".
 * @param {Cell | undefined} cell
 */
export function statusKey(cell) {
  if (!cell) return '';
  const { text } = cell;
  const key = headingKey(text).replace(/^\d+[a-z]? (?=\p{L})/u, '');
  return key || text.replace(/[-–—_.\s,]+/g, '').slice(0, 200);
}

/**
 * @param {string} key
 * @param {boolean} [hasVideo]
 * @returns {'cancelled' | 'proposed' | 'active' | undefined}
 */
export function statusMeaning(key, hasVideo = true) {
  if (CALLED_OFF.test(key) || (!hasVideo && NEVER_BOOKED.test(key))) return 'cancelled';
  if (NOT_YET_BOOKED.test(key)) return 'proposed';
  return GOING_AHEAD.test(key) ? 'active' : undefined;
}

/**
 * Neither a number, a percentage nor a length of time.
 * @param {Cell} cell
 */
export const isWords = (cell) =>
  /\p{L}/u.test(cell.text) && cell.date === undefined && !isNumber(cell);

/**
 * A label such as "Total March", which could also be a name such as "Total Gaming".
 * @param {string} text
 */
export function mayBeTotal(text) {
  return TOTAL_OF_SOMETHING.test(headingKey(text));
}

/**
 * Tells the rows that are left out on purpose, which are listed and are never errors.
 * @param {Table} table
 * @param {Column[]} columns
 * @returns {(row: Row, found: VideoCell & { index: number }, isAwaited?: boolean) => { code: string, reason: string } | undefined}
 *   `isAwaited` marks a row whose deal waits for its post on another platform
 */
export function skipCheck(table, columns) {
  const [status, platform, creator, id] = ['status', 'platform', 'creator', 'id'].map(
    (role) => indexesOf(columns, role)[0],
  );
  /** @type {(row: Row, index: number) => string} */
  const keyAt = (row, index) => headingKey(row.cells[index]?.text ?? '');

  const flags = withRole(columns, null).filter(({ name }) => /^cancell?ed$/.test(name));

  /** @type {Set<string> | undefined} */
  let platformsOfVideos;
  /** @param {Row} row */
  function hasNoVideos(row) {
    if (!valued(row.cells[platform]) || /video|short/.test(keyAt(row, platform))) return false;
    platformsOfVideos ??= new Set(
      table.rows.filter(({ cells }) => cells.some(linksToVideo)).map((one) => keyAt(one, platform)),
    );
    return !platformsOfVideos.has(keyAt(row, platform));
  }

  const isStudioTable = studioFileOf(table) === 'Table data';

  return (row, { videos, fault, index }, isAwaited) => {
    if (row.leftOut) return row.leftOut;
    if (flags.some((flag) => isTicked(row.cells[flag.index]?.text ?? ''))) {
      return { code: 'cancelled', reason: 'it is marked as cancelled' };
    }
    if (!row.kept && statusMeaning(statusKey(row.cells[status])) === 'cancelled') {
      return {
        code: 'cancelled',
        reason: `it is cancelled: its status is ${quoted(row.cells[status]?.text ?? '')}`,
      };
    }
    if (repeatsHeader(row, table.header))
      return { code: 'heading', reason: 'it repeats the headings' };
    if (videos.length > 0 || row.kept) return undefined;

    if (
      statusMeaning(keyAt(row, index)) === 'cancelled' ||
      statusMeaning(statusKey(row.cells[status]), false) === 'cancelled' ||
      row.cells.some(
        (cell, at) =>
          !columns[at].role &&
          /^notes?$/.test(columns[at].name) &&
          /^cancell?ed$/i.test(cell?.text ?? ''),
      )
    ) {
      return { code: 'cancelled', reason: 'it is cancelled' };
    }
    const onYouTube = YOUTUBE.test(keyAt(row, platform));
    if (fault?.code === 'other_site' && !onYouTube)
      return { code: 'not_youtube', reason: fault.reason };
    const isElsewhere =
      isOtherPlatform(keyAt(row, platform)) || (fault?.code === 'unknown_link' && hasNoVideos(row));
    if (isElsewhere && !onYouTube && !isAwaited)
      return {
        code: 'not_youtube',
        reason: `its platform is ${row.cells[platform]?.text}, not YouTube`,
      };
    if (table.exported && row.cells[id]) return undefined;

    const named = valued(row.cells[creator]);
    const labels = named
      ? [filledCells(row)[0], named, row.cells[index] ?? named]
      : filledCells(row);
    if (labels.some(({ text }) => TOTAL.test(headingKey(text)) || (!named && mayBeTotal(text)))) {
      return { code: 'total', reason: 'it is a total' };
    }
    if (
      !/\p{L}/u.test(row.cells[index]?.text ?? '') &&
      SUMMARY.test(headingKey((named ?? labels[0]).text))
    ) {
      return { code: 'total', reason: 'it is a line of the budget, not a deal' };
    }
    // YouTube Studio puts its total first and a remark last, both in the column of ids.
    if (isStudioTable && row === table.rows[0]) return { code: 'total', reason: 'it is a total' };
    const isAlone = row.cells.length === 1 && columns.length > 2 && fault?.code === 'not_a_link';
    if (isAlone && row === table.rows.at(-1)) return { code: 'no_video', reason: 'it is a remark' };
    return undefined;
  };
}
