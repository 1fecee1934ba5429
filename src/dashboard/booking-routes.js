import { readChannelName } from '../estimates/channel-estimate.js';
import { estimateParameters } from '../estimates/estimate-routes.js';
import { headOfProblem } from '../platform/http/errors.js';
import { clientGone } from '../platform/http/requests.js';
import { idText } from '../platform/http/schemas.js';
import { Problem, fromPlain, toPlain } from '../platform/problems.js';
import { frameOf } from './frame.js';
import { lenient, sendHtml } from './html-replies.js';

/** @import { Lookups } from '../estimates/lookups.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */
/** @import { Look } from './views/estimate.js' */

/** These are told beside the form, so that what was typed stays. */
const TOLD_ON_PAGE = ['invalid_request', 'channel_not_found', 'estimate_unavailable', 'overloaded'];

/**
 * @param {Lookups} lookups
 * @param {string} typed
 * @returns {Promise<Look>}
 */
async function lookUp(lookups, typed) {
  if (typed.trim() === '') return {};
  let name;
  try {
    name = readChannelName(typed);
    return { name, seen: await lookups.requireChannel(name) };
  } catch (error) {
    if (!(error instanceof Problem) || !TOLD_ON_PAGE.includes(error.code)) throw error;
    return { name, problem: toPlain(error) };
  }
}

/**
 * The page of a channel's estimate. Unlike the other pages, it may have to ask YouTube first.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function bookingRoutes(app, parts) {
  const query = lenient({
    channel: estimateParameters.channel,
    format: estimateParameters.format,
    cpm: estimateParameters.cpm,
    campaign: idText,
    deal: idText,
  });

  app.get('/book', {
    config: { role: 'viewer' },
    schema: { querystring: query },
    async handler(request, reply) {
      const { channel = '', format, cpm = '', campaign, deal } = request.query;
      const look = await lookUp(parts.lookups, channel);
      const frame = await frameOf(parts, request);
      const html = await parts.jobs.run.estimatePage(
        { frame, typed: { channel, format, cpm, campaign, deal }, look, now: parts.now() },
        clientGone(reply),
      );
      if (look.problem) headOfProblem(reply, fromPlain(look.problem));
      return sendHtml(reply, html);
    },
  });
}
