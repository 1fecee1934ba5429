import { badEntries } from '../problems.js';
import { dealNamer, matchDeals } from './deal-identity.js';
import { creatorKey } from './terms.js';

/** @import { Sheet, SheetEntry } from './sheet-merge.js' */
/** @import { DraftTerms, Terms } from './terms.js' */

/** @typedef {{ row: number, terms: Terms, whole?: boolean }} Placed `whole` is a stored deal kept as it is */

/**
 * The deals that a sheet's rows make, each joined to the stored deal that it stands for.
 * @param {Terms[]} stored
 * @param {Sheet} sheet
 * @returns {Placed[]}
 */
export function placeDeals(stored, { entries, fields }) {
  const deals = entries.filter(({ kind }) => kind === 'deal');
  const drafts = deals.map(({ terms }) => terms);
  const unread = entries.filter(({ kind }) => kind === 'invalid' || kind === 'label');

  // An unread row claims its deal first, or another row of the same creator would take it.
  const claimed = claimedBy(unread, stored, drafts);
  const open = stored.filter((deal) => !claimed.has(deal));
  const { matches, ambiguous } = matchDeals(drafts, open);
  matchTwins(drafts, open, matches, fields);
  matchRenamed(drafts, open, matches);
  const doubts = [...ambiguous].filter(([index]) => !matches[index]);
  if (doubts.length > 0) {
    throw badEntries(
      'invalid_sheet',
      doubts.map(([index, ids]) => ({
        row: deals[index].rows[0],
        value: drafts[index].creator ?? drafts[index].videos[0],
        reason: `it is not clear which stored deal this is, as it or another row also fits ${ids.slice(0, 5).join(', ')}; add a "Deal ID" column that says`,
      })),
    );
  }

  const nameFor = dealNamer([...stored, ...drafts].flatMap(({ id }) => id ?? []));
  /** @type {(terms: DraftTerms, held: Terms | undefined) => Terms} */
  const baseOf = (terms, held) =>
    // Settlements go by a deal's id, so only one with no video yet can take a new id.
    held?.videos.length
      ? held
      : { ...held, id: terms.id ?? held?.id ?? nameFor(terms), videos: [] };
  /** @type {Placed[]} */
  const placed = deals.map(({ rows, terms }, index) => ({
    row: rows[0],
    terms: combine(baseOf(terms, matches[index]), terms, fields),
  }));

  const matched = new Set(matches);
  const names = new Map(
    unread.map(({ rows, terms }) => [creatorKey(terms.creator ?? ''), rows[0]]),
  );
  // Nothing tells which deal such a row was, so every deal that it could be is kept.
  const nameless = unread.find(({ terms }) => !terms.id && !terms.creator && !terms.videos.length);
  const bareRows = rowsByVideo(entries.filter(({ kind }) => kind === 'videos'));
  const dealRows = rowsByVideo(deals);
  for (const deal of stored.filter((deal) => !matched.has(deal))) {
    const videos = deal.videos.filter((video) => bareRows.has(video) && !dealRows.has(video));
    const unlisted = !deal.videos.some((video) => bareRows.has(video) || dealRows.has(video));
    const guess = (deal.creator && names.get(creatorKey(deal.creator))) || nameless?.rows[0];
    const row = claimed.get(deal) ?? (unlisted ? guess : undefined);
    if (row !== undefined) placed.push({ row, terms: deal, whole: true });
    else if (videos.length > 0 && !fields.includes('id')) {
      const terms = combine(deal, { videos }, fields);
      if (Object.keys(terms).length > 2)
        placed.push({ row: Number(bareRows.get(videos[0])), terms });
    }
  }
  return placed.sort((a, b) => a.row - b.row);
}

/** @param {SheetEntry[]} entries */
const rowsByVideo = (entries) =>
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
 * A sheet that gains a column of its own ids still describes the stored deals: a row whose id is
 * new finds one by a shared video, or a booked one by its creator.
 * @param {DraftTerms[]} drafts
 * @param {Terms[]} stored
 * @param {(Terms | undefined)[]} matches is added to
 */
function matchRenamed(drafts, stored, matches) {
  const matched = new Set(matches);
  const rows = [...drafts.keys()].filter((index) => !matches[index] && drafts[index].id);
  const left = stored.filter((deal) => !matched.has(deal));
  const found = matchDeals(
    rows.map((index) => ({ ...drafts[index], id: undefined })),
    left.map((deal) => (deal.videos.length > 0 ? { ...deal, creator: undefined } : deal)),
  );
  const byId = new Map(left.map((deal) => [deal.id, deal]));
  found.matches.forEach((deal, place) => (matches[rows[place]] = deal && byId.get(deal.id)));
}

/**
 * A creator's several booked deals have nothing to tell them apart but their terms. When the sheet
 * lists them all again unchanged, that is enough.
 * @param {DraftTerms[]} drafts
 * @param {Terms[]} stored
 * @param {(Terms | undefined)[]} matches is added to
 * @param {string[]} fields
 */
function matchTwins(drafts, stored, matches, fields) {
  const compared = fields.filter((field) => field !== 'id' && field !== 'creator');
  /** @param {DraftTerms} terms */
  const signature = (terms) => JSON.stringify(compared.map((field) => termAt(terms, field)));
  /** @type {Map<string, { rows: number[], held: Terms[] }>} */
  const byCreator = new Map();
  /** @param {DraftTerms} terms */
  const groupOf = ({ creator = '' }) => {
    const group = byCreator.get(creatorKey(creator)) ?? { rows: [], held: [] };
    byCreator.set(creatorKey(creator), group);
    return group;
  };
  const matched = new Set(matches);
  for (const deal of stored) if (!matched.has(deal)) groupOf(deal).held.push(deal);
  drafts.forEach((terms, index) => {
    if (!matches[index] && terms.id === undefined) groupOf(terms).rows.push(index);
  });

  /** @type {(a: DraftTerms, b: DraftTerms) => number} */
  const byTerms = (a, b) => signature(a).localeCompare(signature(b));
  for (const { rows, held } of byCreator.values()) {
    const all = [...held, ...rows.map((index) => drafts[index])];
    if (rows.length !== held.length || all.some(({ videos }) => videos.length > 0)) continue;
    rows.sort((a, b) => byTerms(drafts[a], drafts[b]));
    held.sort(byTerms);
    if (rows.some((index, place) => byTerms(drafts[index], held[place]) !== 0)) continue;
    rows.forEach((index, place) => (matches[index] = held[place]));
  }
}

/** @type {(terms: DraftTerms, field: string) => unknown} */
export const termAt = (terms, field) =>
  field
    .split('/')
    .reduce((holder, key) => Reflect.get(holder ?? {}, key), /** @type {any} */ (terms));

/**
 * The sheet's terms, with the stored ones that it has no column for.
 * @param {Terms} held
 * @param {DraftTerms} draft
 * @param {string[]} fields
 * @returns {Terms}
 */
function combine(held, draft, fields) {
  const members = new Set(draft.videos);
  const same =
    held.videos.length === members.size && held.videos.every((video) => members.has(video));
  const { agreed: heldAgreed, startsAt: heldStarts = {}, ...rest } = held;
  /** @type {Terms} */
  const terms = { ...rest, videos: same ? held.videos : draft.videos };
  const agreed = { ...heldAgreed };

  for (const field of fields) {
    if (field === 'id' || field === 'startsAt') continue;
    const [holder, key] = field.includes('/') ? [agreed, field.split('/')[1]] : [terms, field];
    const value = termAt(draft, field);
    if (value === undefined) Reflect.deleteProperty(holder, key);
    else Reflect.set(holder, key, value);
  }
  // A stored note goes with the figures that it explained.
  if (agreed.views !== undefined || agreed.owed !== undefined || draft.agreed)
    terms.agreed = agreed;

  const starts = Object.entries(fields.includes('startsAt') ? (draft.startsAt ?? {}) : heldStarts)
    .filter(([video]) => members.has(video))
    .map(([video, at]) => [
      video,
      Date.parse(heldStarts[video]) === Date.parse(at) ? heldStarts[video] : at,
    ]);
  if (starts.length > 0) terms.startsAt = Object.fromEntries(starts);
  return terms;
}
