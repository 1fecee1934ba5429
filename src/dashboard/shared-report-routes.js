import { hashOfSecret } from '../access/secrets.js';
import { findShare, shareTable } from '../access/share-queries.js';
import { hasExpired, noSuchLink, readerOfShare } from '../access/shares.js';
import { clientGone, sendJson } from '../platform/http/requests.js';
import { closed, idText, inPath, text } from '../platform/http/schemas.js';
import { EXPORT_FORMATS, sendExport, sendFile } from '../reports/export-reply.js';
import { awaitFirstReadings, tableParameters } from './campaign-routes.js';
import { forAnyone, knownIn, lenient, sendHtml } from './html-replies.js';

/** @import { Share } from '../access/shares.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

/** @typedef {{ id?: string, shareId?: string, secret?: string }} Params */

/**
 * A link's report, the data of its chart, and its exports.
 * @param {App} app
 * @param {DashboardParts} parts
 * @param {object} where
 * @param {string} where.path
 * @param {'anyone' | 'viewer'} where.role
 * @param {(params: Params) => Promise<{ share: Share, base: string }>} where.find
 */
function addReportRoutes(app, parts, { path, role, find }) {
  const { config, jobs, charts, storeHealth, now } = parts;
  const params = closed({ id: idText, shareId: idText, secret: text });

  /** @param {Params} address */
  async function visitOf(address) {
    const { share, base } = await find(address);
    // A creator's link opens nothing of the campaign.
    if (share.dealId) throw noSuchLink();
    const frozen = share.frozen ? share.id : undefined;
    return { ...readerOfShare(share), id: share.collectionId, note: share.note, base, frozen };
  }

  app.get(path, {
    config: { role },
    schema: { params, querystring: lenient(tableParameters) },
    async handler(request, reply) {
      const visit = await visitOf(request.params);
      if (!visit.frozen) await awaitFirstReadings(parts, visit.id);
      const args = {
        ...visit,
        query: knownIn(request.query, tableParameters),
        frame: { source: config.source },
        isPreview: role !== 'anyone',
        storeOk: storeHealth() === 'ok',
        now: now(),
      };
      return sendHtml(reply, await jobs.run.clientReport(args, clientGone(reply)));
    },
  });

  app.get(`${path}/chart.json`, {
    config: { role },
    schema: { params },
    async handler(request, reply) {
      const { id, frozen } = await visitOf(request.params);
      const unwanted = clientGone(reply);
      const json = frozen ? jobs.json.frozenChart({ frozen }, unwanted) : charts.load(id, unwanted);
      return sendJson(reply, await json);
    },
  });

  for (const format of EXPORT_FORMATS) {
    app.get(`${path}/report.${format}`, {
      config: { role },
      schema: { params },
      async handler(request, reply) {
        const visit = await visitOf(request.params);
        const { id, frozen } = visit;
        if (!frozen) return sendExport(reply, jobs, { ...visit, format, now: now() });
        const bytes = await jobs.run.frozenExport({ id, frozen, format }, clientGone(reply));
        return sendFile(reply, id, format, bytes);
      },
    });
  }
}

/**
 * All that a share link opens. The link is looked up for each request, so revoking it is immediate.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function sharedReportRoutes(app, parts) {
  const { config, db, jobs, now } = parts;

  /** @param {Params} params */
  async function shareOf({ secret = '' }) {
    const share = await findShare(db, hashOfSecret(secret));
    if (!share || hasExpired(share, now())) throw noSuchLink();
    return share;
  }

  addReportRoutes(app, parts, {
    path: '/share/:secret',
    role: 'anyone',
    find: async (params) => ({ share: await shareOf(params), base: `/share/${params.secret}` }),
  });

  // A link is shown only once, so the team sees its report at an address of their own.
  addReportRoutes(app, parts, {
    path: '/campaigns/:id/links/:shareId',
    role: 'viewer',
    async find({ id, shareId = '' }) {
      const [share] = await shareTable.get(db, [{ id: shareId }]);
      if (!share || share.collectionId !== id) throw noSuchLink();
      return { share, base: `/campaigns/${id}/links/${shareId}` };
    },
  });

  app.get('/share/:secret/statement', {
    config: forAnyone,
    schema: { params: inPath({ secret: text }) },
    async handler({ params }, reply) {
      const { collectionId: id, dealId } = await shareOf(params);
      if (!dealId) throw noSuchLink();
      const request = { id, dealId, frame: { source: config.source }, now: now() };
      return sendHtml(reply, await jobs.run.creatorsStatement(request, clientGone(reply)));
    },
  });

  // Otherwise a mistyped link would carry its secret on to the sign-in page.
  app.get('/share/*', { config: forAnyone }, () => Promise.reject(noSuchLink()));
}
