import {
  LONGEST_PASSWORD,
  SHORTEST_PASSWORD,
  faultOfPassword,
  hashPassword,
} from '../access/passwords.js';
import { findByLink } from '../access/people-queries.js';
import { deadLink } from '../access/people.js';
import { hashOfSecret } from '../access/secrets.js';
import { inPath, text } from '../platform/http/schemas.js';
import { fieldsOf, forAnyone, sendHtml } from './html-replies.js';
import { render } from './render.js';

/** @import { Person } from '../access/people.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

/**
 * Where a one-time link leads. Only choosing a password uses it up, since chat tools open links to preview them.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function welcomeRoutes(app, { config, access, db, write, now }) {
  const options = { config: forAnyone, schema: { params: inPath({ secret: text }) } };

  /** @param {string} secret */
  const personOf = async (secret) =>
    (await findByLink(db, hashOfSecret(secret), now())) ?? Promise.reject(deadLink());

  /** @type {(person: Person, fault?: string) => string} */
  const form = ({ name, role }, fault) =>
    render('welcome', {
      ...{ name, role, fault, frame: { source: config.source } },
      ...{ least: SHORTEST_PASSWORD, most: LONGEST_PASSWORD },
    });

  app.get('/welcome/:secret', options, async ({ params }, reply) =>
    sendHtml(reply, form(await personOf(params.secret))),
  );

  app.post('/welcome/:secret', options, async (request, reply) => {
    const person = await personOf(request.params.secret);
    const { password = '', repeated = '' } = fieldsOf(request);
    const fault = faultOfPassword(password, repeated);
    if (fault) return sendHtml(reply.code(400), form(person, fault));
    const passwordHash = await hashPassword(password);
    const { session, cookie } = access.sessions.draft(person);
    await write.choosePassword({
      linkHash: String(person.linkHash),
      passwordHash,
      session,
      now: now(),
    });
    return reply.header('set-cookie', cookie).redirect('/', 303);
  });

  // Otherwise a mistyped link would carry its secret on to the sign-in page.
  app.get('/welcome/*', { config: forAnyone }, () => Promise.reject(deadLink()));
}
