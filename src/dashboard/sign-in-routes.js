import { isPassword } from '../access/passwords.js';
import { findPerson } from '../access/people-queries.js';
import { faultOfName, tidyName } from '../access/people.js';
import { hashOfSecret } from '../access/secrets.js';
import { groupOf, signInWait } from '../access/sign-in-commands.js';
import { text } from '../platform/http/schemas.js';
import { Problem } from '../platform/problems.js';
import { MINUTE, SECOND } from '../platform/time.js';
import { some } from './format.js';
import { fieldsOf, forAnyone, lenient, sendHtml } from './html-replies.js';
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
export async function signInRoutes(app, { config, access, db, write, now }) {
  const { sessions } = access;
  const options = { config: forAnyone, schema: { querystring: lenient({ next: text }) } };

  /** @type {(next: string | undefined, tried?: { name?: string, token?: boolean }) => Promise<string>} */
  const form = async (next, tried) =>
    render('sign-in', {
      next: ownPath(next),
      tried,
      byPassword: (await access.roster.load()).hasPeople || config.apiToken === null,
      byToken: config.apiToken !== null,
      frame: { source: config.source },
    });

  /**
   * The session that a form's fields earn, if they are right.
   * @param {ReturnType<typeof fieldsOf>} fields
   */
  async function earnedBy({ token, name = '', password = '' }) {
    if (token !== undefined) return access.isToken(token.trim()) ? sessions.draft(null) : undefined;
    const person = faultOfName(tidyName(name)) ? undefined : await findPerson(db, name);
    const right = await isPassword(password, person?.passwordHash);
    if (person && right) return { ...sessions.draft(person), passwordHash: person.passwordHash };
  }

  /** @param {number} wait */
  function refuseDuring(wait) {
    if (wait === 0) return;
    throw new Problem(
      'too_many_attempts',
      `Too many wrong tokens or passwords were tried. Try again in ${some(Math.ceil(wait / MINUTE), 'minute')}.`,
      { retryAfter: Math.ceil(wait / SECOND) },
    );
  }

  app.get('/sign-in', options, async ({ query }, reply) =>
    (await access.isOpen()) ? reply.redirect('/', 303) : sendHtml(reply, await form(query.next)),
  );

  app.post('/sign-in', options, async (request, reply) => {
    if (await access.isOpen()) return reply.callNotFound();
    const group = groupOf(request.ip ?? '');
    // Reading first keeps a flood of refused attempts away from the hashing and the writer.
    refuseDuring(await signInWait(db, group, now()));
    const fields = fieldsOf(request);
    const earned = await earnedBy(fields);
    const admission = earned && { ...earned, cookie: undefined };
    const { wait, admitted } = await write.attemptSignIn({ group, admission, now: now() });
    refuseDuring(wait);
    if (admitted)
      return reply.header('set-cookie', earned?.cookie).redirect(ownPath(request.query.next), 303);
    reply.code(401).header('www-authenticate', 'Bearer');
    const tried = { name: fields.name, token: fields.token !== undefined };
    return sendHtml(reply, await form(request.query.next, tried));
  });

  app.post('/sign-out', { config: forAnyone }, async ({ headers: { cookie } }, reply) => {
    if (await sessions.callerOf(cookie))
      await write.signOut({ secretHash: hashOfSecret(String(sessions.secretIn(cookie))) });
    return reply.header('set-cookie', sessions.noCookie()).redirect('/sign-in', 303);
  });
}
