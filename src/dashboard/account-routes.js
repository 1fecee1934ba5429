import { SHORTEST_PASSWORD, faultsOfPassword, hashPassword } from '../access/passwords.js';
import { findPerson } from '../access/people-queries.js';
import { createSignIn, isTooMany } from '../access/sign-in.js';
import { headOfProblem } from '../platform/http/errors.js';
import { yesNo } from '../platform/http/schemas.js';
import { frameOf } from './frame.js';
import { fieldsOf, lenient, sendHtml } from './html-replies.js';
import { render } from './render.js';

/** @import { Caller } from '../access/roles.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

/**
 * Where people change their own password.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function accountRoutes(app, parts) {
  const { access, db, jobs, write, now } = parts;
  const signIn = createSignIn(parts);
  const config = /** @type {const} */ ({ role: 'viewer' });

  /**
   * No token can have a person's name, so a caller who is no person finds nobody.
   * @param {{ caller: Caller }} request
   */
  const personOf = ({ caller }) => findPerson(db, caller.name);

  /** @type {(request: { caller: Caller }, state: { faults?: object, changed?: boolean }) => Promise<string>} */
  const page = async (request, { faults = {}, changed }) =>
    render('account', {
      caller: request.caller,
      isPerson: (await personOf(request)) !== undefined,
      faults,
      changed,
      least: SHORTEST_PASSWORD,
      frame: await frameOf(parts, request),
    });

  app.get('/account', {
    config,
    schema: { querystring: lenient({ changed: yesNo }) },
    handler: async (request, reply) =>
      sendHtml(reply, await page(request, { changed: request.query.changed })),
  });

  app.post('/account', { config }, async (request, reply) => {
    /** @param {object} faults */
    const refuse = async (faults) => sendHtml(reply, await page(request, { faults }));
    reply.code(400);

    const person = await personOf(request);
    if (!person) return refuse({});
    const { present = '', password = '', repeated = '' } = fieldsOf(request);
    const chosen = { password, repeated, name: person.name };
    const faults = await faultsOfPassword(chosen, jobs.run.isGuessable);
    if (Object.keys(faults).length > 0) return refuse(faults);
    if (password === present)
      return refuse({ password: 'Choose one that differs from the present one.' });

    try {
      if (!(await signIn.again(request, person, present)))
        return refuse({ present: 'That is not your present password.' });
    } catch (error) {
      if (!isTooMany(error)) throw error;
      headOfProblem(reply, error);
      return refuse({ present: error.message });
    }

    const passwordHash = await hashPassword(password);
    const { session, cookies } = access.sessions.draftForPerson({ ...person, passwordHash });
    await write.changePassword({
      replaces: person.passwordHash,
      passwordHash,
      session,
      now: now(),
    });
    return reply.header('set-cookie', cookies).redirect('/account?changed=true', 303);
  });
}
