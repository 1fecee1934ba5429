import { headingKey } from './mapping/headings.js';

/** @import { Cell } from './formats/grid.js' */

const CALLED_OFF =
  /^(?:(?:deal|booking|contract|campaign|creator|client|brand) )?(?:cancell?ed|cancel|terminated|annullato|geannuleerd|declined|dropped|rejected|withdrawn|void|storniert|abgesagt|annulee?|cancelad[oa])\b/;
/** Beside a video, "Passed" is more likely the outcome of a review. */
const NEVER_BOOKED = /^(?:(?:closed )?lost|passed|not interested|not proceeding|fell through)$/;

const MAIN_WORDS =
  'live|published|posted|public|unlisted|online|uploaded|delivered|done|completed?|finished|active|running|ongoing|booked|signed|confirmed|contracted|agreed|approved|accepted|won|scheduled|upcoming|production|progress|filming|editing|draft|script|review|revisions?|ready|invoiced|paid|unpaid|payment|settled|gebucht|bestatigt|veroffentlicht|bezahlt|publiee?|confirmee?|signee?|publicad[oa]|confirmad[oa]';
const OTHER_WORDS =
  'in|is|now|and|to|go|for|awaiting|received|fully|closed|deal|contract|video|content|campaign';
const GOING_AHEAD = new RegExp(
  `^(?=(?:.* )?(?:${MAIN_WORDS})(?: |$))(?:(?:${MAIN_WORDS}|${OTHER_WORDS})(?: |$))+$`,
);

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
 * @returns {'cancelled' | 'active' | undefined}
 */
export function statusMeaning(key, hasVideo = true) {
  if (CALLED_OFF.test(key) || (!hasVideo && NEVER_BOOKED.test(key))) return 'cancelled';
  return GOING_AHEAD.test(key) ? 'active' : undefined;
}
