import { indexesOf } from './columns.js';
import { filledCells, valued } from './grid.js';
import { headingKey } from './headings.js';
import { quoted } from './question.js';
import { repeatsHeader } from './table.js';

/** @import { Row } from './grid.js' */
/** @import { ColumnReport } from './question.js' */
/** @import { Table } from './table.js' */
/** @import { VideoCell } from './video-cells.js' */

const CANCELLED =
  /^(?:(?:deal|booking) )?(?:cancell?ed|cancel|declined|dropped|rejected|withdrawn|void|storniert|abgesagt|annulee?|cancelad[oa])\b/;
const OTHER_PLATFORM =
  /^(?:instagram|ig|tik ?tok|facebook|fb|twitter|x|twitch|linked ?in|snapchat|pinterest|podcast|newsletter|blog|threads|reddit|kick)\b(?!.*\b(?:youtube|yt)\b)/;

const TOTALS = '(?:grand |sub ?)?totals?|sum|summe|gesamt|gesamtsumme|zwischensumme|totale|average';
const TOTAL = new RegExp(
  `^(?:${TOTALS})(?: (?:costs?|spend|fees?|budget|amount|views|usd|eur|gbp|general))*$`,
);
const TOTAL_OF_SOMETHING = new RegExp(`^(?:${TOTALS}) | (?:${TOTALS})$`);

/** A label such as "Total March", which could also be a name such as "Total Gaming". @param {string} text */
export const mayBeTotal = (text) => TOTAL_OF_SOMETHING.test(headingKey(text));

/**
 * Tells the rows that are left out on purpose, which are listed and are never errors.
 * @param {Table} table
 * @param {ColumnReport[]} columns
 * @returns {(row: Row, found: VideoCell & { index: number }) => { code: string, reason: string } | undefined}
 */
export function skipCheck(table, columns) {
  const [status, platform, creator, id] = ['status', 'platform', 'creator', 'id'].map(
    (role) => indexesOf(columns, role)[0],
  );
  /** @type {(row: Row, index: number) => string} */
  const keyAt = (row, index) => headingKey(row.cells[index]?.text ?? '');

  return (row, { videos, fault, index }) => {
    if (status !== undefined && CANCELLED.test(keyAt(row, status))) {
      return {
        code: 'cancelled',
        reason: `it is cancelled: its status is ${quoted(row.cells[status]?.text ?? '')}`,
      };
    }
    if (repeatsHeader(row, table)) return { code: 'heading', reason: 'it repeats the headings' };
    if (videos.length > 0) return undefined;

    if (CANCELLED.test(keyAt(row, index))) return { code: 'cancelled', reason: 'it is cancelled' };
    if (fault?.code === 'other_site') return { code: 'not_youtube', reason: fault.reason };
    if (OTHER_PLATFORM.test(keyAt(row, platform))) {
      return {
        code: 'not_youtube',
        reason: `its platform is ${row.cells[platform]?.text}, not YouTube`,
      };
    }
    if (table.exported && row.cells[id]) return undefined;

    const named = valued(row.cells[creator]);
    const labels = named
      ? [filledCells(row)[0], named, row.cells[index] ?? named]
      : filledCells(row);
    if (labels.some(({ text }) => TOTAL.test(headingKey(text)) || (!named && mayBeTotal(text)))) {
      return { code: 'total', reason: 'it is a total' };
    }
    return undefined;
  };
}
