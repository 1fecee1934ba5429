import { sendJson } from '../mock-youtube/replies.js';
import { sendWhenDue } from '../mock-youtube/timing.js';
import { answerDiscovery } from './discovery.js';
import { FAULTS } from './faults.js';
import { findHandle } from './fields.js';
import { REFUSALS } from './refusals.js';

/** @import { FastifyInstance, FastifyReply } from 'fastify' */
/** @import { Answer } from './refusals.js' */

export const VERSION = 'v27.0';

const SCOPES = ['instagram_basic', 'instagram_manage_insights', 'pages_read_engagement'];

/**
 * @param {FastifyInstance} app
 * @param {import('./world.js').World} world
 * @param {{ callsPerHour: number, tokens: readonly string[], accountId?: string }} rules
 */
export function addApiRoutes(app, world, { callsPerHour, tokens, accountId }) {
  const { state } = world;

  /** @param {unknown} token */
  function checkToken(token) {
    if (!token) return REFUSALS.token_missing;
    if (tokens.length > 0 && !tokens.includes(String(token))) return REFUSALS.token_invalid;
    return world.now() >= (state.tokenExpiresAt ?? Infinity) ? REFUSALS.token_expired : undefined;
  }

  /** @param {number} callsInHour */
  function writeUsage(callsInHour) {
    const used = Math.floor((100 * callsInHour) / Math.max(1, callsPerHour));
    return JSON.stringify({
      call_count: state.shownUsage ?? used,
      total_cputime: state.shownUsage ?? Math.floor(used / 4),
      total_time: state.shownUsage ?? Math.floor(used / 2),
    });
  }

  /**
   * Counts a call, and answers it unless its token, the hour's limit or a fault stands in the way.
   * @param {FastifyReply} reply
   * @param {{ token: unknown, account: string | null }} asked
   * @param {() => Answer} answer
   */
  function serve(reply, { token, account }, answer) {
    /** @type {import('./call-log.js').Call} */
    const call = { account, at: world.now(), status: null };
    const callsInHour = state.calls.record(call);
    const badToken = checkToken(token);
    const throttled = callsInHour > callsPerHour ? REFUSALS.app_throttled : undefined;
    const fault = world.takeFault(account);

    sendWhenDue(world, reply, () => {
      // Without a good token there is no app whose usage could be told.
      if (!badToken) reply.raw.setHeader('x-app-usage', writeUsage(callsInHour));
      call.status = fault
        ? FAULTS[fault](reply)
        : sendJson(reply, badToken ?? throttled ?? answer());
    });
  }

  /**
   * @param {unknown} token
   * @returns {Answer}
   */
  function describeToken(token) {
    if (!token) return REFUSALS.unsupported_field;
    const isValid = !checkToken(token);
    const data = {
      is_valid: isValid,
      expires_at: Math.floor((state.tokenExpiresAt ?? 0) / 1000),
      data_access_expires_at: 0,
      scopes: isValid ? SCOPES : [],
    };
    return { code: 200, body: { data } };
  }

  app.get(`/${VERSION}/debug_token`, (request, reply) => {
    const query = /** @type {Record<string, unknown>} */ (request.query);
    const asked = { token: query.access_token, account: null };
    serve(reply, asked, () => describeToken(query.input_token));
  });

  app.get(`/${VERSION}/:id`, (request, reply) => {
    const { id } = /** @type {{ id: string }} */ (request.params);
    const query = /** @type {Record<string, unknown>} */ (request.query);
    const fields = String(query.fields ?? 'id');
    const isOwn = accountId === undefined ? /^\d+$/.test(id) : id === accountId;
    serve(reply, { token: query.access_token, account: findHandle(fields) }, () =>
      isOwn ? answerDiscovery(world, id, fields) : REFUSALS.unknown_object,
    );
  });

  app.setNotFoundHandler((_request, reply) => void sendJson(reply, REFUSALS.unknown_object));
}
