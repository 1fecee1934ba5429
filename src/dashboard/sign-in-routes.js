import { hasPasswords, listPeople } from '../access/people-queries.js';
import { hashOfSecret } from '../access/secrets.js';
import { createSignIn, isTooMany } from '../access/sign-in.js';
import { headOfProblem } from '../platform/http/errors.js';
import { text } from '../platform/http/schemas.js';
import { iso } from '../platform/time.js';
import { fieldsOf, forAnyone, lenient, sendHtml, wantsPage } from './html-replies.js';
import { render } from './render.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

const OWN = 'http://own.invalid';

/**
 * Where to go after signing in: never to another site.
 * @param {string} [next]
 */
function ownPath(next = '/') {
  const url = URL.parse(next, OWN);
  return url?.origin === OWN && !url.pathname.startsWith('//') ? url.pathname + url.search : '/';
}

/**
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function signInRoutes(app, parts) {
  const { config, access, db, write, now } = parts;
  const { sessions } = access;
  const signIn = createSignIn(parts);
  const options = { config: forAnyone, schema: { querystring: lenient({ next: text }) } };

  /**
   * While an invitation is the only way in, the ends of those that work. By them the page tells
   * whether a link that this browser has kept is one of them. Otherwise it is null.
   */
  async function firstInvitations() {
    if (config.apiToken !== null || (await hasPasswords(db))) return null;
    return (await listPeople(db)).flatMap(({ linkExpiresAt }) =>
      linkExpiresAt !== null && linkExpiresAt > now() ? iso(linkExpiresAt) : [],
    );
  }

  /** @type {(next: string | undefined, tried?: { name?: string, token: boolean, refusal?: string }) => Promise<string>} */
  const form = async (next, tried) =>
    render('sign-in', {
      action: `/sign-in?next=${encodeURIComponent(ownPath(next))}`,
      tried,
      byPassword: (await access.roster.load()).hasPeople,
      invitations: await firstInvitations(),
      frame: { source: config.source },
    });

  app.get('/sign-in', options, async ({ query }, reply) =>
    (await access.isOpen()) ? reply.redirect('/', 303) : sendHtml(reply, await form(query.next)),
  );

  app.post('/sign-in', options, async (request, reply) => {
    if (await access.isOpen()) return reply.callNotFound();
    const { next } = request.query;
    const { token, name = '', password = '' } = fieldsOf(request);
    const tried = { name, token: token !== undefined };
    try {
      const admitted = await (token === undefined
        ? signIn.withPassword(request, name, password)
        : signIn.withToken(request, token));
      if (admitted)
        return reply.header('set-cookie', admitted.cookies).redirect(ownPath(next), 303);
    } catch (error) {
      if (!isTooMany(error) || !wantsPage(request)) throw error;
      const page = await form(next, { ...tried, refusal: error.message });
      return sendHtml(headOfProblem(reply, error), page);
    }
    return sendHtml(reply.code(401).header('www-authenticate', 'Bearer'), await form(next, tried));
  });

  app.post('/sign-out', { config: forAnyone }, async ({ headers: { cookie } }, reply) => {
    if (await sessions.callerOf(cookie))
      await write.signOut({ secretHash: hashOfSecret(String(sessions.secretIn(cookie))) });
    return reply.header('set-cookie', sessions.noCookie()).redirect('/sign-in', 303);
  });
}
