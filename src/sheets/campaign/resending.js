// What sending a sheet again would do that its sender may not see.
import { dealInWords } from '../../deals/deal-names.js';
import { hasPrice } from '../../deals/pricing.js';
import { BASE_PRICES, PRICE_FIELDS, setTerm, termAt } from '../../deals/term-fields.js';
import { TERMS } from '../../deals/terms.js';
import { isOnMainNetwork } from '../../networks/networks.js';
import { copyWith } from '../../platform/lists.js';
import { amountInWords } from '../../platform/money.js';
import { some } from '../../platform/text.js';
import { accepts, badItem, itemsOf, memorised, recalled, rowsIn } from '../answers.js';
import { accepting, quoted, rowsInWords, warning } from '../questions.js';
import { rowsByVideo } from './placing.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Placed } from './placing.js' */

const BASES = /** @type {const} */ ([...BASE_PRICES, 'bonuses', 'commission', 'extras']);

/** @param {(typeof BASES)[number]} term */
const labelOf = (term) => (term === 'commission' ? 'Commission' : TERMS[term].label);

/**
 * The prices that a deal loses, unless it gets another kind in their place.
 * @param {Terms} old
 * @param {Terms} terms
 */
export function blankedPrices(old, terms) {
  /** @type {(one: Terms, other: Terms) => (typeof BASES[number])[]} */
  const onlyIn = (one, other) => BASES.filter((term) => term in one && !(term in other));
  const gone = onlyIn(old, terms);
  if (!hasPrice(terms)) return gone;
  // A commission is often paid beside a fee, so gaining one does not explain a loss.
  return onlyIn(terms, old).some((term) => term !== 'commission')
    ? []
    : gone.filter((term) => !Array.isArray(old[term]));
}

/**
 * A blanked deal as it was, but with the videos, the other prices and the status that its row has.
 * @type {(old: Terms, terms: Terms) => Pick<Placed, 'terms' | 'whole'>}
 */
function keeping(old, terms) {
  const { startsAt, makeGoods, proposed, ...rest } = old;
  const isBlank = terms.videos.length === 0 && !hasPrice(terms);
  if (isBlank && !terms.proposed === !proposed) return { terms: old, whole: true };
  return { terms: { ...rest, ...terms }, whole: false };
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
export function guardLosses(
  placed,
  stored,
  { entries, cleared },
  unknown,
  { choices, remembered, remember },
) {
  const chosen = new Set(itemsOf(choices.keepDeals));
  const added = new Set(recalled(remembered, 'addedDeals'));
  const keptBefore = new Set(recalled(remembered, 'keptDeals'));
  const stray = [...chosen].find((id) => !stored.some((deal) => deal.id === id));
  if (stray) throw badItem('keepDeals', stray, 'names no stored deal');
  const places = new Map(placed.map((place) => [place.old, place]));
  const bareRows = rowsByVideo(entries.filter(({ kind }) => kind === 'videos'));
  const labelRows = new Set(entries.flatMap(({ kind, rows }) => (kind === 'label' ? rows : [])));

  /** @type {Map<string, Partial<Terms>>} the prices that were blanked without an answer */
  const lostBefore = new Map(recalled(remembered, 'lostPrices'));
  /** @type {typeof lostBefore} */
  const lost = new Map();
  /** @type {string[]} */
  const kept = [];
  const warnings = stored.flatMap((current) => {
    const place = places.get(current);
    const deal = copyWith(lostBefore.get(current.id), current);
    const row = place?.row ?? deal.videos.map((video) => bareRows.get(video)).find(Boolean);
    const onlyName = place?.whole && labelRows.has(place.row);
    // A column that was given another role was meant to lose its term.
    for (const path of cleared) setTerm(deal, path, undefined);
    const gone = place && !place.whole ? blankedPrices(deal, place.terms) : [];
    const blanked = row !== undefined && hasPrice(deal) && (!place || onlyName || gone.length > 0);
    if (!blanked && place) return [];
    const code = blanked ? 'blanked_row' : 'removes_added_deal';
    if (chosen.has(deal.id) || keptBefore.has(`${code} ${deal.id}`)) {
      kept.push(`${code} ${deal.id}`);
      if (place) Object.assign(place, keeping(deal, place.terms));
      else placed.push({ row: row ?? Infinity, terms: current, old: current, whole: true });
      return [];
    }
    const answer = `${code}:${deal.id}`;
    const doubt = unknown.get(deal.id) ?? (added.has(deal.id) && 'was added after the last import');
    if (!(blanked || doubt) || accepts(choices, code, deal.id)) return [];
    if (gone.length > 0)
      lost.set(deal.id, Object.fromEntries(gone.map((term) => [term, deal[term]])));

    const name = dealInWords(deal);
    const keep = { label: 'Keep it as it is', parameter: 'keepDeals', value: deal.id };
    if (!blanked) {
      return warning(code, {
        detail: `The sheet does not have ${name}, which ${doubt}, and so removes it. Is that meant?`,
        answers: [keep, accepting('Remove it', answer)],
      });
    }
    const what = place && !onlyName && hasPrice(place.terms) ? quoted(labelOf(gone[0])) : 'price';
    const [effect, other] = onlyName
      ? ['is kept as it was', { label: 'Remove it', parameter: 'skipRows', value: String(row) }]
      : [place ? `loses its ${what}` : 'is removed', accepting('That is meant', answer)];
    return warning(code, {
      detail: `Row ${row} has no ${what} any more, so ${name} ${effect}. Is that meant?`,
      flag: `its row has no ${what} any more`,
      rows: [Number(row)],
      deals: [place?.terms.id ?? deal.id],
      answers: [keep, other],
    });
  });
  remember.lostPrices = memorised(lost);
  remember.keptDeals = memorised(kept);
  remember.addedDeals = memorised(
    placed.flatMap(({ terms, whole }) => (whole && added.has(terms.id) ? terms.id : [])),
  );
  return warnings;
}

/**
 * The videos in no deal that stay although the sheet lacks them. One that was added by hand since the
 * last import is asked about, and any can be kept.
 * @param {string[]} stored
 * @param {Set<string>} staying
 * @param {Memory} memory
 */
export function keptVideos(stored, staying, { choices, remembered, remember, ask }) {
  const added = new Set(recalled(remembered, 'addedVideos'));
  const keptBefore = new Set(recalled(remembered, 'keptVideos'));
  const code = 'removes_added_video';
  const kept = stored.filter((video) => {
    if (staying.has(video) || accepts(choices, code, video)) return false;
    if (accepts(choices, 'keeps_video', video) || keptBefore.has(video)) return true;
    if (!added.has(video)) return false;
    const detail = `The sheet does not have video ${video}, which was added after the last import, and so removes it. Is that meant?`;
    ask(
      warning(code, {
        detail,
        answers: [
          accepting('Keep it', `keeps_video:${video}`),
          accepting('Remove it', `${code}:${video}`),
        ],
      }),
    );
    return false;
  });
  remember.keptVideos = memorised(kept);
  remember.addedVideos = undefined;
  return kept;
}

/**
 * What was agreed overrides a deal's price. It does not pass to a new job unasked, nor outlast a
 * lesser change without a warning.
 * @param {Placed[]} placed are changed
 * @param {Sheet} sheet
 * @param {string | null} currency the stored one
 * @param {Memory} memory
 * @returns {Question[]}
 */
export function guardAgreements(placed, { fields }, currency, { choices, remembered, remember }) {
  const [keep, drop] = [rowsIn(choices, 'keepAgreed'), rowsIn(choices, 'dropAgreed')];
  const doubted = new Set(recalled(remembered, 'doubtedAgreements'));
  const warnings = placed.flatMap(({ row, terms, old, whole }) => {
    if (whole || !old || !terms.agreed) return [];
    const [owed, views] = /** @type {const} */ (['owed', 'views']).map((part) =>
      fields.includes(`agreed/${part}`) ? undefined : terms.agreed?.[part],
    );
    if ((owed ?? views) === undefined || keep.has(row)) return [];
    if (drop.has(row)) {
      delete terms.agreed;
      return [];
    }
    const newVideo = terms.videos.some((video) => !old.videos.includes(video));
    const repriced = PRICE_FIELDS.some(
      ({ path }) => JSON.stringify(termAt(terms, path)) !== JSON.stringify(termAt(old, path)),
    );
    const hadVideos = old.videos.length > 0;
    const replaced = hadVideos && !old.videos.some((video) => terms.videos.includes(video));
    if (
      !(repriced && owed !== undefined) &&
      !(newVideo && (hadVideos || repriced)) &&
      !doubted.has(old.id)
    )
      return [];

    const agreed =
      owed === undefined ? some(Number(views), 'view') : amountInWords({ owed, currency });
    const change =
      [newVideo && 'a new video', repriced && 'a new price'].filter(Boolean).join(' and ') ||
      'new terms';
    const doubt = `Row ${row} gives ${dealInWords(old)} ${change}, but it was agreed at ${agreed}, which would still decide what is owed. Does that agreement hold?`;
    const answers = [
      { label: 'No, drop it', parameter: 'dropAgreed', value: String(row) },
      { label: 'Yes, it holds', parameter: 'keepAgreed', value: String(row) },
    ];
    const flag = 'its terms have changed, and what was agreed before still decides what is owed';
    return warning('kept_agreement', {
      detail: doubt,
      flag,
      rows: [row],
      deals: [terms.id],
      answers,
      required: (newVideo && (repriced || replaced)) || undefined,
    });
  });
  remember.doubtedAgreements = memorised(warnings.flatMap(({ deals = [] }) => deals));
  return warnings;
}

/**
 * @param {Sheet} sheet
 * @param {Contents} before
 * @param {string[]} videos as they will be
 * @returns {Question[]}
 */
export function readingsWarnings({ readings, choices }, before, videos) {
  if (!readings || accepts(choices, 'readings_sheet')) return [];
  const staying = new Set(videos);
  if (readings === 'single' && before.videos.every((video) => staying.has(video))) return [];
  return [
    warning('readings_sheet', {
      detail:
        'This looks like a sheet of past readings, with views by date, such as "Chart data.csv" from YouTube Studio. Those are imported on their own, and here only its videos are read. Is it the list of the campaign’s videos?',
      answers: [accepting('It is the list of videos', 'readings_sheet')],
    }),
  ];
}

/**
 * Rows that an earlier import left out may have been paid some other way, so they do not join a
 * campaign unasked.
 * @param {Sheet} sheet
 * @param {string[]} stored the campaign's videos
 * @param {Memory & { isFirst: boolean }} memory `isFirst` if the campaign has had no sheet
 * @returns {Question[]}
 */
export function guardOtherNetworks({ entries, exported }, stored, memory) {
  const { choices, remembered, remember, isFirst } = memory;
  if (exported) return [];
  remember.readsNetworks = 'true';
  if (isFirst || remembered.readsNetworks || accepts(choices, 'other_networks')) return [];
  const known = new Set(stored);
  const rows = entries.flatMap(({ rows: own, terms, implied }) =>
    implied?.includes('deliverables') ||
    terms.videos.some((video) => !isOnMainNetwork(video) && !known.has(video))
      ? own
      : [],
  );
  if (rows.length === 0) return [];
  return [
    warning('other_networks', {
      detail: `${rowsInWords(rows)} would add posts of other networks, with their prices, which the last import left out. Are they to be read? If not, take them out of the sheet.`,
      flag: 'it gains posts of other networks, which the last import left out',
      rows,
      answers: [accepting('Read them', 'other_networks')],
    }),
  ];
}
