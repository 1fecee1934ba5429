import { listClients, requireCollection } from '../../collections/collection-queries.js';
import { collectionTag } from '../../collections/collection.js';
import { render } from '../render.js';
import { SCHEDULE_CHOICES } from './schedules.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

/** @typedef {{ id: string, dealId?: string, frame: Frame, now: number }} FormRequest */

/**
 * A form carries the ETag of what it shows, so saving it cannot overwrite a later edit.
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function subjectOf(db, { id, frame }) {
  const collection = await requireCollection(db, id);
  return { frame, id, name: collection.name || id, collection, etag: collectionTag(collection) };
}

/**
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function editForm(db, request) {
  return render('edit', { ...(await subjectOf(db, request)), ...SCHEDULE_CHOICES });
}

/**
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function newCampaignForm(db, { frame }) {
  return render('new', { frame, clients: await listClients(db) });
}
