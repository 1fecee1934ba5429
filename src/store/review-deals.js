import { dealEvents, outcomeOf } from '../campaign/deals.js';
import { groupBy } from '../campaign/group-by.js';
import { closingFigure, correctedFigure, windowNow } from '../campaign/windows.js';
import { appendEvents, loadHeadings } from './events.js';
import { loadNeighbours } from './readings.js';
import { chunksOf } from './table.js';
import { deals, windows } from './tables.js';
import { held, loadVideos } from './videos.js';

/** @import { Transaction } from './commit.js' */
/** @import { DealRow, WindowRow } from './tables.js' */

/**
 * @typedef {object} Cause
 * @property {Set<DealRow>} [replaced] deals whose windows an edit has changed
 * @property {Map<string, Set<number>>} [corrected] by video, the times of imported or removed readings
 */

/** @type {(collection: string, id: string) => string} */
const pair = (collection, id) => `${collection} ${id}`;

/**
 * Brings deals up to date in the transaction that affected them: sets deadlines, closes windows,
 * and stores the events that follow.
 * @param {Transaction} tx
 * @param {DealRow[]} rows
 * @param {number} now
 * @param {Cause} [cause]
 */
export async function reviewDeals(tx, rows, now, cause = {}) {
  for (const chunk of chunksOf(rows, 2000)) await review(tx, chunk, now, cause);
}

/** @type {(tx: Transaction, rows: DealRow[], now: number, cause: Cause) => Promise<void>} */
async function review(tx, rows, now, { replaced, corrected }) {
  const keys = rows.flatMap(({ collectionId, terms }) =>
    terms.videos.map((videoId) => ({ collectionId, videoId })),
  );
  const videos = await loadVideos(
    tx,
    keys.map((key) => key.videoId),
  );
  const stored = new Map(
    (await windows.get(tx, keys)).map((row) => [pair(row.collectionId, row.videoId), row]),
  );

  const partsByDeal = rows.map(({ collectionId, id: dealId, terms }) =>
    terms.videos.map((videoId) => {
      const video = held(videos, videoId);
      const was = stored.get(pair(collectionId, videoId));
      const { deadline, figure } = windowNow(was, terms, video);
      return { collectionId, videoId, dealId, deadline, figure, video, was };
    }),
  );
  const parts = partsByDeal.flat();

  const due = parts.filter((part) =>
    part.figure ? corrected?.has(part.videoId) : (part.deadline ?? Infinity) <= now,
  );
  const moments = due.map((part) => ({ videoId: part.videoId, moment: Number(part.deadline) }));
  (await loadNeighbours(tx, moments)).forEach((neighbours, index) => {
    const [part, deadline] = [due[index], moments[index].moment];
    const { figure, video } = part;
    part.figure = figure
      ? correctedFigure(
          { deadline, figure },
          neighbours,
          corrected?.get(video.id) ?? new Set(),
          video,
          now,
        )
      : closingFigure(deadline, neighbours, video, now);
  });
  /** @param {WindowRow | undefined} row */
  const contentOf = (row) => JSON.stringify(row && [row.dealId, row.deadline, row.figure]);
  await windows.put(
    tx,
    parts.filter((part) => contentOf(part) !== contentOf(part.was)),
  );

  const headings = await loadHeadings(
    tx,
    rows.map((row) => row.collectionId),
  );
  /** @type {DealRow[]} */
  const updated = [];
  const events = rows.flatMap((row, index) => {
    const { collectionId, terms } = row;
    const currency = headings.get(collectionId)?.currency ?? null;
    const outcome = outcomeOf(terms, partsByDeal[index], currency);
    const refigured = partsByDeal[index].some(
      ({ was, figure }) => was?.figure && was.figure.views !== figure?.views,
    );
    const { events: types, announced } = dealEvents(
      row.announced,
      outcome,
      refigured || Boolean(replaced?.has(row)),
    );
    if (JSON.stringify(announced) !== JSON.stringify(row.announced))
      updated.push({ ...row, announced });
    const data = {
      creator: terms.creator ?? null,
      guaranteedViews: terms.guaranteedViews ?? null,
      ...outcome,
      currency,
    };
    return types.map((type) => ({ collectionId, type, at: now, video: null, deal: row.id, data }));
  });
  await deals.put(tx, updated);
  await appendEvents(tx, events);
}

/**
 * Reviews the deals that new facts about these videos can change.
 * @param {Transaction} tx
 * @param {Map<string, import('../campaign/video.js').Video>} videos as they now are
 * @param {number} now
 * @param {Cause['corrected']} [corrected]
 */
export async function reviewDealsOf(tx, videos, now, corrected) {
  const found = await windows.find(
    tx,
    'WHERE t.video_id IN (SELECT m.value FROM TEXTS[?] m)',
    JSON.stringify([...videos.keys()]),
  );
  const concerned = groupBy(found, (window) => pair(window.collectionId, window.dealId));
  const rows = await deals.get(
    tx,
    [...concerned.values()].map(([{ collectionId, dealId }]) => ({ collectionId, id: dealId })),
  );
  const affected = rows.filter(({ collectionId, id, terms, announced }) => {
    const watched =
      terms.agreed || (terms.guaranteedViews !== undefined && announced.guarantee !== 'met');
    return concerned.get(pair(collectionId, id))?.some((window) => {
      const { deadline, figure } = windowNow(window, terms, held(videos, window.videoId));
      if (corrected || deadline !== window.deadline) return true;
      return !figure && (watched || (deadline ?? Infinity) <= now);
    });
  });
  await reviewDeals(tx, affected, now, { corrected });
}
