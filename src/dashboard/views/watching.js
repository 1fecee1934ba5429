import { awaitedOn } from '../../deals/deliverables.js';
import { identifiesSponsor } from '../../deals/watching/descriptions/search.js';
import {
  REASONS,
  uploadsCountFrom,
  watchedChannel,
  watchesOf,
} from '../../deals/watching/watch.js';
import { videoUrl } from '../../networks/links.js';
import { MAIN_NETWORK, networkOf } from '../../networks/networks.js';
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { SECOND } from '../../platform/time.js';
import { readsAccounts } from '../../tracking/accounts/refresh-queries.js';
import { loadNeighbours } from '../../videos/reading-queries.js';
import { absencesInWords, checkOnPage } from './check-words.js';

/** @import { Deal } from '../../deals/deal.js' */
/** @import { Watched } from '../../deals/watching/watch.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** @typedef {{ archived: boolean, isReading: boolean }} Setting of its campaign, and of the service */

const MOST_POINTS = 90;
const MOST_LOOKUPS = 3000;
const MOST_CHECKS = 200;
const MOST_REPLACEABLE = 5;

/**
 * The views that count toward a deal, over time. Each video stops at its own deadline.
 * @param {Queries} db
 * @param {Deal} deal
 */
async function chartOf(db, { terms, standing, parts }) {
  const read = parts.filter(
    ({ video, deadline, place }) =>
      deadline !== null && video.oldestAt !== null && (!place || place.counted),
  );
  const deadline = Math.max(...read.map((part) => Number(part.deadline)));
  const from = Math.min(...read.map(({ video }) => Number(video.oldestAt)));
  const to = Math.min(deadline, Math.max(...read.map(({ video }) => video.readAt ?? 0)));
  if (!(from < to)) return null;

  const steps = Math.max(2, Math.min(MOST_POINTS, Math.floor(MOST_LOOKUPS / read.length)));
  const times = Array.from({ length: steps + 1 }, (_, step) =>
    Math.round(from + ((to - from) * step) / steps),
  );
  const neighbours = await loadNeighbours(
    db,
    times.flatMap((moment) => read.map(({ video }) => ({ videoId: video.id, moment: moment + 1 }))),
  );
  const points = times.map((at, step) => {
    const counts = read.map(({ deadline: own, figure }, place) => {
      if (figure && Number(own) <= at) return figure.views;
      const { before, after } = neighbours[step * read.length + place];
      if (!before) return 0;
      return (
        before.views +
        (after ? ((after.views - before.views) * (at - before.at)) / (after.at - before.at) : 0)
      );
    });
    const views = counts.includes(null)
      ? null
      : Math.round(counts.reduce((sum, count) => Number(sum) + Number(count), 0) ?? 0);
    return [Math.round(at / SECOND), views];
  });
  return {
    points,
    deadline: Math.round(deadline / SECOND),
    guarantee: terms.guaranteedViews ?? null,
    forecast: standing.forecast ?? null,
  };
}

/**
 * @param {Watched} watched
 * @param {Setting} setting
 */
function watchStateOf(watched, { archived, isReading }) {
  const { deal, network, watch } = watched;
  if (!watchedChannel(watched)) return 'over';
  if (archived) return 'archived';
  if (network === ACCOUNT_NETWORK && !isReading) return 'off';
  if (watch.fault) return 'failing';
  return awaitedOn(deal, network) > 0 ? 'awaiting' : 'complete';
}

/**
 * @param {Watched} watched
 * @param {Deal['parts']} parts
 * @param {Setting} setting
 */
function uploadsOf(watched, parts, setting) {
  const { deal, network, watch } = watched;
  const { suggestions } = watch;
  const state = watchStateOf(watched, setting);
  const account = network.accounts && deal.terms[network.accounts.term];
  if (!account || (state === 'over' && suggestions.length === 0)) return [];
  const isComplete = awaitedOn(deal, network) === 0;
  const videos = parts
    .filter(({ video }) => networkOf(video.id) === network)
    .map(({ video: { id, title, status } }) => ({
      video: id,
      name: title ?? id,
      isGone: status === 'unavailable',
    }));
  return {
    id: network === MAIN_NETWORK ? 'uploads' : `uploads-${network.name}`,
    heading: network === MAIN_NETWORK ? 'Uploads' : `Posts on ${network.label}`,
    account,
    state,
    isComplete,
    channelUrl: network.accounts?.linkTo(account),
    from: uploadsCountFrom(watched),
    findsItself: deal.terms.mustContain?.some(identifiesSponsor),
    needsDeliverables: network !== MAIN_NETWORK && !deal.terms.deliverables,
    howToTurnOn: ACCOUNT_NETWORK.reader.howToTurnOn,
    suggestions: suggestions.map((upload) => ({
      ...upload,
      name: upload.title ?? upload.video,
      why: upload.reason && !upload.nearMiss ? `${REASONS[upload.reason]}.` : '',
    })),
    // Those that have gone come first, and then the latest.
    replaceable: videos
      .filter(({ isGone }) => isGone || isComplete)
      .reverse()
      .sort((a, b) => Number(b.isGone) - Number(a.isGone))
      .slice(0, MOST_REPLACEABLE),
  };
}

/**
 * What a deal's page says of its uploads, its forecast, its checks and its gaps.
 * @param {Queries} db
 * @param {Deal} deal
 * @param {boolean} archived whether its campaign is
 */
export async function watchingOf(db, deal, archived) {
  const setting = { archived, isReading: await readsAccounts(db) };
  const checks = deal.parts.flatMap((part) => part.checks?.map((check) => ({ check, part })) ?? []);
  return {
    watches: watchesOf(deal.standing).flatMap((watched) => uploadsOf(watched, deal.parts, setting)),
    canForecast: deal.parts.every(
      ({ video, place }) => networkOf(video.id).hasForecast || place?.counted === false,
    ),
    chart: await chartOf(db, deal),
    checks: checks.slice(0, MOST_CHECKS).map(({ check, part }) => checkOnPage(check, part)),
    absences: new Map(deal.parts.map((part) => [part.video.id, absencesInWords(part)])),
    videoUrl,
  };
}
