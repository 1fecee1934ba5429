import { dealNamer } from '../../campaign/deal-identity.js';
import { etagOf } from '../../campaign/etag.js';
import { showShare } from '../../http/routes/shares.js';
import { Problem } from '../../problems.js';
import { loadCollection } from '../../store/collections.js';
import { listShares } from '../../store/shares.js';
import { render } from '../render.js';

/** @import { Queries } from '../../store/database.js' */

/** @typedef {{ id: string, dealId?: string, frame: import('../render.js').Frame, now: number }} FormRequest */

/**
 * A form carries the ETag of what it shows, so saving it cannot overwrite a later edit.
 * @param {Queries} db
 * @param {FormRequest} request
 */
async function subjectOf(db, { id, frame }) {
  const { collection } = await loadCollection(db, id);
  const etag = etagOf(JSON.stringify(collection));
  return { frame, id, name: collection.name || id, collection, etag };
}

/** @type {(db: Queries, request: FormRequest) => Promise<string>} */
export const editForm = async (db, request) => render('edit', await subjectOf(db, request));

/** @type {(db: Queries, request: FormRequest) => Promise<string>} */
export async function dealForm(db, request) {
  const subject = await subjectOf(db, request);
  const { deals } = subject.collection;
  const isNew = request.dealId === undefined;
  const deal = isNew
    ? { id: dealNamer(deals.map(({ id }) => id))({ videos: [] }), videos: [] }
    : deals.find(({ id }) => id === request.dealId);
  if (!deal) throw new Problem('deal_not_found', `There is no deal "${request.dealId}".`);
  return render('deal', { ...subject, deal, isNew });
}

/** @type {(db: Queries, request: FormRequest) => Promise<string>} */
export async function shareLinks(db, request) {
  const shares = (await listShares(db, request.id)).map((row) => showShare(row, request.now));
  return render('links', { ...(await subjectOf(db, request)), shares, now: request.now });
}
