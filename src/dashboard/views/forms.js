import { listShares } from '../../access/share-queries.js';
import { showShare } from '../../access/shares.js';
import { requireCollection } from '../../collections/collection-queries.js';
import { collectionTag } from '../../collections/collection.js';
import { OCCASIONS } from '../../deals/bills/instalments.js';
import { creatorNameOf } from '../../deals/deal-names.js';
import { dealTable } from '../../deals/deal-queries.js';
import { dealTag, noSuchDeal } from '../../deals/deal.js';
import { DELIVERABLE_FORMATS } from '../../deals/deliverables.js';
import { standingTable } from '../../deals/standing-queries.js';
import { TERM_FIELDS, termAt } from '../../deals/term-fields.js';
import { MAX_FIELD_HEADING, MAX_FIELD_TEXT } from '../../deals/terms.js';
import { dealName } from '../format.js';
import { render } from '../render.js';

/** @import { Instalment, Terms } from '../../deals/terms.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

/** @typedef {{ id: string, dealId?: string, frame: Frame, now: number }} FormRequest */

/** The usual schedules, which fill in a form's instalments, and what each of those can wait for. */
const SCHEDULE_CHOICES = {
  occasions: OCCASIONS,
  /** @type {[label: string, instalments: Instalment[]][]} */
  presets: [
    ['All once the deal settles', []],
    [
      'Half on booking, half on publication',
      [
        { on: 'booking', percent: 50 },
        { on: 'publication', percent: 50 },
      ],
    ],
    [
      'Half on booking, half 15 days after publication',
      [
        { on: 'booking', percent: 50 },
        { on: 'publication', percent: 50, netDays: 15 },
      ],
    ],
    [
      'Half on booking, half 30 days after publication',
      [
        { on: 'booking', percent: 50 },
        { on: 'publication', percent: 50, netDays: 30 },
      ],
    ],
    ['Half on booking, the rest once it settles', [{ on: 'booking', percent: 50 }]],
    ['All 15 days after publication', [{ on: 'publication', percent: 100, netDays: 15 }]],
    ['All 30 days after publication', [{ on: 'publication', percent: 100, netDays: 30 }]],
    ['All on booking', [{ on: 'booking', percent: 100 }]],
  ],
};

/**
 * Each term with its value. A deal's id is in the form's address.
 * @param {Terms} deal
 */
const fieldsOf = (deal) =>
  TERM_FIELDS.filter(({ kind }) => kind !== 'id').map((field) => ({
    ...field,
    value: termAt(deal, field.path),
    // The form says once that the creator sees the terms, and again wherever words can be typed.
    isReadByCreator:
      field.onStatement &&
      [field, ...Object.values(field.pair ?? {})].some(({ kind }) => kind.startsWith('text')),
  }));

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
export async function dealForm(db, request) {
  const subject = await subjectOf(db, request);
  const { id: collectionId, dealId } = request;
  const isNew = dealId === undefined;
  /** @type {Terms | undefined} */
  const deal = isNew
    ? { id: '', videos: [], instalments: subject.collection.instalments ?? undefined }
    : (await dealTable.get(db, [{ collectionId, id: dealId }]))[0]?.terms;
  if (!deal) throw noSuchDeal({ collectionId, id: String(dealId) });
  const fields = fieldsOf(deal);
  const [standing] = await standingTable.get(db, [{ collectionId, id: deal.id }]);
  const creator = standing && creatorNameOf(standing);
  const name = creator ? `Deal with ${creator}` : `Deal: ${dealName(deal)}`;
  return render('deal', {
    ...subject,
    ...{ deal, isNew, fields },
    ...SCHEDULE_CHOICES,
    paid: standing?.paid ?? 0,
    title: isNew ? 'New deal' : name,
    etag: dealTag(deal, subject.collection.currency),
    formats: DELIVERABLE_FORMATS,
    longest: { heading: MAX_FIELD_HEADING, text: MAX_FIELD_TEXT },
    /** @param {string[]} sections */
    isSet: (...sections) =>
      fields.some(({ section, value }) => sections.includes(section) && value !== undefined),
  });
}

/**
 * @param {Queries} db
 * @param {FormRequest} request
 */
export async function sharesPage(db, request) {
  const shares = (await listShares(db, request.id)).map((row) => showShare(row, request.now));
  return render('shares', { ...(await subjectOf(db, request)), shares, now: request.now });
}
