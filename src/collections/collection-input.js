import { instalmentFaults } from '../deals/bills/instalments.js';
import { readDealList, readInstalments, readTermsOf } from '../deals/deal-input.js';
import { dealBody } from '../deals/deal-schemas.js';
import { readJson, readText, smallJson } from '../platform/http/json-body.js';
import { isCurrency } from '../platform/money.js';
import { MAX_TEXT, isPlainText, textRule } from '../platform/text.js';
import { readVideoList } from '../videos/video-input.js';
import { collectionBody, detailsBody, videosBody } from './collection-schemas.js';
import { checkSize } from './collection.js';

/** @import { DealBody } from '../deals/deal-input.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Upload } from '../platform/http/uploads.js' */
/** @import { Replacement } from './collection-plans.js' */
/** @import { Details } from './collection.js' */

/** @typedef {Partial<Details> & { videos?: string[], deals?: DealBody[] | null }} CollectionBody */

/**
 * Bad links are named even in a body of the wrong shape.
 * @type {(body: { videos?: unknown }, faults: Faults) => string[]}
 */
const videosIn = (body, faults) => readVideoList('/videos', body.videos, faults);

/** @type {(body: Partial<Details>, faults: Faults) => Partial<Details>} */
function detailsIn(body, faults) {
  const { name, archived, budget, markup } = body;
  const client = body.client === undefined ? undefined : readText('client', body.client, faults);
  const currency = body.currency && body.currency.trim().toUpperCase();
  if (name && !isPlainText(name, MAX_TEXT)) faults.add('/name', name, textRule('name', MAX_TEXT));
  if (typeof currency === 'string' && !isCurrency(currency))
    faults.add('/currency', body.currency, 'currency must be an ISO 4217 code, such as USD');
  const details = { name, currency, client, archived, budget, markup };
  if (body.instalments === undefined) return details;
  const instalments = readInstalments('/instalments', body.instalments, faults);
  for (const { path, value, reason } of instalmentFaults(instalments))
    faults.add(`/${path}`, value, reason);
  return { ...details, instalments: instalments.length > 0 ? instalments : null };
}

export const detailsPatch = smallJson(detailsBody, "A collection's details are", detailsIn);

/** @type {(body: CollectionBody, faults: Faults) => Partial<Details> & Replacement} */
function replacementIn(body, faults) {
  if (!body.videos && !body.deals)
    faults.add('/videos', undefined, 'videos is missing; a collection needs "videos" or "deals"');
  const details = detailsIn(body, faults);
  const videos = body.videos && videosIn(body, faults);
  checkSize(videos?.length ?? 0, 0);
  const deals =
    body.deals === undefined ? undefined : JSON.stringify(readDealList(body.deals ?? [], faults));
  return Object.assign(details, { videos, deals });
}

/** @param {Upload} upload */
export function readCollection({ bytes }) {
  return readJson(bytes, collectionBody, replacementIn, videosIn);
}

/** @param {Upload} upload */
export function readVideos({ bytes }) {
  return readJson(bytes, videosBody, videosIn, videosIn);
}

/** @param {Upload & { dealId: string }} upload */
export function readDeal({ bytes, dealId }) {
  /** @type {(body: DealBody, faults: Faults) => Terms} */
  const termsIn = (body, faults) => readTermsOf(dealId, body, faults);
  return readJson(bytes, dealBody, termsIn, videosIn);
}
