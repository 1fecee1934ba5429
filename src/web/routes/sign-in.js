import { MINUTE, SECOND } from '../../campaign/time.js';
import { bytesOf } from '../../http/routes/route.js';
import { Problem } from '../../problems.js';
import { groupOf, signInWait } from '../../store/sign-ins.js';
import { some } from '../format.js';
import { render } from '../render.js';
import { page, sendHtml } from './page.js';

const MAX_FORM = 8 * 2 ** 10;
const OWN = 'http://own.invalid';

/** Where to go after signing in: never to another site. @param {string} [next] */
function ownPath(next = '/') {
  const url = URL.parse(next, OWN);
  return url?.origin === OWN && !url.pathname.startsWith('//') ? url.pathname + url.search : '/';
}

/**
 * @param {import('fastify').FastifyInstance} app
 * @param {import('../../http/app.js').Services} services
 * @param {import('../../http/access.js').Access} access
 */
export function signInRoutes(app, { config, db, write, now }, { sessions, isToken }) {
  const description = { open: true, query: { next: { type: 'string' } } };
  if (!sessions || !isToken) {
    page(app, 'GET /sign-in', description, (_, reply) => reply.redirect('/', 303));
    return;
  }

  /** @type {(next: string | undefined, wrong: boolean) => string} */
  const form = (next, wrong) =>
    render('sign-in', { next: ownPath(next), wrong, frame: { source: config.source } });

  page(app, 'GET /sign-in', description, ({ query }, reply) =>
    sendHtml(reply, form(query.next, false)),
  );

  page(app, 'POST /sign-in', description, async (request, reply) => {
    const fields = new URLSearchParams(bytesOf(request).toString('utf8', 0, MAX_FORM));
    const right = isToken(fields.get('token')?.trim() ?? '');
    const group = groupOf(request.ip ?? '');
    // Reading first keeps a flood of refused attempts away from the writer.
    const wait =
      (await signInWait(db, group, now())) ||
      (await write('attemptSignIn', { group, right, now: now() }));
    if (wait > 0) {
      throw new Problem(
        'too_many_attempts',
        `Too many wrong tokens were tried. Try again in ${some(Math.ceil(wait / MINUTE), 'minute')}.`,
        { retryAfter: Math.ceil(wait / SECOND) },
      );
    }
    if (right)
      return reply
        .header('set-cookie', sessions.begin())
        .redirect(ownPath(request.query.next), 303);
    reply.code(401).header('www-authenticate', 'Bearer');
    return sendHtml(reply, form(request.query.next, true));
  });

  page(app, 'POST /sign-out', { open: true }, (_, reply) =>
    reply.header('set-cookie', sessions.end()).redirect('/sign-in', 303),
  );
}
