// What a sheet may do to a deal that is only proposed, and to one that it calls so.
import { dealInWords } from '../../deals/deal-names.js';
import { numberInWords } from '../../platform/text.js';
import { accepts, digest, itemsOf, memorised, recalled } from '../answers.js';
import { accepting, rowsInWords, warning } from '../questions.js';
import { sampleIn, withSamples } from './stages.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Placed } from './placing.js' */

/** @typedef {{ row: number, deal: Terms }} Booked a booked deal whose row says that it is proposed */

const GOES_BACK = 'back_to_proposed';
const STAYS_BOOKED = 'stays_booked';
const HAS_VIDEO = 'still_proposed';

const NOT_APPLIED = 'its row says that it is only proposed, which was not applied';

/**
 * Keeps a booked deal from going back to being proposed unasked, and asks about a proposed one that
 * gets a video from a row with no status.
 * @param {Placed[]} placed are changed
 * @param {Sheet} sheet
 * @param {Set<string>} recorded the deals that have payments or settlements
 * @param {Memory} memory
 * @returns {Question[]}
 */
export function guardStages(placed, sheet, recorded, { choices, remembered, remember }) {
  const chosen = new Set(itemsOf(choices.keepDeals));
  const accepted = new Set(itemsOf(choices.accept));
  const before = new Set(recalled(remembered, 'keptStages'));
  // An export does not show that the user's own sheet has caught up.
  const after = new Set(sheet.exported ? before : []);
  const saysProposed = new Set(
    sheet.entries.flatMap(({ rows, terms }) => (terms.proposed ? rows : [])),
  );
  /** A row with no status does not say that its price is open, so an answer holds only until it is edited. */
  const blankRows = new Map(
    sheet.entries.flatMap(({ rows, terms, hasNoStatus }) =>
      hasNoStatus ? [[rows[0], ` ${digest(JSON.stringify({ ...terms, fields: undefined }))}`]] : [],
    ),
  );
  /** @type {(code: string, deal: Terms, version?: string) => boolean} */
  function isKept(code, { id }, version = '') {
    const answer = `${code} ${id}${version}`;
    const staysBooked = code === GOES_BACK && accepts(choices, STAYS_BOOKED, id);
    if (chosen.has(id) || before.has(answer) || staysBooked) after.add(answer);
    return after.has(answer);
  }
  /** An answer for all leaves out the deals that have one of their own. @type {(deal: Terms, row: number) => boolean} */
  const goesBack = (deal, row) =>
    accepted.has(`${GOES_BACK}:${deal.id}`) ||
    (accepted.has(GOES_BACK) && !isKept(GOES_BACK, deal, blankRows.get(row)));

  /** @type {Booked[]} */
  const booked = [];
  const warnings = placed.flatMap((place) => {
    const { row, old, terms, whole } = place;
    if (whole || !terms.proposed) return [];
    if (old && !saysProposed.has(row)) {
      if (terms.videos.length === 0) return [];
      if (accepts(choices, 'books_deal', old.id)) {
        delete terms.proposed;
        return [];
      }
      dropVideos(terms);
      return isKept(HAS_VIDEO, old) ? [] : stillProposed(row, old);
    }
    if (!old || old.proposed || (!recorded.has(old.id) && goesBack(old, row))) {
      dropVideos(terms);
      return [];
    }
    // What is still being negotiated is no price for it either.
    place.terms = old;
    if (isKept(GOES_BACK, old, blankRows.get(row))) return [];
    if (recorded.has(old.id)) return cannotGoBack(row, old);
    booked.push({ row, deal: old });
    return [];
  });
  remember.keptStages = memorised(after);
  if (booked.length === 0) return warnings;
  const ask = booked.length === 1 ? oneGoesBack : severalGoBack;
  return [ask(booked, sheet.underWay), ...warnings];
}

/** A proposed deal has none. @param {Terms} terms is changed */
function dropVideos(terms) {
  terms.videos = [];
  delete terms.startsAt;
  delete terms.makeGoods;
}

/** @param {number} row */
function asNewDeal(row) {
  return {
    label: 'The row is another deal with that creator',
    parameter: 'match',
    value: `${row}:`,
  };
}

/** @type {(row: number, deal: Terms) => Question} */
function cannotGoBack(row, deal) {
  return warning(GOES_BACK, {
    detail: `Row ${row} is only proposed, but ${dealInWords(deal)} has a payment or a settlement, so it is kept as it is. Is the sheet out of date?`,
    flag: NOT_APPLIED,
    rows: [row],
    deals: [deal.id],
    answers: [
      { label: 'Yes, keep it booked', parameter: 'keepDeals', value: deal.id },
      asNewDeal(row),
    ],
  });
}

/** @type {(booked: Booked[], underWay: Set<string>) => Question} */
function oneGoesBack([{ row, deal }], underWay) {
  const isUnderWay = underWay.has(deal.id);
  return warning(GOES_BACK, {
    detail: `Row ${row} is only proposed, but ${dealInWords(deal)} is stored as booked${isUnderWay ? ' and under way' : ''}, so it is kept as it is until its row has a status that says so. The sheet may be out of date, or an earlier import may have read that row as booked. Is it booked?`,
    flag: NOT_APPLIED,
    rows: [row],
    deals: [deal.id],
    answers: [
      { label: 'Yes, keep it booked', parameter: 'keepDeals', value: deal.id },
      accepting(
        `No, it is only proposed${isUnderWay ? ' and has no video' : ''}`,
        `${GOES_BACK}:${deal.id}`,
      ),
      asNewDeal(row),
    ],
  });
}

/** @type {(booked: Booked[], underWay: Set<string>) => Question} */
function severalGoBack(booked, underWay) {
  const rows = booked.map(({ row }) => row);
  const started = booked.filter(({ deal }) => underWay.has(deal.id)).map(({ row }) => row);
  const loss =
    started.length > 0
      ? ` As proposals they would have no videos, which affects ${rowsInWords(started).toLowerCase()}.`
      : '';
  return warning(GOES_BACK, {
    detail: `${rowsInWords(rows)} are only proposed, but their ${numberInWords(rows.length)} deals are stored as booked, so they are kept as they are. The sheet may be out of date, or an earlier import may have read those rows as booked.${loss} Are they booked? If only some are, give those rows a status that says so.`,
    flag: NOT_APPLIED,
    rows,
    deals: booked.map(({ deal }) => deal.id),
    answers: [
      accepting('Yes, keep them all booked', STAYS_BOOKED),
      accepting('No, they are all only proposed', GOES_BACK),
    ],
  });
}

/** @type {(row: number, deal: Terms) => Question} */
function stillProposed(row, deal) {
  return warning(HAS_VIDEO, {
    detail: `Row ${row} has a video, but ${dealInWords(deal)} is only proposed, so it does not get that, and nothing is owed for it. Has it been booked?`,
    rows: [row],
    answers: [
      accepting('Yes, book it', `books_deal:${deal.id}`),
      { label: 'No, keep it proposed', parameter: 'keepDeals', value: deal.id },
    ],
  });
}

/**
 * The links of the rows that say proposed, or whose deals stay so, are samples. They are listed as
 * unused, unless a booked deal or a row of their own has them.
 * @param {Placed[]} placed are changed, where a correction that was kept has left a deal proposed
 * @param {Sheet} sheet its report is added to
 * @param {Choices} remember is added to
 * @returns {Set<string>} the videos that are not the campaign's
 */
export function setLinksAside(placed, { entries, report }, remember) {
  const proposals = placed.filter(({ terms, whole }) => terms.proposed && !whole);
  for (const { terms } of proposals) dropVideos(terms);
  const proposedRows = new Set(proposals.map(({ row }) => row));
  /** @param {Sheet['entries'][number]} entry */
  const isProposal = ({ rows, terms }) => terms.proposed || proposedRows.has(rows[0]);
  const linked = entries.filter((entry) => entry.terms.videos.length > 0 && isProposal(entry));
  if (linked.length === 0) return new Set();

  const others = [...placed, ...entries.filter((entry) => !isProposal(entry))];
  const counted = new Set(others.flatMap(({ terms }) => terms.videos));
  /** @type {Set<string>} */
  const samples = new Set();
  for (const { rows, terms } of linked) {
    for (const video of terms.videos.filter((one) => !counted.has(one))) {
      samples.add(video);
      report.unused.push(sampleIn(rows[0], video));
    }
  }
  remember.samples = withSamples(remember, samples);
  return samples;
}
