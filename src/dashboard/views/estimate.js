import { findOutline, latestCollections } from '../../collections/collection-queries.js';
import { ACCURACY } from '../../estimates/accuracy.js';
import {
  USUAL_FORMAT,
  estimateChannel,
  formatInWords,
  readCpm,
} from '../../estimates/channel-estimate.js';
import { FEWEST_UPLOADS } from '../../estimates/estimate.js';
import { channelNames } from '../../estimates/lookup.js';
import { usableUploads } from '../../estimates/usable-uploads.js';
import { videoUrl } from '../../networks/links.js';
import { MAIN_NETWORK } from '../../networks/networks.js';
import { Problem } from '../../platform/problems.js';
import { DAY, SECOND } from '../../platform/time.js';
import { date, duration } from '../format.js';
import { inPlainWords } from '../plain-words.js';
import { render } from '../render.js';
import { findCreatorsBehind, pastDeals, proposalFor } from './booking.js';
import { uploadsChart } from './uploads-chart.js';

/** @import { ChannelEstimate, Question } from '../../estimates/channel-estimate.js' */
/** @import { ReadChannel } from '../../estimates/lookups.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { PlainProblem } from '../../platform/problems.js' */
/** @import { Frame } from '../frame.js' */

/** @typedef {{ channel: string, format?: string, cpm: string, campaign?: string, deal?: string }} Typed */

/**
 * What came of the channel that was typed. `name` is how a deal would store it.
 * @typedef {{ name?: string, seen?: ReadChannel, problem?: PlainProblem }} Look
 */

const MOST_CAMPAIGNS = 200;
const QUIET_AFTER = 90 * DAY;
const SMALL_CHANNEL_VIEWS = 10_000;
const LARGE_SHORT_VIEWS = 100_000;

/**
 * The campaigns to choose from, and the one that is chosen: by default the last edited.
 * @param {Queries} db
 * @param {string} [wanted]
 */
async function campaignChoice(db, wanted) {
  const latest = await latestCollections(db, MOST_CAMPAIGNS);
  const chosen = wanted ? await findOutline(db, wanted) : (latest[0] ?? null);
  const isUnlisted = chosen && !latest.some(({ id }) => id === chosen.id);
  return { campaigns: isUnlisted ? [chosen, ...latest] : latest, campaign: chosen };
}

/**
 * A CPM that cannot be used leaves only the price unknown.
 * @param {ReadChannel} seen
 * @param {Question} question
 * @param {string} typedCpm
 * @returns {{ estimate: ChannelEstimate, cpm?: number, isCpmUnusable?: boolean }}
 */
function pricedEstimate(seen, question, typedCpm) {
  const estimate = estimateChannel(seen, question);
  if (typedCpm.trim() === '') return { estimate };
  try {
    const cpm = readCpm(typedCpm);
    return { estimate: estimateChannel(seen, { ...question, cpm }), cpm };
  } catch (error) {
    if (error instanceof Problem) return { estimate, isCpmUnusable: true };
    throw error;
  }
}

/**
 * Why this estimate may be further off than most.
 * @param {ChannelEstimate} estimate
 * @param {ReadChannel} seen
 */
function cautionsAbout({ views, format }, { uploads, readAt }) {
  if (views === null) return [];
  const ofFormat = uploads.filter((upload) => upload.format === format);
  const latestAt = Math.max(...ofFormat.map(({ publishedAt }) => publishedAt));
  const cautions = [];
  if (readAt - latestAt > QUIET_AFTER) {
    cautions.push(
      `Their last ${formatInWords(format)} was on ${date(latestAt)}. After such a pause the audience may have changed, which the range does not allow for.`,
    );
  }
  if (views < SMALL_CHANNEL_VIEWS)
    cautions.push(
      'This is a small channel. In another test, on small channels, the error was twice the one given below.',
    );
  if (format === 'short' && views >= LARGE_SHORT_VIEWS) {
    cautions.push(
      'Shorts of large channels are the hardest to predict. The middle estimate was often off by a factor of two, and one in ten missed the guarantee.',
    );
  }
  return cautions;
}

/**
 * The other formats of which the channel has enough uploads, each with this page's address.
 * @param {ReadChannel} seen
 * @param {Typed} typed
 */
function otherFormats({ uploads, readAt }, { channel, format: shown, cpm, campaign }) {
  return Object.keys(MAIN_NETWORK.formats)
    .filter((format) => format !== shown)
    .filter((format) => usableUploads(uploads, format, readAt).length >= FEWEST_UPLOADS)
    .map((format) => ({
      noun: formatInWords(format),
      link: `/book?${new URLSearchParams({ channel, format, cpm, ...(campaign && { campaign }) })}`,
    }));
}

/** @param {PlainProblem} problem */
function problemInWords({ code, detail, extra }) {
  const [entry] = extra.errors ?? [];
  if (entry)
    return {
      title: 'That names no channel',
      detail: `${entry.reason.replace(/^./, (first) => first.toUpperCase())}.`,
    };
  const words = inPlainWords({ code, message: detail, extra });
  const wait = extra.retryAfter ? ` Try again in ${duration(extra.retryAfter * SECOND)}.` : '';
  return { title: words.title, detail: code === 'overloaded' ? detail : detail + wait };
}

/**
 * A channel's estimate, the team's deals with its creator, and the way to another.
 * @param {Queries} db
 * @param {{ frame: Frame, typed: Typed, look: Look, now: number }} request
 */
export async function estimatePage(db, { frame, typed: given, look, now }) {
  const { name, seen, problem } = look;
  const format = given.format ?? USUAL_FORMAT;
  const typed = { ...given, format };
  const { campaigns, campaign } = await campaignChoice(db, typed.campaign);
  const creators = name ? await findCreatorsBehind(db, name, seen) : null;
  const page = {
    ...{ frame, typed, campaigns, campaign, now },
    formats: MAIN_NETWORK.formats,
    problem: problem && problemInWords(problem),
    past: creators && (await pastDeals(db, creators.theirs)),
  };
  if (!name || !seen || !creators) return render('estimate', page);

  const currency = campaign?.currency ?? null;
  const priced = pricedEstimate(seen, { channel: name, format, currency }, typed.cpm);
  const { estimate } = priced;
  return render('estimate', {
    ...{ ...page, ...priced, currency },
    channel: { name: seen.handle ?? name, link: channelNames.linkTo(seen.id) },
    noun: formatInWords(format),
    accuracy: ACCURACY[format],
    cautions: cautionsAbout(estimate, seen),
    otherFormats: otherFormats(seen, typed),
    chart: uploadsChart(estimate),
    uploads: estimate.uploads.map((upload) => ({ ...upload, link: videoUrl(upload.video) })),
    proposal:
      campaign && (await proposalFor(db, { campaign, creators, estimate, deal: typed.deal })),
  });
}
