import { viewsAt } from '../campaign/milestones.js';
import { deadlineOf, sameWindowTerms } from '../campaign/windows.js';
import { MAX_ERRORS, Problem } from '../problems.js';
import { loadNeighbours } from './readings.js';
import { reviewDeals } from './review-deals.js';
import { deals, windows } from './tables.js';
import { held, loadVideos } from './videos.js';

/** @import { Collection } from '../campaign/terms.js' */
/** @import { Transaction } from './commit.js' */
/** @import { DealRow } from './tables.js' */

/**
 * Works out what an edit does to deals and their stored figures, and refuses to lose what could
 * not be had again. Writes nothing until the returned function is called.
 * @param {Transaction} tx
 * @param {{ id: string, now: number, force?: boolean }} request
 * @param {DealRow[]} stored
 * @param {Collection | null} collection as it will be
 * @returns {Promise<() => Promise<void>>}
 */
export async function planDealChanges(tx, { id: collectionId, now, force }, stored, collection) {
  const old = new Map(stored.map((row) => [row.id, row]));
  const rows = (collection?.deals ?? []).map((terms, place) => {
    const was = old.get(terms.id);
    // Meeting a raised guarantee is news again.
    const raised = Number(terms.guaranteedViews) > Number(was?.terms.guaranteedViews);
    const announced = { ...was?.announced, ...(raised && { guarantee: undefined }) };
    return { collectionId, id: terms.id, place, terms, announced };
  });
  const same = new Set(
    rows
      .filter((row) => JSON.stringify(row.terms) === JSON.stringify(old.get(row.id)?.terms))
      .map((row) => row.id),
  );
  const kept = new Set(rows.map((row) => row.id));
  const dropped = stored.filter((row) => !kept.has(row.id));
  const changed = rows.filter((row) => !same.has(row.id));

  const heirs = new Map(
    changed.flatMap(({ terms }) => terms.videos.map((video) => [video, terms])),
  );
  const affected = stored.filter((row) => !same.has(row.id)).flatMap((row) => row.terms.videos);
  const videos = await loadVideos(tx, affected);
  const ended = (
    await windows.get(
      tx,
      affected.map((videoId) => ({ collectionId, videoId })),
    )
  ).filter((window) => {
    const [was, is] = [
      /** @type {DealRow} */ (old.get(window.dealId)).terms,
      heirs.get(window.videoId),
    ];
    if (!is) return true;
    return (
      !sameWindowTerms(was, is, window.videoId) &&
      deadlineOf(is, held(videos, window.videoId)) !== window.deadline
    );
  });

  if (!force) {
    const figured = ended.filter((window) => window.figure?.views != null);
    const moments = figured.map((window) => ({
      videoId: window.videoId,
      moment: Number(window.deadline),
    }));
    const neighbours = await loadNeighbours(tx, moments);
    const irreplaceable = figured.filter(({ videoId, figure }, index) => {
      return (
        viewsAt(moments[index].moment, neighbours[index], held(videos, videoId), now).views !==
        figure?.views
      );
    });
    // A deal that keeps its id but none of the videos that it settled on is lost all the same.
    const measured = new Set(figured.map((window) => window.dealId));
    const emptied = (/** @type {DealRow} */ row) =>
      measured.has(row.id) && !row.terms.videos.some((video) => heirs.has(video));
    refuseLoss(
      stored
        .filter((row) => row.announced.settled && (!kept.has(row.id) || emptied(row)))
        .map((row) => row.id),
      irreplaceable.map((window) => window.videoId),
    );
  }

  return async () => {
    await deals.remove(tx, dropped);
    await deals.put(
      tx,
      rows.filter((row) => !same.has(row.id) || row.place !== old.get(row.id)?.place),
    );
    await windows.remove(tx, ended);
    const moved = new Set(ended.map((window) => window.dealId));
    /** @param {DealRow} row */
    const videosOf = (row) => row.terms.videos.toSorted().join();
    const replaced = changed.filter(
      (row) => moved.has(row.id) || videosOf(row) !== videosOf(old.get(row.id) ?? row),
    );
    await reviewDeals(tx, changed, now, { replaced: new Set(replaced) });
  };
}

/** @type {(deals: string[], videos: string[]) => void} */
function refuseLoss(deals, videos) {
  /** @param {string[]} names */
  const some = (names) =>
    names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
  const losses = [
    deals.length > 0 && `the settled ${deals.length > 1 ? 'deals' : 'deal'} ${some(deals)}`,
    videos.length > 0 && `the stored figure of ${some(videos)}, which cannot be worked out again`,
  ].filter(Boolean);
  if (losses.length === 0) return;
  throw new Problem(
    'settlement_at_risk',
    `This would drop ${losses.join(', and ')}. Export the report first if you need it, then repeat with ?force=true.`,
    { deals: deals.slice(0, MAX_ERRORS), videos: videos.slice(0, MAX_ERRORS) },
  );
}
