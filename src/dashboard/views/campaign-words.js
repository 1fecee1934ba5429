// The rows and figures of a campaign's page, in the words that its templates print.
import { postTitle } from '../../videos/post-title.js';
import { UNKNOWN, cell, count, date, dealName, money, percent, rangeInWords } from '../format.js';
import { deliveryRows } from './delivery-words.js';
import { completeness, flagOnPage } from './notices.js';
import { ordersInWords, revenueInWords, roasInWords } from './sales.js';
import { priceInWords } from './term-words.js';

/** @import { Report } from '../../reports/report.js' */
/** @import { ShownFigure } from '../../videos/milestones.js' */
/** @import { View } from './tables.js' */

/** @param {ShownFigure} figure */
function viewsAtDayInWords({ views, basis }) {
  if (views !== null) return (basis === 'measured' ? '' : '≈ ') + count(views);
  if (basis === 'pending') return 'not yet';
  return basis === 'expired' ? 'expired' : UNKNOWN;
}

/** @param {Report['videos'][number]} video */
export function videoLine(video) {
  const { publishedAt, engagementRate, viewsAtDay } = video;
  const missing =
    video.entered && !video.channelId ? 'not entered' : video.readAt ? 'hidden' : UNKNOWN;
  const counts = [video.views, video.likes, video.comments];
  return {
    ...video,
    title: postTitle(video),
    isUntitled: video.title === null,
    cells: [
      { text: date(publishedAt), known: publishedAt !== null },
      ...counts.map((value) => ({
        text: value === null ? missing : count(value),
        known: value !== null,
      })),
      { text: percent(engagementRate), known: engagementRate !== null },
      ...[viewsAtDay[7], viewsAtDay[30]].map((figure) => ({
        text: viewsAtDayInWords(figure),
        known: figure.views !== null,
      })),
    ],
  };
}

/**
 * @param {Report['creators'][number]} row
 * @param {View} view
 */
export function creatorLine(row, { priced, withSales, currency, forTeam, hasOtherNetworks }) {
  const { creator, creatorId, videos, cost } = row;
  const hasGaps =
    videos.total === 0 || !row.complete || videos.viewsHidden + videos.likesHidden > 0;
  const figures = [
    count(videos.total),
    count(row.impressions),
    count(row.engagements),
    percent(row.engagementRate),
    ...(priced ? [money(cost?.total, currency), money(cost?.cpm, currency)] : []),
    ...(withSales ? [revenueInWords(cost?.sales, currency)] : []),
    ...(withSales && priced ? [roasInWords(cost?.sales)] : []),
  ];
  return {
    name: creator ?? 'Unknown creator',
    link: forTeam && creatorId && `/creator/${creatorId}`,
    notes: [
      forTeam && hasGaps && completeness(row, hasOtherNetworks),
      priced && !cost?.complete && cost?.total !== null && 'Cost partly unknown',
      cost?.sales && ordersInWords(cost.sales, currency),
    ].filter(Boolean),
    cells: figures.map(cell),
  };
}

/**
 * Whether its amount is agreed, and it still waits for a video or a window.
 * @param {Pick<Report['deals'][number], 'agreed' | 'state'>} deal
 */
export function needsEnding({ agreed, state }) {
  return agreed?.owed !== undefined && (state === 'booked' || state === 'running');
}

/**
 * Whether past readings could settle it. They cannot where its revenue is what is missing.
 * @param {Pick<Report['deals'][number], 'state' | 'commission' | 'sales'>} deal
 */
export function needsReadings({ state, commission, sales }) {
  return state === 'unresolved' && (commission?.percent === undefined || sales?.complete !== false);
}

/**
 * What was expected of a deal, beside what came. While its views can grow, no share is given.
 * @param {Pick<Report['deals'][number], 'estimatedViews' | 'views' | 'state'>} deal
 */
export function expectedInWords({ estimatedViews, views, state }) {
  if (estimatedViews === undefined) return '';
  const isOver = state === 'settled' || state === 'unresolved';
  if (!isOver || views === null || estimatedViews === 0) return `${count(estimatedViews)} expected`;
  return `${count(Math.round((100 * views) / estimatedViews))}% of the ${count(estimatedViews)} expected`;
}

/** @type {(deal: Report['deals'][number], currency: string | null) => (string | false | 0)[]} */
function notesOnAmount({ agreed, lines, owed, state, range, paid, balance }, currency) {
  // A reader of the client's prices is not told how an amount comes about.
  if (!lines) return [];
  const isCapped = lines.some(({ kind }) => kind === 'cap');
  const basis =
    agreed?.owed !== undefined
      ? 'as agreed'
      : isCapped
        ? 'at the cap'
        : state === 'running' && owed !== null && 'so far';
  return [
    basis,
    rangeInWords(range, currency),
    paid !== undefined && paid !== 0 && (balance === 0 ? 'paid' : `${money(paid, currency)} paid`),
  ];
}

/**
 * @param {Report['deals'][number]} deal
 * @param {View} view
 * @param {Set<string>} gone the videos that are unavailable
 */
export function dealLine(deal, { priced, currency, forTeam, now }, gone) {
  const { videos, flags = [] } = deal;
  const pills = flags.map(flagOnPage).map(({ tone, label }) => ({ tone, label }));
  const goneCount = videos.filter((id) => gone.has(id)).length;
  const isFlagged = flags.some(
    ({ code }) => code === 'video_unavailable' || code === 'never_public',
  );
  if (goneCount > 0 && !isFlagged) {
    const which =
      videos.length === 1 ? 'Post' : `${count(goneCount)} of ${count(videos.length)} posts`;
    pills.push({ tone: 'bad', label: `${which} unavailable` });
  }
  return {
    deal,
    name: dealName(deal, deal.evidence[0]?.title),
    pills,
    delivery: deliveryRows(deal, now),
    // A reader of the client's prices is given no terms and no lines.
    price: priced && deal.lines && priceInWords(deal, currency),
    expected: expectedInWords(deal),
    isHeld: deal.evidence.some(({ basis, leftOut }) => basis === 'pending' && leftOut),
    needsEnding: forTeam && needsEnding(deal),
    needsReadings: needsReadings(deal),
    notesOnAmount: priced ? notesOnAmount(deal, currency).filter(Boolean) : [],
  };
}
