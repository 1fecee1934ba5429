import { badEntries } from '../../problems.js';
import { READING_CHOICES } from '../../sheets/choices.js';
import { eventsPage } from '../../stats/lists.js';
import * as replies from '../reply-schemas.js';
import { choiceParameters, flag, paging, readingsBody, time, videoId } from '../request-schemas.js';
import { bytesOf, route, sendJson, timeIn, videoIn } from './route.js';

const tag = 'Time';
const range = { from: time, to: time, ...paging };

/** @param {import('./route.js').Request} request */
function rangeIn(request) {
  const [from, to] = [timeIn(request, 'from'), timeIn(request, 'to')];
  if (from !== undefined && to !== undefined && from > to) {
    throw badEntries('invalid_request', [
      { pointer: '?from', value: request.query.from, reason: 'from is later than to' },
    ]);
  }
  return { from, to, after: request.query.after, limit: request.query.limit };
}

/** @type {import('./route.js').Routes} */
export function timeRoutes(app, { db, editor, runJob, write, now }) {
  route(
    app,
    'GET /collections/:id/history',
    {
      tag,
      summary: "Totals over time, for the collection's present videos",
      query: { ...range, step: { type: 'string', enum: ['day', 'hour'], default: 'day' } },
      replies: { 200: replies.history },
    },
    async (request, reply) =>
      sendJson(
        reply,
        await runJob('collectionHistory', {
          id: request.params.id,
          step: request.query.step,
          ...rangeIn(request),
          now: now(),
        }),
      ),
  );

  route(
    app,
    'GET /collections/:id/events',
    {
      tag,
      summary: "Events, oldest first; `after` takes any event's id",
      query: paging,
      replies: { 200: replies.page(replies.event) },
    },
    ({ params, query }) =>
      eventsPage(db, { id: params.id, after: query.after, limit: query.limit }),
  );

  route(
    app,
    'GET /videos/:videoId/history',
    {
      tag,
      summary: "A video's readings, oldest first",
      params: { videoId },
      query: range,
      replies: { 200: replies.readings },
    },
    async (request, reply) =>
      sendJson(
        reply,
        await runJob('videoHistory', { id: videoIn(request), ...rangeIn(request), now: now() }),
      ),
  );

  route(
    app,
    'POST /readings',
    {
      tag,
      summary: 'Import past readings of tracked videos, from JSON or a sheet',
      query: { dryRun: flag('Store nothing'), ...choiceParameters(READING_CHOICES) },
      body: readingsBody,
      sheets: true,
      replies: { 200: replies.importedReadings },
    },
    async (request, reply) => {
      const { dryRun, ...choices } = request.query;
      return sendJson(
        reply,
        await editor.importReadings({
          bytes: bytesOf(request),
          contentType: request.headers['content-type'],
          choices,
          dryRun,
        }),
      );
    },
  );

  route(
    app,
    'DELETE /videos/:videoId/readings',
    {
      tag,
      summary: 'Remove an imported reading',
      params: { videoId },
      query: { at: time },
      required: ['at'],
      replies: { 204: null },
    },
    async (request, reply) => {
      await write('removeReading', {
        video: videoIn(request),
        at: Number(timeIn(request, 'at')),
        now: now(),
      });
      return reply.code(204).send();
    },
  );
}
