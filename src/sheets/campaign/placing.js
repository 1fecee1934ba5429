import { dealNamer } from '../../deals/deal-names.js';
import { setTerm, termAt } from '../../deals/term-fields.js';
import { copyWith } from '../../platform/lists.js';
import { nameKey } from '../../platform/text.js';
import { memorised, recalled } from '../answers.js';
import { writeDeliverable } from '../cells/deliverable-cells.js';
import { mergeFields } from './fields.js';
import { unheldTerms } from './known-deals.js';
import { matchRows } from './matching.js';

/** @import { Deliverable, DraftTerms, Terms } from '../../deals/terms.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Known } from './known-deals.js' */
/** @import { Sheet, SheetContext, SheetEntry } from './merge.js' */

/**
 * `old` is the stored deal that it stands for, and `whole` says that this is kept as it is. The
 * `passed` terms stay as stored although they have columns, the `unheld` ones because no row has given them.
 * @typedef {{ row: number, terms: Terms, old?: Terms, whole?: boolean, passed?: string[], unheld?: string[] }} Placed
 */

const AWAITING = ['deliverables', 'expectedVideos'];

/** @param {Terms} terms */
const awaitedOf = ({ deliverables, expectedVideos }) =>
  String(deliverables?.map(writeDeliverable) ?? expectedVideos);

/**
 * The deals that a sheet's rows make, each joined to the stored deal that it stands for.
 * @param {Terms[]} stored
 * @param {Sheet} sheet
 * @param {SheetContext & { known: Known }} context
 * @param {Choices} remember is added to
 * @returns {Placed[]}
 */
export function placeDeals(stored, sheet, context, remember) {
  const { remembered, keepIds, corrections, known } = context;
  const { entries, fields } = sheet;
  const deals = entries.filter(({ kind }) => kind === 'deal');
  const drafts = deals.map(({ terms }) => terms);
  const unread = entries.filter(({ kind }) => kind === 'invalid' || kind === 'label');

  // The deal of a row that cannot be read is set aside first. Otherwise another row of the same
  // creator would be matched to it, and overwrite it.
  const claimed = claimedBy(unread, stored, drafts);
  const open = stored.filter((deal) => !claimed.has(deal));
  const matches = matchRows(deals, open, sheet, context, remember);
  matchByFormerVideos(deals, open, corrections, matches);

  const storedIds = new Set(stored.map(({ id }) => id));
  const nameFor = dealNamer([...storedIds, ...drafts.flatMap(({ id }) => id ?? [])]);
  /** @type {(terms: DraftTerms, old: Terms | undefined) => Terms} */
  function baseOf(terms, old) {
    // Records go by a deal's id, so only one that has none, and no video yet, can take a new id.
    if (old && (old.videos.length > 0 || keepIds.has(old.id))) return old;
    const id = terms.id && !storedIds.has(terms.id) ? terms.id : undefined;
    return copyWith(old, { id: id ?? old?.id ?? nameFor(terms), videos: [] });
  }
  const extras = rowExtras(sheet, remembered);
  const headings = new Set(sheet.fieldHeadings.map((heading) => heading.toLowerCase()));
  /** @type {Map<string | undefined, string>} by deal, what its rows implied last time that it awaits */
  const awaitedBefore = new Map(recalled(remembered, 'awaited'));
  /** @type {[string, string][]} */
  const awaited = [];
  /** @type {Placed[]} */
  const placed = deals.map((entry) => {
    const { implied = [] } = entry;
    const old = matches.get(entry);
    const { unheld, replaced } = unheldTerms(entry, old, sheet, known);
    const passed = [...(entry.unread ?? []), ...unheld];
    const read = [
      ...fields,
      ...replaced,
      ...implied.filter((path) => !AWAITING.includes(path)),
    ].filter((path) => !passed.includes(path.split('/')[0]));
    // What its rows imply never replaces what a person has said that a deal awaits.
    const wasImplied = old && awaitedBefore.get(old.id) === awaitedOf(old);
    const isImplied =
      AWAITING.some((path) => implied.includes(path)) &&
      (wasImplied || !(old?.deliverables || old?.expectedVideos));
    const terms = combine(
      baseOf(entry.terms, old),
      entry.terms,
      wasImplied || isImplied ? [...read, ...AWAITING] : read,
    );
    // An estimate cannot be made again once the deal is booked, so a blank leaves it.
    if (!sheet.exported && !sheet.cleared.includes('estimatedViews'))
      setTerm(terms, 'estimatedViews', terms.estimatedViews ?? old?.estimatedViews);
    if (isImplied) awaited.push([terms.id, awaitedOf(terms)]);
    setTerm(terms, 'fields', mergeFields(old?.fields, entry.terms.fields, headings));
    return { row: entry.rows[0], old, terms: extras.apply(terms, entry.terms), passed, unheld };
  });
  if (!sheet.exported) {
    remember.awaited = memorised(awaited);
    remember.rowExtras = memorised(extras.keys);
    remember.aliases = memorised(
      drafts.flatMap(({ id }, index) =>
        id && id !== placed[index].terms.id ? [[id, placed[index].terms.id]] : [],
      ),
    );
  }

  const matched = new Set(matches.values());
  const names = new Map(unread.map(({ rows, terms }) => [nameKey(terms.creator ?? ''), rows[0]]));
  // Nothing tells which deal such a row was, so every deal that it could be is kept.
  const nameless = unread.find(({ terms }) => !terms.id && !terms.creator && !terms.videos.length);
  const bareRows = rowsByVideo(entries.filter(({ kind }) => kind === 'videos'));
  const dealRows = rowsByVideo(deals);
  for (const deal of stored.filter((deal) => !matched.has(deal))) {
    const videos = deal.videos.filter((video) => bareRows.has(video) && !dealRows.has(video));
    const unlisted = !deal.videos.some((video) => bareRows.has(video) || dealRows.has(video));
    const guess = (deal.creator && names.get(nameKey(deal.creator))) || nameless?.rows[0];
    const row = claimed.get(deal) ?? (unlisted ? guess : undefined);
    if (row !== undefined) placed.push({ row, terms: deal, old: deal, whole: true });
    else if (videos.length > 0 && !fields.includes('id')) {
      const terms = combine(deal, { videos }, fields);
      if (Object.keys(terms).length > 2)
        placed.push({ row: Number(bareRows.get(videos[0])), old: deal, terms });
    }
  }
  return placed.sort((a, b) => a.row - b.row);
}

/**
 * A row that has only videos to go by still finds a deal whose videos were replaced by hand.
 * @param {SheetEntry[]} rows
 * @param {Terms[]} stored
 * @param {SheetContext['corrections']} corrections
 * @param {Map<SheetEntry, Terms | undefined>} matches is added to
 */
function matchByFormerVideos(rows, stored, corrections, matches) {
  /** @type {Map<string, string>} */
  const formerHolders = new Map();
  for (const { dealId, from } of corrections.filter(({ byHand }) => byHand).toReversed())
    for (const video of from.videos ?? []) formerHolders.set(video, dealId);
  if (formerHolders.size === 0) return;
  const taken = new Set(matches.values());
  const free = new Map(stored.filter((deal) => !taken.has(deal)).map((deal) => [deal.id, deal]));
  for (const row of rows) {
    if (matches.has(row) || row.terms.id || row.terms.creator) continue;
    const deal = row.terms.videos
      .map((video) => free.get(formerHolders.get(video) ?? ''))
      .find(Boolean);
    if (deal && free.delete(deal.id)) matches.set(row, deal);
  }
}

/** @param {SheetEntry[]} entries */
export const rowsByVideo = (entries) =>
  new Map(entries.flatMap(({ rows, terms }) => terms.videos.map((video) => [video, rows[0]])));

/**
 * The stored deals that unread rows name by id or by video, with those rows.
 * @param {SheetEntry[]} unread
 * @param {Terms[]} stored
 * @param {DraftTerms[]} drafts
 */
function claimedBy(unread, stored, drafts) {
  const named = new Set(drafts.map(({ id }) => id));
  const byId = new Map(unread.map(({ rows, terms }) => [terms.id, rows[0]]));
  const byVideo = rowsByVideo(unread);
  /** @type {Map<Terms, number>} */
  const claimed = new Map();
  for (const deal of stored) {
    const row = byId.get(deal.id) ?? deal.videos.map((video) => byVideo.get(video)).find(Boolean);
    if (row !== undefined && !named.has(deal.id)) claimed.set(deal, row);
  }
  return claimed;
}

/**
 * In a sheet with no column of extras, those that come of a video's second row replace the ones
 * that did last time, and leave the others alone.
 * @param {Sheet} sheet
 * @param {SheetContext['remembered']} remembered
 * @returns {{ apply(terms: Terms, draft: DraftTerms): Terms, keys: string[] }} `keys` are to remember
 */
function rowExtras({ fields, exported }, remembered) {
  if (fields.includes('extras') || exported) return { apply: (terms) => terms, keys: [] };
  const before = new Set(recalled(remembered, 'rowExtras'));
  /** @type {string[]} */
  const keys = [];
  return {
    keys,
    apply(terms, { extras: own = [] }) {
      keys.push(...own.map(({ label }) => `${terms.id} ${label}`));
      const others = (terms.extras ?? []).filter(
        ({ label }) =>
          !before.has(`${terms.id} ${label}`) && !own.some((extra) => extra.label === label),
      );
      setTerm(terms, 'extras', others.length + own.length > 0 ? [...others, ...own] : undefined);
      return terms;
    },
  };
}

/** @type {(a: Deliverable[], b: Deliverable[] | undefined) => boolean} */
const writtenAlike = (a, b) => a.map(writeDeliverable).join() === b?.map(writeDeliverable).join();

/**
 * The sheet's terms, with the stored ones that it has no column for.
 * @param {Terms} old
 * @param {DraftTerms} draft
 * @param {string[]} fields
 * @returns {Terms}
 */
function combine(old, draft, fields) {
  const members = new Set(draft.videos);
  const same =
    old.videos.length === members.size && old.videos.every((video) => members.has(video));
  const { startsAt: oldStarts = {} } = old;
  const terms = copyWith(old, { videos: same ? old.videos : draft.videos });
  for (const path of fields) {
    if (path !== 'id' && path !== 'startsAt') setTerm(terms, path, termAt(draft, path));
  }
  // An export without costs leaves out the deliverables' shares of them.
  const unshared = old.deliverables?.map((one) => ({ ...one, share: undefined }));
  if (unshared && !fields.includes('fee') && writtenAlike(unshared, terms.deliverables))
    terms.deliverables = old.deliverables;
  const free = terms.videos.filter((video) => terms.makeGoods?.includes(video));
  setTerm(terms, 'makeGoods', free.length > 0 ? free : undefined);
  // A stored note goes with the figures that it explained.
  const { views, owed } = terms.agreed ?? {};
  if (views === undefined && owed === undefined && !draft.agreed) delete terms.agreed;

  const starts = Object.entries(fields.includes('startsAt') ? (draft.startsAt ?? {}) : oldStarts)
    .filter(([video]) => members.has(video))
    .map(([video, at]) => [
      video,
      Date.parse(oldStarts[video]) === Date.parse(at) ? oldStarts[video] : at,
    ]);
  setTerm(terms, 'startsAt', starts.length > 0 ? Object.fromEntries(starts) : undefined);
  return terms;
}
