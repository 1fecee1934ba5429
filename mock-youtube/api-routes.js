import { answerQuery, askedFor, sampleReply } from './queries.js';
import { REFUSALS } from './refusals.js';
import { FAULTS, sendJson } from './replies.js';
import { sendWhenDue } from './timing.js';

/** @import { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Query } from './queries.js' */
/** @import { Method } from './resources.js' */

const VIDEOS_PATH = '/youtube/v3/videos';

/**
 * @param {FastifyInstance} app
 * @param {import('./world.js').World} world
 * @param {readonly string[]} keys the keys to accept; any key, if there are none
 */
export function addApiRoutes(app, world, keys) {
  const { state } = world;

  /** @param {unknown} key */
  function checkKey(key) {
    if (!key) return REFUSALS.key_missing;
    return keys.length === 0 || keys.includes(String(key)) ? undefined : REFUSALS.key_invalid;
  }

  /**
   * @param {Method} method
   * @param {FastifyRequest} request
   * @param {FastifyReply} reply
   */
  function answer(method, request, reply) {
    const query = /** @type {Query} */ (request.query);
    /** @type {import('./world.js').Call} */
    const call = { method, ids: askedFor(method, query), at: world.now(), status: null };
    world.record(call);
    // A call that goes on to fail is charged too, once its key names a project to charge.
    const refusal =
      checkKey(request.headers['x-goog-api-key'] || query.key) ??
      state.quota.charge(method, call.at);
    const fault = world.takeFault(method, call.ids);

    sendWhenDue(world, reply, () => {
      call.status = fault
        ? FAULTS[fault](reply)
        : sendJson(reply, refusal ?? answerQuery(world, method, call.ids, query));
    });
  }

  app.get(VIDEOS_PATH, (request, reply) => {
    if (request.url !== VIDEOS_PATH) return answer('videos', request, reply);
    // The one departure from the real API, so that a load tool needs nothing but this URL.
    sendJson(reply, sampleReply(world));
  });
  app.get(`${VIDEOS_PATH}::batchGetStats`, (request, reply) => {
    answer('batchGetStats', request, reply);
  });
  for (const method of /** @type {const} */ (['channels', 'playlistItems'])) {
    app.get(`/youtube/v3/${method}`, (request, reply) => answer(method, request, reply));
  }
  app.setNotFoundHandler((_request, reply) => void sendJson(reply, REFUSALS.not_found));
}
