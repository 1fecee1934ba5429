// The rows and figures of a campaign's page, in the words that its templates print.
import { networkNamed } from '../../networks/networks.js';
import {
  UNKNOWN,
  count,
  date,
  dealName,
  money,
  percent,
  rangeInWords,
  some,
  time,
} from '../format.js';
import { deliveryRows } from './delivery-words.js';
import { completeness, flagOnPage } from './notices.js';
import { ordersInWords, revenueInWords, roasInWords } from './sales.js';
import { priceInWords } from './term-words.js';

/** @import { Cost } from '../../deals/cost.js' */
/** @import { Report } from '../../reports/report.js' */
/** @import { ShownFigure } from '../../videos/milestones.js' */

/** @typedef {{ priced: boolean, withSales: boolean, currency: string | null, forTeam: boolean, gone: Set<string>, now: number, hasOtherNetworks: boolean }} Context */

/** Sums of amounts can differ from the total by a rounding error of floating point. */
const NOISE = 0.001;

/**
 * What stands under the total cost.
 * @param {Cost} cost
 * @param {{ unknownAmounts?: number | false, dealCount: number }} facts
 */
export function costNote({ currency, complete, total, booked, paid, exposure, proposed }, facts) {
  const canRise = Number(exposure) > Number(total) + booked + NOISE;
  const notes = [
    !complete && `${some(Number(facts.unknownAmounts), 'amount')} unknown`,
    booked > 0 && `${money(booked, currency)} more is booked`,
    paid && `${money(paid, currency)} paid`,
    canRise && `at most ${money(exposure, currency)} in all`,
    proposed > 0 && `${money(proposed, currency)} is proposed`,
  ];
  return notes.filter(Boolean).join(' · ') || `for ${some(facts.dealCount, 'deal')}`;
}

/**
 * A row for each network, where the campaign has a post off the main one.
 * @param {Report['stats']} stats
 */
export function networkLines({ networks = {} }) {
  return Object.entries(networks).map(([name, totals]) => {
    const { videos, entered, asOf } = totals;
    const notes = [
      videos.pending > 0 && `${count(videos.pending)} with no count yet`,
      entered > 0 && `${count(entered)} with counts entered by hand`,
      asOf && `as of ${time(asOf)}`,
    ];
    const { label, viewsNote } = networkNamed(name) ?? {};
    return { ...totals, label, viewsNote, note: notes.filter(Boolean).join(' · ') };
  });
}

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
    title: video.title ?? video.id,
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
 * @param {Context} context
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
      hasGaps && completeness(row, hasOtherNetworks),
      priced && !cost?.complete && cost?.total !== null && 'Cost partly unknown',
      cost?.sales && ordersInWords(cost.sales, currency),
    ].filter(Boolean),
    cells: figures.map((text) => ({ text, known: text !== UNKNOWN })),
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
function notesOnAmount({ agreed, lines, state, range, paid, balance }, currency) {
  const isCapped = lines.some(({ kind }) => kind === 'cap');
  const basis =
    agreed?.owed !== undefined
      ? 'as agreed'
      : isCapped
        ? 'at the cap'
        : state === 'running' && 'so far';
  return [
    basis,
    rangeInWords(range, currency),
    paid !== undefined && paid !== 0 && (balance === 0 ? 'paid' : `${money(paid, currency)} paid`),
  ];
}

/**
 * @param {Report['deals'][number]} deal
 * @param {Context} context
 */
export function dealLine(deal, { priced, currency, forTeam, gone, now }) {
  const { videos, flags = [] } = deal;
  const pills = flags.map(flagOnPage).map(({ tone, label }) => ({ tone, label }));
  const goneCount = videos.filter((id) => gone.has(id)).length;
  const isFlagged = flags.some(
    ({ code }) => code === 'video_unavailable' || code === 'never_public',
  );
  if (goneCount > 0 && !isFlagged) {
    const which =
      videos.length === 1 ? 'Video' : `${count(goneCount)} of ${count(videos.length)} videos`;
    pills.push({ tone: 'bad', label: `${which} unavailable` });
  }
  return {
    deal,
    name: dealName(deal, deal.evidence[0]?.title),
    pills,
    delivery: deliveryRows(deal, now),
    price: priced && priceInWords(deal, currency),
    expected: expectedInWords(deal),
    isHeld: deal.evidence.some(({ basis, leftOut }) => basis === 'pending' && leftOut),
    needsEnding: forTeam && needsEnding(deal),
    needsReadings: needsReadings(deal),
    notesOnAmount: priced ? notesOnAmount(deal, currency).filter(Boolean) : [],
  };
}
