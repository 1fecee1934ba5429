import { pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson, timeParameter } from '../platform/http/requests.js';
import {
  closed,
  dateTime,
  firstId,
  inPath,
  listOf,
  orNull,
  record,
  text,
  timeText,
  whole,
  wholeOrNull,
  yesNo,
} from '../platform/http/schemas.js';
import { badParameter } from '../platform/problems.js';
import { entrySchema, networkName, videoId, videoParameter } from '../videos/video-input.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { App } from '../platform/http/fastify.js' */

const tags = ['Time'];
const range = { from: timeText, to: timeText, ...paging };
const step = /** @type {const} */ ({
  title: 'Step',
  type: 'string',
  enum: ['day', 'hour'],
  default: 'day',
});

const countingChanges = listOf(record('CountingChange', { from: text, to: text, change: text }));
const point = record('History', {
  at: dateTime,
  impressions: wholeOrNull,
  engagements: wholeOrNull,
  counted: whole,
});
const reading = record('Reading', {
  at: dateTime,
  views: wholeOrNull,
  likes: wholeOrNull,
  comments: wholeOrNull,
  imported: yesNo,
  entered: orNull(entrySchema),
});

/** @param {{ from?: string, to?: string }} query */
function rangeIn(query) {
  const [from, to] = [timeParameter('from', query.from), timeParameter('to', query.to)];
  if (Number(from) > Number(to)) throw badParameter('?from', query.from, 'from is later than to');
  return { from, to };
}

/**
 * @param {App} app
 * @param {{ jobs: Jobs<Omit<typeof import('./history.js'), 'pointsIn'>>, now: () => number }} parts
 */
export async function historyRoutes(app, { jobs, now }) {
  app.get('/collections/:id/history', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getHistory',
      tags,
      summary: "Totals over time, for the collection's present videos",
      params: inPath({ id: firstId }),
      querystring: closed({ ...range, step, network: networkName }),
      response: { 200: pageSchema(point, { countingChanges }) },
    },
    async handler({ params: { id }, query }, reply) {
      const request = { id, ...query, ...rangeIn(query), now: now() };
      return sendJson(reply, await jobs.json.collectionHistory(request, clientGone(reply)));
    },
  });

  app.get('/videos/:videoId/history', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getVideoHistory',
      tags,
      summary: "A video's readings, oldest first",
      params: inPath({ videoId }),
      querystring: closed(range),
      response: { 200: pageSchema(reading, { countingChanges }) },
    },
    async handler({ params, query }, reply) {
      const id = videoParameter(params.videoId);
      const request = { id, ...query, ...rangeIn(query), now: now() };
      return sendJson(reply, await jobs.json.videoHistory(request, clientGone(reply)));
    },
  });
}
