import { loadConfigOfService } from '../app/neighbours.js';
import { withExistingDatabase } from '../app/prepare-store.js';
import { findOutline } from '../collections/collection-queries.js';
import { countTrail, eraseTrail } from '../events/trail-queries.js';
import { OperatorError } from '../platform/problems.js';
import { some } from '../platform/text.js';

/**
 * @param {string} id
 * @param {{ yes?: true }} flags
 */
export async function run(id, { yes }) {
  const { databaseUrl } = await loadConfigOfService();
  const said = await withExistingDatabase(databaseUrl, (db) =>
    db.transaction(async (tx) => {
      if (await findOutline(tx, id))
        throw new OperatorError(
          `Collection "${id}" still exists, and its amounts rest on its trail. Delete it first.`,
        );
      const entries = some(await countTrail(tx, id), 'entry', 'entries');
      if (!yes)
        return `The trail of "${id}" has ${entries}. Nothing was changed. Repeat with --yes to erase it.`;
      await eraseTrail(tx, id);
      return `Erased ${entries} of "${id}". Earlier backups still hold them.`;
    }),
  );
  console.log(said);
}
