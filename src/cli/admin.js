import { randomUUID } from 'node:crypto';
import { findPerson } from '../access/people-queries.js';
import { LINK_DAYS, faultOfName, newPasswordLink, tidyName } from '../access/people.js';
import { LOCAL } from '../access/roles.js';
import { commands } from '../app/commands.js';
import { FORMAT } from '../app/format.js';
import { loadConfigOfService } from '../app/neighbours.js';
import { withDatabase } from '../app/prepare-store.js';
import { commit } from '../platform/db/commit.js';
import { describeDatabase } from '../platform/db/database.js';
import { localUrl } from '../platform/http/addresses.js';
import { OperatorError } from '../platform/problems.js';
import { sourceState } from '../networks/source.js';

/** @import { Transaction } from '../platform/db/commit.js' */

/** @param {string} typed */
export async function run(typed) {
  const name = tidyName(typed);
  const fault = faultOfName(name);
  if (fault) throw new OperatorError(`That name will not do: ${fault}.`);
  const config = await loadConfigOfService();
  const change = { by: LOCAL.name, now: Date.now(), needsAdmin: false };
  const { link, url } = newPasswordLink(config.publicUrl ?? localUrl(config), change.now);

  let isNew = false;

  /** @param {Transaction} tx */
  async function makeAdmin(tx) {
    isNew = !(await sourceState.read(tx, 'source')).source;
    const known = await findPerson(tx, name);
    const admin = {
      ...change,
      id: known?.id ?? randomUUID(),
      role: /** @type {const} */ ('admin'),
    };
    if (!known) return commands.invitePerson(tx, { ...admin, name, link });
    await commands.changeRole(tx, admin);
    return commands.giveLink(tx, { ...admin, link });
  }

  // As a commit, it reaches the workers of a running service through the change log.
  const setup = { commands: { makeAdmin }, format: FORMAT, settings: {} };
  const call = { name: 'makeAdmin', args: /** @type {never} */ (null) };
  const { results } = await withDatabase(config.databaseUrl, (db) => commit(db, setup, [call]));
  if (results[0].problem) throw new OperatorError(results[0].problem.detail);
  console.error(
    `${name} is an admin in ${describeDatabase(config.databaseUrl)}. With the service running, they choose a password at this link. It works once, for ${LINK_DAYS} days.`,
  );
  if (isNew)
    console.error(
      'The service has never run on this database. If it runs already, repeat this in its folder and with its settings.',
    );
  console.log(url);
}
