// The team's pages about what they send to clients.
import { LONGEST_NOTE } from '../../access/share-input.js';
import { listShares } from '../../access/share-queries.js';
import { showShare } from '../../access/shares.js';
import { loadCostSums } from '../../deals/cost-queries.js';
import { loadBrand } from '../../reports/brand-commands.js';
import { LARGEST_LOGO, LOGO_TYPES, LONGEST_NAME } from '../../reports/brand.js';
import { render } from '../render.js';
import { subjectOf } from './forms.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */
/** @import { FormRequest } from './forms.js' */

/**
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function sharesPage(db, request) {
  const { id, now } = request;
  const subject = await subjectOf(db, request);
  const { deals = 0, withBilled = 0 } = await loadCostSums(db, id);
  const { name, logo } = await loadBrand(db);
  return render('shares', {
    ...subject,
    now,
    shares: (await listShares(db, id)).map((row) => showShare(row, now)),
    hasPrices: withBilled > 0 || subject.collection.markup !== null,
    unpriced: deals - withBilled,
    hasBrand: Boolean(name ?? logo),
    longestNote: LONGEST_NOTE,
  });
}

/**
 * @param {Queries} db
 * @param {{ frame: Frame }} request
 */
export async function brandForm(db, { frame }) {
  const limits = { name: LONGEST_NAME, logo: LARGEST_LOGO, types: LOGO_TYPES };
  return render('branding', { frame, brand: await loadBrand(db), limits });
}
