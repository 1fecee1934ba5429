// What a campaign's overview and a client's report open with.
import { networkNamed } from '../../networks/networks.js';
import { sumAmounts } from '../../platform/money.js';
import { postTitle } from '../../videos/post-title.js';
import { cell, count, formatMark, money, percent, some } from '../format.js';

/** @import { Cost, CostSums } from '../../deals/cost.js' */
/** @import { Plan } from '../../deals/plan.js' */
/** @import { Report } from '../../reports/report.js' */
/** @import { RowFinders, View } from './tables.js' */

/** @type {(...notes: unknown[]) => string} */
const joined = (...notes) => notes.filter(Boolean).join(' · ');

/** @type {(label: string, text: string, ...notes: unknown[]) => { label: string, text: string, known: boolean, note: unknown[] }} */
const figure = (label, text, ...notes) => ({ label, ...cell(text), note: notes.filter(Boolean) });

/** @type {(part: number, whole: number) => number} in per cent, for the width of a bar */
const widthOf = (part, whole) => (whole > 0 ? Math.min(100, (100 * part) / whole) : 0);

/**
 * A total of 0 says nothing while some amounts are unknown: it is that of deals which have not begun.
 * @param {Pick<Cost, 'total' | 'complete'>} cost
 */
export function hasKnownCost({ total, complete }) {
  return complete || Boolean(total);
}

/**
 * Whether its creators may yet earn more. A client's fixed price is billed before they have.
 * @param {Pick<Cost, 'total' | 'exposure'>} cost
 */
export function canGrow({ total, exposure }) {
  return exposure !== total;
}

/**
 * @param {Report['stats']} stats
 * @param {Pick<View, 'priced' | 'currency'>} view
 */
export function headlineFigures(stats, { priced, currency }) {
  const { impressions, engagements, engagementRate, likes, comments, videos, cost } = stats;
  const reach = [
    figure('Views', count(impressions), `across ${some(videos.counted, 'post')}`),
    figure(
      'Engagements\u00a0*',
      count(engagements),
      likes !== null && some(likes, 'like'),
      comments !== null && some(comments, 'comment'),
    ),
    figure('Engagement rate\u00a0*', percent(engagementRate), 'where likes are shown'),
  ];
  if (!cost || !priced) return reach;
  const { total, complete, booked, cpm, cpe } = cost;
  return reach.concat(
    figure(
      'Cost\u00a0*',
      money(hasKnownCost(cost) ? total : null, currency),
      !complete && 'not known for every deal',
      booked > 0 && `+ ${money(booked, currency)} booked`,
    ),
    figure(
      'CPM to date\u00a0*',
      money(cpm, currency),
      cpe !== null && `${money(cpe, currency, cpe < 0.1 ? 2 : 0)} per engagement`,
    ),
  );
}

/**
 * The rest of what the team is told of a campaign's money. Only what has a figure is listed.
 * @param {Cost} cost
 * @param {CostSums} sums
 */
export function moneyFigures(cost, { deals = 0, withBilled = 0, withMargin = 0 }) {
  const { currency, budget, committed, exposure, proposed, billed, margin } = cost;
  /** @type {(known: number) => string | false} */
  const coverage = (known) => known < deals && `${count(known)} of ${some(deals, 'deal')}`;
  const canRise = exposure !== null && sumAmounts([exposure, -(committed ?? 0)]).gt(0);
  const rows = [
    figure('Paid', money(cost.paid, currency)),
    canRise && figure('At most', money(exposure, currency), 'if every deal reaches its cap'),
    budget === null && proposed > 0 && figure('Proposed', money(proposed, currency)),
    figure(
      'Window CPM\u00a0*',
      money(cost.windowCpm, currency),
      'where amount and views are known',
    ),
    figure('Billed to the client', money(billed, currency), coverage(withBilled)),
    figure(
      canGrow(cost) ? 'Margin so far' : 'Margin',
      money(margin, currency),
      coverage(withMargin) || (billed && `${percent(Number(margin) / billed)} of what is billed`),
    ),
  ];
  return rows.flatMap((row) => (row && row.known ? row : []));
}

/**
 * Those with the most views.
 * @param {RowFinders['videos']} findPosts
 * @param {number} limit
 */
export async function bestPosts(findPosts, limit) {
  const wanted = { order: 'views', descending: true, offset: 0, limit };
  const { rows } = await findPosts({ ...wanted, valueOf: (post) => post.views });
  const best = rows.filter(({ views }) => views);
  return best.map((post) => ({
    title: postTitle(post),
    url: post.url,
    note: joined(post.creator ?? post.channelTitle, formatMark(post.format, post.network)),
    text: count(post.views),
    rate: post.engagementRate !== null && percent(post.engagementRate),
    width: widthOf(Number(post.views), Number(best[0].views)),
  }));
}

/**
 * A bar for each network, where the campaign has a post off the main one.
 * @param {Report['stats']} stats
 */
export function networkBars({ networks = {}, impressions, cost }) {
  const currency = cost?.currency ?? null;
  const bars = Object.entries(networks).map(([name, own]) => {
    const { videos, entered, engagements } = own;
    const { total = null, cpm = null } = own.cost ?? {};
    return {
      title: networkNamed(name)?.label,
      text: own.impressions === null ? '' : count(own.impressions),
      width: widthOf(own.impressions ?? 0, impressions ?? 0),
      note: joined(
        some(videos.total, 'post'),
        videos.pending > 0 && `${count(videos.pending)} with no count yet`,
        engagements !== null && some(engagements, 'engagement'),
        total !== null && money(total, currency),
        cpm !== null && `${money(cpm, currency)} CPM`,
        entered > 0 && `${count(entered)} entered by hand`,
      ),
    };
  });
  if (bars.length === 0) return null;
  const notes = [
    'A view means something different on each network.',
    ...Object.keys(networks).flatMap((name) => networkNamed(name)?.viewsNote ?? []),
  ];
  if (cost?.unsplit) {
    notes.push(
      `${money(cost.unsplit, currency)} of the cost is in no network’s figures: it is for what has no link, or for deals on several networks that do not split it.`,
    );
  }
  return { bars, note: notes.join(' ') };
}

/**
 * What was delivered, against what was agreed.
 * @param {Plan | null} plan
 */
export function planBars(plan) {
  if (!plan) return [];
  const { agreed, delivered, guarantees, guaranteesMet, guaranteesMissed } = plan;
  const { viewsDelivered, viewsGuaranteed } = plan;
  const undecided = guarantees - guaranteesMet - guaranteesMissed;
  /** @type {(label: string, part: number, whole: number, ...notes: unknown[]) => object[]} */
  const bar = (label, part, whole, ...notes) =>
    whole > 0 ? [{ label, part, whole, isMet: part >= whole, note: joined(...notes) }] : [];
  return [
    ...bar('Delivered', delivered, agreed),
    ...bar(
      'Guaranteed views',
      viewsDelivered,
      viewsGuaranteed,
      `${count(Math.floor((100 * viewsDelivered) / viewsGuaranteed))}%, over the deals that have begun`,
    ),
    ...bar(
      'Guarantees met',
      guaranteesMet,
      guarantees,
      guaranteesMissed > 0 && `${count(guaranteesMissed)} missed`,
      undecided > 0 && `${count(undecided)} not decided`,
    ),
  ];
}
