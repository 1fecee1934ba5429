import { choiceParameters, id } from '../../http/request-schemas.js';
import { bytesOf } from '../../http/routes/route.js';
import { isJson } from '../../http/uploads.js';
import { Problem, toPlain } from '../../problems.js';
import { SHEET_CHOICES } from '../../sheets/choices.js';
import { render } from '../render.js';
import { page, sendHtml, viewsThrough } from './page.js';
import { reportRoutes, searchText } from './report.js';

/**
 * The campaign manager's pages. None of them writes: their scripts call the API.
 * @type {import('../../http/routes/route.js').Routes}
 */
export function dashboardRoutes(app, services) {
  const { config, editor, runJob, storeHealth, now } = services;
  const view = viewsThrough(runJob);
  const frame = { source: config.source, navigation: true, signOut: config.apiToken !== null };
  const one = { params: { id, dealId: id } };

  page(app, 'GET /', { query: { q: searchText, after: id } }, async ({ query }, reply) =>
    sendHtml(
      reply,
      await view('campaignList', { frame, q: query.q, after: query.after, now: now() }),
    ),
  );

  page(app, 'GET /new', {}, (_, reply) => sendHtml(reply, render('new', { frame })));

  reportRoutes(app, services, {
    path: '/campaigns/:id',
    description: one,
    readerOf: async ({ params: { id } }) => ({ id, base: `/campaigns/${id}`, costs: true, frame }),
  });

  for (const [path, name] of /** @type {const} */ ([
    ['edit', 'editForm'],
    ['new-deal', 'dealForm'],
    ['deals/:dealId', 'dealForm'],
    ['links', 'shareLinks'],
  ])) {
    page(app, `GET /campaigns/:id/${path}`, one, async ({ params }, reply) =>
      sendHtml(
        reply,
        await view(name, { id: params.id, dealId: params.dealId, frame, now: now() }),
      ),
    );
  }

  const sheetQuery = { skipInvalid: { type: 'boolean' }, ...choiceParameters(SHEET_CHOICES) };
  page(
    app,
    'POST /campaigns/:id/preview',
    { ...one, query: sheetQuery },
    async (request, reply) => {
      const { skipInvalid, ...choices } = request.query;
      const { params, headers } = request;
      const sheet = { bytes: bytesOf(request), contentType: 'text/csv', choices, skipInvalid };
      if (isJson(sheet.bytes, sheet.contentType))
        throw new Problem('invalid_sheet', 'This is JSON. Give a sheet or a list of links.');
      // Forced, to show all that would go. Saving is not, and so asks about settled deals.
      const target = {
        id: params.id,
        ifMatch: headers['if-match'],
        ifNoneMatch: headers['if-none-match'],
        dryRun: true,
        force: true,
      };
      const trial = await editor.put(target, sheet).then(
        ({ body }) => ({ body }),
        (error) => {
          if (!(error instanceof Problem) || error.status >= 500) throw error;
          return { problem: toPlain(error) };
        },
      );
      return sendHtml(
        reply,
        await view('importPreview', { id: params.id, isNew: !target.ifMatch, ...sheet, ...trial }),
      );
    },
  );

  page(app, 'GET /service', {}, async (_, reply) => {
    const status = await runJob('status', {
      dailyQuota: config.limits.dailyQuota,
      webhooks: config.webhookUrl !== null,
      now: now(),
    });
    return sendHtml(reply, render('status', { ...status, store: storeHealth(), frame }));
  });
}
