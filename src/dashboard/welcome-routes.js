import { SHORTEST_PASSWORD, faultsOfPassword, hashPassword } from '../access/passwords.js';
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
export async function welcomeRoutes(app, { config, access, db, jobs, write, now }) {
  const options = { config: forAnyone, schema: { params: inPath({ secret: text }) } };

  /** @param {string} secret */
  const personOf = async (secret) =>
    (await findByLink(db, hashOfSecret(secret), now())) ?? Promise.reject(deadLink());

  /** @type {(person: Person, faults?: object) => string} */
  const form = ({ name, role }, faults = {}) =>
    render('welcome', {
      name,
      role,
      faults,
      least: SHORTEST_PASSWORD,
      frame: { source: config.source },
    });

  app.get('/welcome/:secret', options, async ({ params }, reply) =>
    sendHtml(reply, form(await personOf(params.secret))),
  );

  app.post('/welcome/:secret', options, async (request, reply) => {
    const person = await personOf(request.params.secret);
    const { password = '', repeated = '' } = fieldsOf(request);
    const chosen = { password, repeated, name: person.name };
    const faults = await faultsOfPassword(chosen, jobs.run.isGuessable);
    if (Object.keys(faults).length > 0) return sendHtml(reply.code(400), form(person, faults));
    const passwordHash = await hashPassword(password);
    const { session, cookies } = access.sessions.draftForPerson({ ...person, passwordHash });
    await write.choosePassword({
      linkHash: String(person.linkHash),
      passwordHash,
      session,
      now: now(),
    });
    return reply.header('set-cookie', cookies).redirect('/', 303);
  });

  // Otherwise a mistyped link would carry its secret on to the sign-in page.
  app.get('/welcome/*', { config: forAnyone }, () => Promise.reject(deadLink()));
}
