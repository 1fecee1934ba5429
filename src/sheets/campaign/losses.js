// The deals and the prices that a sheet would lose, perhaps by a slip.
import { dealInWords } from '../../deals/deal-names.js';
import { hasPrice } from '../../deals/pricing.js';
import { BASE_PRICES, setTerm } from '../../deals/term-fields.js';
import { TERMS } from '../../deals/terms.js';
import { changedFields, copyWith, outside } from '../../platform/lists.js';
import { accepts, badItem, itemsOf, memorised, recalled } from '../answers.js';
import { accepting, quoted, rowsInWords, warning } from '../questions.js';
import { keptAnswers, rowFinder } from './known-deals.js';
import { rowsByVideo } from './placing.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Placed } from './placing.js' */

const PRICES = /** @type {const} */ ([...BASE_PRICES, 'bonuses', 'commission', 'extras']);
const OF_VIDEOS = ['videos', 'startsAt', 'makeGoods'];

/** @param {(typeof PRICES)[number]} term */
const labelOf = (term) => (term === 'commission' ? 'Commission' : TERMS[term].label);

/**
 * The prices that a deal loses, unless it gets another kind in their place. A bonus, a commission or
 * an extra is paid beside a fee, so gaining one does not explain a loss.
 * @param {Terms} old
 * @param {Terms} terms
 */
export function blankedPrices(old, terms) {
  const gone = PRICES.filter((term) => term in old && !(term in terms));
  if (!hasPrice(terms)) return gone;
  const isReplaced = BASE_PRICES.some((term) => term in terms && !(term in old));
  return isReplaced ? [] : gone.filter((term) => !Array.isArray(old[term]));
}

/**
 * The stored terms that a row leaves blank. Its videos are among them only if it has no price either.
 * @type {(old: Terms, terms: Terms) => string[]}
 */
function blankTerms(old, terms) {
  const isBare = terms.videos.length === 0 && !hasPrice(terms);
  return Object.keys(old).filter((name) =>
    OF_VIDEOS.includes(name) ? isBare : name !== 'proposed' && !(name in terms),
  );
}

/** @type {(place: Placed, old: Terms, names: string[]) => void} */
function putBack(place, old, names) {
  const back = Object.fromEntries(names.map((name) => [name, Object(old)[name]]));
  place.terms = { ...place.terms, ...back };
  const isAsStored = Object.keys(changedFields(old, place.terms)).length === 0;
  place.whole ||= isAsStored && names.includes('videos');
}

/**
 * Warns of deals that lose their price to a blank row, and of those that would go although the sheet
 * has not known them as they are. Those that the user keeps are put back.
 * @param {Placed[]} placed is changed
 * @param {Terms[]} stored
 * @param {Sheet} sheet
 * @param {Map<string, string>} unknown by deal, why its removal is in doubt even if it was not just added
 * @param {Memory} memory
 * @returns {Question[]}
 */
export function guardLosses(placed, stored, sheet, unknown, { choices, remembered, remember }) {
  const { entries, cleared, exported } = sheet;
  const chosen = new Set(itemsOf(choices.keepDeals));
  const added = new Set(recalled(remembered, 'addedDeals'));
  const stray = [...chosen].find((id) => !stored.some((deal) => deal.id === id));
  if (stray) throw badItem('keepDeals', stray, 'names no stored deal');
  const places = new Map(placed.map((place) => [place.old, place]));
  const bareRows = rowsByVideo(entries.filter(({ kind }) => kind === 'videos'));
  const labelRows = new Set(entries.flatMap(({ kind, rows }) => (kind === 'label' ? rows : [])));
  const cancelledRowsOf = rowFinder(sheet.calledOff).all;

  const keptBefore = exported
    ? new Set(recalled(remembered, 'keptDeals'))
    : keptAnswers(remembered);
  /** @type {Map<string, string[]>} by deal, the terms that were blank when it was kept */
  const heldBefore = new Map(recalled(remembered, 'keptTerms'));
  /** @type {Map<string, number>} by deal, how many cancelled rows could have been its own when it was kept */
  const besideBefore = new Map(recalled(remembered, 'keptBeside'));
  /** @type {Map<string, Partial<Terms>>} the prices that were blanked without an answer */
  const lostBefore = new Map(recalled(remembered, 'lostPrices'));
  /** @type {Set<string>} */
  const kept = new Set();
  const held = new Map(exported ? heldBefore : []);
  const beside = new Map(exported ? besideBefore : []);
  /** @type {typeof lostBefore} */
  const lost = new Map();

  /** @param {Terms} deal */
  const keepIt = ({ id }) => ({ label: 'Keep it as it is', parameter: 'keepDeals', value: id });

  /** @type {(deal: Terms) => Question | []} */
  function guardRowless(deal) {
    const [code, { id }] = ['removes_added_deal', deal];
    const answers = [keepIt(deal), accepting('Remove it', `${code}:${id}`)];
    if (!chosen.has(id) && !keptBefore.has(`${code} ${id}`)) {
      const doubt = unknown.get(id) ?? (added.has(id) && 'was added after the last import');
      if (!doubt || accepts(choices, code, id)) return [];
      const detail = `The sheet does not have ${dealInWords(deal)}, which ${doubt}, and so removes it. Is that meant?`;
      return warning(code, { detail, answers });
    }
    const rows = cancelledRowsOf(deal);
    const answered = chosen.has(id) ? rows.length : (besideBefore.get(id) ?? rows.length);
    const isCalledOff = rows.length > answered;
    if (isCalledOff && accepts(choices, code, id)) return [];
    kept.add(`${code} ${id}`);
    beside.set(id, Math.min(answered, rows.length));
    placed.push({ row: Infinity, terms: deal, old: deal, whole: true });
    if (!isCalledOff) return [];
    const detail = `${rowsInWords(rows)} may now call off ${dealInWords(deal)}, which was kept with no row, and stays for now. Is it cancelled?`;
    return warning(code, { detail, answers });
  }

  /**
   * An earlier answer keeps only the terms that were blank then.
   * @type {(current: Terms, deal: Terms, place: Placed | undefined, row: number) => boolean} whether all is kept
   */
  function keepBlanked(current, deal, place, row) {
    const { id } = deal;
    if (!chosen.has(id) && !keptBefore.has(`blanked_row ${id}`)) return false;
    kept.add(`blanked_row ${id}`);
    if (!place) {
      placed.push({ row, terms: current, old: current, whole: true });
      return true;
    }
    const earlier = chosen.has(id) ? undefined : heldBefore.get(id);
    const blank = blankTerms(deal, place.terms);
    const names = blank.filter((name) => earlier?.includes(name) ?? true);
    if (!place.whole) held.set(id, names);
    if (deal.videos.length > 0 && blank.includes('videos') && !names.includes('videos'))
      return false;
    putBack(place, deal, names);
    return blankedPrices(deal, place.terms).length === 0;
  }

  const warnings = stored.flatMap((current) => {
    const place = places.get(current);
    const deal = copyWith(lostBefore.get(current.id), current);
    const row = place?.row ?? deal.videos.map((video) => bareRows.get(video)).find(Boolean);
    const onlyName = place?.whole && labelRows.has(place.row);
    // A column that was given another role was meant to lose its term.
    for (const path of cleared) setTerm(deal, path, undefined);
    const goneNow = () => (place && !place.whole ? blankedPrices(deal, place.terms) : []);
    if (row === undefined || !hasPrice(deal)) return place ? [] : guardRowless(current);
    if (place && !onlyName && goneNow().length === 0) return [];

    const code = 'blanked_row';
    if (keepBlanked(current, deal, place, row) || accepts(choices, code, deal.id)) return [];
    const gone = goneNow();
    if (gone.length > 0)
      lost.set(deal.id, Object.fromEntries(gone.map((term) => [term, deal[term]])));
    const what = place && !onlyName && hasPrice(place.terms) ? quoted(labelOf(gone[0])) : 'price';
    const [effect, other] = onlyName
      ? ['is kept as it was', { label: 'Remove it', parameter: 'skipRows', value: String(row) }]
      : [
          place ? `loses its ${what}` : 'is removed',
          accepting('That is meant', `${code}:${deal.id}`),
        ];
    return warning(code, {
      detail: `Row ${row} has no ${what} any more, so ${dealInWords(deal)} ${effect}. Is that meant?`,
      flag: `its row has no ${what} any more`,
      rows: [row],
      deals: [place?.terms.id ?? deal.id],
      answers: [keepIt(deal), other],
    });
  });
  remember.lostPrices = memorised(lost);
  remember.keptDeals = memorised(kept);
  remember.keptAside = memorised(exported ? outside([...keptAnswers(remembered)], [...kept]) : []);
  remember.keptTerms = memorised(held);
  remember.keptBeside = memorised(beside);
  const dealRows = new Set(
    entries.flatMap(({ kind, rows }) => (kind === 'deal' && !exported ? rows : [])),
  );
  remember.addedDeals = memorised(
    placed.flatMap(({ row, terms }) => (added.has(terms.id) && !dealRows.has(row) ? terms.id : [])),
  );
  return warnings;
}
