// What sending a sheet again would do that its sender may not see.
import { dealInWords } from '../../deals/deal-names.js';
import { PRICE_FIELDS, termAt } from '../../deals/term-fields.js';
import { isOnMainNetwork } from '../../networks/networks.js';
import { amountInWords } from '../../platform/in-words.js';
import { some } from '../../platform/text.js';
import { accepts, memorised, recalled, rowsIn } from '../answers.js';
import { accepting, rowsInWords, warning } from '../questions.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Placed } from './placing.js' */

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
      answers: [accepting('It is the list of posts', 'readings_sheet')],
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
