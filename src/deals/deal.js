import { etagOf } from '../platform/http/etag.js';
import { Problem } from '../platform/problems.js';
import { isoOrNull } from '../platform/time.js';
import { noFigure, showFigure } from '../videos/milestones.js';
import { showCheck } from './checks.js';
import { showStanding } from './standing.js';
import { DEFAULT_WINDOW_DAYS } from './terms.js';

/** @import { Video } from '../videos/video.js' */
/** @import { Check } from './checks.js' */
/** @import { DealKey, Standing } from './standing.js' */
/** @import { Terms } from './terms.js' */
/** @import { ViewWindow } from './windows.js' */

/**
 * A deal with all that is known of it.
 * @typedef {{ terms: Terms, standing: Standing, parts: (ViewWindow & { video: Video, checks: Check[] | null })[] }} Deal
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
  return parts.map(({ video, deadline, figure }) => {
    const { readAt: at, views } = video;
    const latest = at === null || views === null ? null : { at, views };
    return {
      video: video.id,
      deadline: isoOrNull(deadline),
      ...showFigure(figure ?? noFigure('pending', latest)),
      title: video.title,
    };
  });
}

/** @param {Deal} deal */
export function showDeal({ terms, standing, parts }) {
  const windowDays = terms.windowDays ?? DEFAULT_WINDOW_DAYS;
  // V8 is many times slower to add to an object that began as a spread.
  return Object.assign(Object.assign({}, terms, { windowDays }), showStanding(standing), {
    evidence: showEvidence(parts),
    checks: parts.flatMap(
      ({ video, checks }) => checks?.map((check) => showCheck(video.id, check)) ?? [],
    ),
  });
}
