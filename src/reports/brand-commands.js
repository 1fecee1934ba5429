import { appendTrail } from '../events/trail-queries.js';
import { sharedState } from '../platform/db/shared-state.js';
import { changedFields } from '../platform/lists.js';

/** @import { Author } from '../access/access.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */
/** @import { Brand } from './brand.js' */

/** @type {SharedState<{ brand?: Brand }>} */
const state = sharedState();

/**
 * @param {Queries} db
 * @returns {Promise<Brand>}
 */
export async function loadBrand(db) {
  return (await state.read(db, 'brand')).brand ?? { name: null, logo: null };
}

/**
 * @param {Queries} tx
 * @param {Author & { patch: Partial<Brand> }} request
 */
export async function saveBrand(tx, { patch, ...author }) {
  const was = await loadBrand(tx);
  const brand = { ...was, ...patch };
  const changes = changedFields(was, brand);
  if (Object.keys(changes).length === 0) return was;
  // The trail is no place for images.
  if (changes.logo)
    changes.logo = { from: was.logo && 'an image', to: brand.logo && 'a new image' };
  await state.write(tx, { brand });
  await appendTrail(tx, author, [{ action: 'brand.changed', collectionId: null, changes }]);
  return brand;
}
