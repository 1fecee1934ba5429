import { networkOf } from '../networks/networks.js';
import { etagOf } from '../platform/http/etag.js';
import { copyWith } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { isoOrNull } from '../platform/time.js';
import { noFigure, showFigure } from '../videos/milestones.js';
import { showEntry } from '../videos/other-posts.js';
import { showCheck } from './watching/checks.js';
import { gapsWithin, showGap } from './watching/gaps.js';
import { showStanding } from './standing.js';
import { DEFAULT_WINDOW_DAYS } from './terms.js';

/** @import { Video } from '../videos/video.js' */
/** @import { WindowRow } from './deal-queries.js' */
/** @import { DealKey, Standing } from './standing.js' */
/** @import { Terms } from './terms.js' */

/** @typedef {Pick<WindowRow, 'deadline' | 'figure' | 'held' | 'keepUntil' | 'gaps' | 'checks' | 'place' | 'countNeeded'> & { video: Video }} Part */

/**
 * A deal with all that is known of it.
 * @typedef {{ terms: Terms, standing: Standing, parts: Part[] }} Deal
 */

/** @param {DealKey} deal */
export function keyOfDeal({ collectionId, id }) {
  return `${collectionId} ${id}`;
}

/**
 * A deal's ETag stands for its own terms, and for the currency that gives their amounts a meaning.
 * @param {Terms} terms
 * @param {string | null} currency
 */
export function dealTag(terms, currency) {
  return etagOf(JSON.stringify([terms, currency]));
}

/** @param {DealKey} deal */
export function noSuchDeal({ collectionId, id }) {
  return new Problem(
    'deal_not_found',
    `Collection "${collectionId}" has no deal "${id}". GET its /deals for their ids.`,
  );
}

/**
 * @param {DealKey} deal
 * @param {string} video
 */
export function noSuchSuggestion({ id }, video) {
  return new Problem(
    'suggestion_not_found',
    `Video ${video} is not suggested for deal "${id}" now.`,
  );
}

/** @param {Deal['parts']} parts */
export function showEvidence(parts) {
  return parts.map(({ video, deadline, figure, held, gaps, keepUntil, place }) => {
    const { readAt: at, views } = video;
    const latest = at === null || views === null ? null : { at, views };
    return {
      video: video.id,
      deadline: isoOrNull(deadline),
      ...showFigure(figure ?? held ?? noFigure('pending', latest)),
      ...(!figure && !held && video.enteredAt !== null && { entered: showEntry(video) }),
      network: networkOf(video.id).name,
      counted: place ? place.counted : true,
      title: video.title,
      format: video.format,
      status: video.status,
      gaps: gapsWithin(gaps, keepUntil).map(showGap),
    };
  });
}

/** @param {Deal} deal */
export function showDeal({ terms, standing, parts }) {
  const windowDays = terms.windowDays ?? DEFAULT_WINDOW_DAYS;
  return Object.assign(copyWith(terms, { windowDays }), showStanding(standing), {
    evidence: showEvidence(parts),
    checks: parts.flatMap((part) => part.checks?.map((check) => showCheck(check, part)) ?? []),
  });
}
