import { XLSX } from '../../http/routes/route.js';
import { hashOfSecret } from '../../http/routes/shares.js';
import { Problem } from '../../problems.js';
import { findLiveShare } from '../../store/shares.js';
import { page, viewsThrough } from './page.js';
import { reportRoutes } from './report.js';

const noSuchLink = () =>
  new Problem('share_not_found', 'This link has expired, was revoked or is incomplete.');

/**
 * All that a share link opens. The link is looked up for each request, so revoking it is immediate.
 * @type {import('../../http/routes/route.js').Routes}
 */
export function sharedReportRoutes(app, services) {
  const { config, db, runJob, now } = services;
  const view = viewsThrough(runJob);
  const description = { open: true };

  /** @param {import('../../http/routes/route.js').Request} request */
  async function readerOf({ params: { secret } }) {
    const share = await findLiveShare(db, hashOfSecret(secret), now());
    if (!share) throw noSuchLink();
    return {
      id: share.collectionId,
      base: `/share/${secret}`,
      costs: share.showCosts === 1,
      frame: { source: config.source },
    };
  }

  reportRoutes(app, services, { path: '/share/:secret', description, readerOf });

  for (const [format, type] of /** @type {const} */ ([
    ['csv', 'text/csv; charset=utf-8'],
    ['xlsx', XLSX],
  ])) {
    page(app, `GET /share/:secret/report.${format}`, description, async (request, reply) => {
      const { id, costs } = await readerOf(request);
      const bytes = await view('sharedExport', { id, costs, format, now: now() });
      reply.type(type).header('content-disposition', `attachment; filename="${id}.${format}"`);
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    });
  }

  // Otherwise a mistyped link would carry its secret on to the sign-in page.
  page(app, 'GET /share/*', description, () => Promise.reject(noSuchLink()));
}
