import { appendTrail } from '../../events/trail-queries.js';
import { sharedState } from '../../platform/db/shared-state.js';
import { changedFields } from '../../platform/lists.js';
import { SETTING_ENTRIES } from './settings.js';

/** @import { Author } from '../../access/access.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { SharedState } from '../../platform/db/shared-state.js' */
/** @import { PayoutSettings } from './settings.js' */

/** @type {SharedState<{ payoutSettings?: Partial<PayoutSettings> }>} */
const state = sharedState();

/** @param {Queries} db */
export async function loadPayoutSettings(db) {
  const { payoutSettings: stored } = await state.read(db, 'payoutSettings');
  const entries = SETTING_ENTRIES.map(([name]) => [name, stored?.[name] ?? null]);
  return /** @type {PayoutSettings} */ (Object.fromEntries(entries));
}

/**
 * @param {Queries} tx
 * @param {Author & { patch: Partial<PayoutSettings> }} request
 */
export async function savePayoutSettings(tx, { patch, ...author }) {
  const was = await loadPayoutSettings(tx);
  const payoutSettings = { ...was, ...patch };
  const changes = changedFields(was, payoutSettings);
  if (Object.keys(changes).length === 0) return was;
  await state.write(tx, { payoutSettings });
  await appendTrail(tx, author, [{ action: 'payouts.changed', collectionId: null, changes }]);
  return payoutSettings;
}
