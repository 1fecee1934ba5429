import { hashOfSecret } from '../access/secrets.js';
import { findShare } from '../access/share-queries.js';
import { hasExpired, noSuchLink } from '../access/shares.js';
import { clientGone } from '../platform/http/requests.js';
import { inPath, text } from '../platform/http/schemas.js';
import { EXPORT_FORMATS, sendExport, sendFile } from '../reports/export-reply.js';
import { addCampaignRoutes } from './campaign-routes.js';
import { forAnyone, sendHtml } from './html-replies.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

/**
 * All that a share link opens. The link is looked up for each request, so revoking it is immediate.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function sharedReportRoutes(app, parts) {
  const { config, db, jobs, now } = parts;

  /** @param {{ secret?: string }} params */
  async function shareOf({ secret = '' }) {
    const share = await findShare(db, hashOfSecret(secret));
    if (!share || hasExpired(share, now())) throw noSuchLink();
    return share;
  }

  /** @param {{ secret?: string }} params */
  async function visitOf({ secret }) {
    const share = await shareOf({ secret });
    // A creator's link opens nothing of the campaign.
    if (share.dealId) throw noSuchLink();
    return {
      id: share.collectionId,
      base: `/share/${secret}`,
      audience: /** @type {const} */ ('client'),
      costs: share.showCosts === 1,
      sales: share.showSales === 1,
      frozen: share.frozen ? share.id : undefined,
    };
  }

  addCampaignRoutes(app, parts, { path: '/share/:secret', role: 'anyone', visitOf });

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

  for (const format of EXPORT_FORMATS) {
    app.get(`/share/:secret/report.${format}`, {
      config: forAnyone,
      schema: { params: inPath({ secret: text }) },
      async handler({ params }, reply) {
        const { id, costs, sales, frozen } = await visitOf(params);
        if (!frozen)
          return sendExport(reply, jobs, {
            id,
            format,
            audience: 'client',
            costs,
            sales,
            now: now(),
          });
        const bytes = await jobs.run.frozenExport({ id, frozen, format }, clientGone(reply));
        return sendFile(reply, id, format, bytes);
      },
    });
  }

  // Otherwise a mistyped link would carry its secret on to the sign-in page.
  app.get('/share/*', { config: forAnyone }, () => Promise.reject(noSuchLink()));
}
