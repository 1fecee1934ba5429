// The writes that change one deal. Each loads only that deal, and the members for its videos.
import { withSchedule } from '../deals/bills/instalments.js';
import { saveDeals } from '../deals/deal-commands.js';
import { patchedTerms } from '../deals/deal-input.js';
import { dealTable, loadDeals, nextPlace, windowTable } from '../deals/deal-queries.js';
import { dealTag, noSuchDeal, showDeal } from '../deals/deal.js';
import { guardDeals } from '../deals/guards.js';
import { requireStanding } from '../deals/standing-queries.js';
import { canonical } from '../deals/term-fields.js';
import { MAX_DEAL_VIDEOS } from '../deals/terms.js';
import { copyWith } from '../platform/lists.js';
import { Problem, badEntries } from '../platform/problems.js';
import { membersOutside, videosHeldBy } from '../videos/member-queries.js';
import { findOutline, saveOutline } from './collection-queries.js';
import {
  checkSize,
  collectionTag,
  newRevision,
  noSuchCollection,
  withAdded,
} from './collection.js';
import { findTable, findsIn, removeFindsBut } from './find-queries.js';
import { withFinds } from './finds.js';
import { joinCollections } from './member-commands.js';
import { checkCollection, checkDeal, namesVersion } from './preconditions.js';
import { readIfWanted } from './video-commands.js';

/** @import { DealBody } from '../deals/deal-input.js' */
/** @import { DealRow } from '../deals/deal-queries.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Outline } from './collection-queries.js' */
/** @import { Find } from './finds.js' */
/** @import { Edit } from './preconditions.js' */
/** @import { Saved } from './video-list-commands.js' */

/** @typedef {Edit & { deal: string }} DealEdit */
/** @typedef {{ collection: Outline, row: DealRow | undefined }} StoredDeal */

/**
 * @param {Transaction} tx
 * @param {DealEdit & { terms: Terms, expectedCurrency?: string | null }} request
 * @returns {Promise<Saved>} the deal's terms, and the collection's ETag
 */
export async function putDeal(tx, request) {
  const stored = await findDeal(tx, request);
  const sent = withSchedule(request.terms, stored.row?.terms, stored.collection.instalments);
  checkDeal(request, stored.collection, { was: stored.row?.terms, is: canonical(sent) });
  const terms = await keepUnknownFinds(tx, request, stored, sent);
  const etag = await saveDeal(tx, request, stored, terms);
  return { created: !stored.row, etag, json: JSON.stringify(terms) };
}

/**
 * @param {Transaction} tx
 * @param {DealEdit & { patch: DealBody }} request
 * @returns the deal with its outcome, and its own ETag
 */
export async function patchDeal(tx, request) {
  const stored = await requireDeal(tx, request);
  const patched = patchedTerms(stored.row.terms, request.patch);
  checkDeal(request, stored.collection, { was: stored.row.terms, is: patched });
  const terms =
    'videos' in request.patch ? await keepUnknownFinds(tx, request, stored, patched) : patched;
  await saveDeal(tx, request, stored, terms);
  return loadDealWithTag(tx, request);
}

/**
 * Its videos stay in the collection.
 * @param {Transaction} tx
 * @param {DealEdit} request
 */
export async function removeDeal(tx, request) {
  const stored = await requireDeal(tx, request);
  checkDeal(request, stored.collection, { was: stored.row.terms, is: undefined });
  await findTable.remove(tx, await findsIn(tx, request.id, request.deal));
  return { etag: await saveDeal(tx, request, stored, null) };
}

/**
 * Where it replaces a make-good it is free too. Its window starts at its own publication.
 * @type {(terms: Terms, video: string, inPlaceOf?: string) => Terms}
 */
function withVideo(terms, video, inPlaceOf) {
  /** @param {string} own */
  const replaced = (own) => (own === inPlaceOf ? video : own);
  const starts = Object.entries(terms.startsAt ?? {}).filter(([own]) => own !== inPlaceOf);
  return canonical({
    ...terms,
    videos: [...new Set([...terms.videos.map(replaced), video])],
    makeGoods: terms.makeGoods?.map(replaced),
    deliverables: terms.deliverables?.map((item) => ({
      ...item,
      video: item.video && replaced(item.video),
    })),
    startsAt: Object.fromEntries(starts),
  });
}

/**
 * Gives a deal an upload that was found or suggested for it.
 * @param {Transaction} tx
 * @param {DealEdit & { video: string, inPlaceOf?: string }} request
 * @returns {Promise<Saved>} as `putDeal` does
 */
export async function attachVideo(tx, request) {
  const { id, deal, video, inPlaceOf } = request;
  const stored = await requireDeal(tx, request);
  const was = stored.row.terms;
  const isNew = !was.videos.includes(video);
  if (isNew && inPlaceOf && !was.videos.includes(inPlaceOf))
    throw new Problem('video_not_found', `Deal "${deal}" has no video ${inPlaceOf} to replace.`);
  const terms = withVideo(was, video, inPlaceOf);
  checkDeal(request, stored.collection, { was, is: terms });
  if (terms.videos.length > MAX_DEAL_VIDEOS)
    throw new Problem('too_large', `A deal holds at most ${MAX_DEAL_VIDEOS} videos.`);
  const etag = await saveDeal(tx, request, stored, terms);
  if (isNew) await findTable.put(tx, [{ collectionId: id, videoId: video, dealId: deal }]);
  return { created: false, etag, json: JSON.stringify(terms) };
}

/**
 * Takes a found video out of its deal again.
 * @param {Transaction} tx
 * @param {Edit} request
 * @param {Outline} collection
 * @param {Find} find
 */
export async function detachVideo(tx, request, collection, find) {
  const [row] = await dealTable.get(tx, [{ collectionId: collection.id, id: find.dealId }]);
  const videos = row.terms.videos.filter((video) => video !== find.videoId);
  await findTable.remove(tx, [find]);
  await saveDeal(tx, request, { collection, row }, patchedTerms(row.terms, { videos }));
}

/**
 * One deal as /deals lists it, with the ETag of its terms.
 * @param {Queries} db
 * @param {{ id: string, deal: string }} which
 */
export async function loadDealWithTag(db, { id, deal }) {
  const standing = await requireStanding(db, { collectionId: id, id: deal });
  const [loaded] = await loadDeals(db, [standing]);
  const { currency } = standing;
  const json = JSON.stringify(Object.assign(showDeal(loaded), { currency }));
  return { etag: dealTag(loaded.terms, currency), json };
}

/** @type {(tx: Queries, request: DealEdit) => Promise<StoredDeal>} */
async function findDeal(tx, request) {
  const collection = await findOutline(tx, request.id);
  if (!collection) {
    checkCollection(request, null);
    throw noSuchCollection(request.id);
  }
  const [row] = await dealTable.get(tx, [{ collectionId: request.id, id: request.deal }]);
  return { collection, row };
}

/** @type {(tx: Queries, request: DealEdit) => Promise<{ collection: Outline, row: DealRow }>} */
async function requireDeal(tx, request) {
  const { collection, row } = await findDeal(tx, request);
  if (!row) throw noSuchDeal({ collectionId: request.id, id: request.deal });
  return { collection, row };
}

/**
 * New terms with the found videos that their sender cannot have known of.
 * @type {(tx: Queries, request: DealEdit, stored: StoredDeal, terms: Terms) => Promise<Terms>}
 */
async function keepUnknownFinds(tx, request, { row }, terms) {
  if (!row) return canonical(terms);
  const finds = await findsIn(tx, request.id, request.deal);
  const { deals, kept } = withFinds([terms], [row.terms], namesVersion(request) ? [] : finds);
  await removeFindsBut(tx, finds, kept);
  return canonical(deals[0]);
}

/**
 * A video is in at most one of a collection's deals.
 * @type {(tx: Queries, collectionId: string, terms: Terms) => Promise<void>}
 */
async function checkVideosAreFree(tx, collectionId, { id, videos }) {
  const windows = await windowTable.get(
    tx,
    videos.map((videoId) => ({ collectionId, videoId })),
  );
  const holders = new Map(windows.map(({ videoId, dealId }) => [videoId, dealId]));
  const errors = videos.flatMap((video, index) => {
    const holder = holders.get(video) ?? id;
    const reason = `this video is already in deal "${holder}"`;
    return holder === id ? [] : { pointer: `/videos/${index}`, value: video, reason };
  });
  if (errors.length > 0) throw badEntries('invalid_body', errors);
}

/**
 * @param {Transaction} tx
 * @param {Edit} request
 * @param {StoredDeal} stored
 * @param {Terms | null} terms null removes the deal
 * @returns {Promise<string>} the collection's ETag
 */
async function saveDeal(tx, request, { collection, row }, terms) {
  const { id, now } = request;
  if (JSON.stringify(terms) === JSON.stringify(row?.terms)) return collectionTag(collection);
  if (terms) await checkVideosAreFree(tx, id, terms);

  const videos = terms?.videos ?? [];
  const joined = membersOutside(collection, videos, await videosHeldBy(tx, collection, videos));
  const outline = {
    ...collection,
    revision: newRevision(),
    videoCount: collection.videoCount + joined.length,
    dealCount: collection.dealCount + (terms ? 1 : 0) - (row ? 1 : 0),
    updatedAt: now,
    choices: withAdded(collection.choices, 'addedDeals', terms && !row ? [terms.id] : []),
  };
  checkSize(outline.videoCount, outline.dealCount);
  await saveOutline(
    tx,
    outline,
    joined.map(({ videoId }) => videoId),
  );
  await joinCollections(tx, joined, now);

  const place = row?.place ?? (await nextPlace(tx, id));
  const change = {
    was: row ?? null,
    is: terms && { collectionId: id, id: terms.id, place, terms },
    alone: true,
  };
  const effects = await saveDeals(tx, collection, [change], request);
  guardDeals(effects, copyWith(request, { mayRename: true }));

  if (collection.archived) await readIfWanted(tx, [...(row?.terms.videos ?? []), ...videos], now);
  tx.touch('edited', [id]);
  return collectionTag(outline);
}
