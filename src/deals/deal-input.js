import { WITH_ACCOUNTS } from '../networks/accounts.js';
import { Faults, readTime, smallJson } from '../platform/http/json-body.js';
import { pointerTo } from '../platform/http/validation.js';
import { copyWith } from '../platform/lists.js';
import { badEntries } from '../platform/problems.js';
import { isDateAlone, iso } from '../platform/time.js';
import { readVideo, readVideoList } from '../videos/video-input.js';
import { patchBody } from './deal-schemas.js';
import { faultsOf } from './term-faults.js';
import {
  TERM_FIELDS,
  canonical,
  canonicalDeliverable,
  canonicalInstalment,
  setTerm,
  termAt,
} from './term-fields.js';
import { createVideoClaims } from './video-holders.js';

/** @import { Deliverable, DraftTerms, Instalment, Terms } from './terms.js' */

/** @typedef {Record<string, unknown>} DealBody a deal that has passed its schema */

const TIME_FIELDS = TERM_FIELDS.filter(({ kind }) => kind === 'time');

/**
 * In a body, null stands for a term that is not set.
 * @type {(object: object) => Record<string, unknown>}
 */
const withoutNulls = (object) =>
  Object.fromEntries(
    Object.entries(object)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [
        name,
        typeof value === 'object' && !Array.isArray(value) ? withoutNulls(value) : value,
      ]),
  );

/** @type {(pointer: string, body: Deliverable, videos: string[], faults: Faults) => Deliverable} */
function readDeliverable(pointer, body, videos, faults) {
  const video = readVideo(`${pointer}/video`, body.video, faults);
  if (video && !videos.includes(video))
    faults.add(`${pointer}/video`, body.video, `${video} is not one of this deal's videos`);
  const deliveredAt =
    body.deliveredAt && iso(readTime(`${pointer}/deliveredAt`, body.deliveredAt, faults));
  return canonicalDeliverable({ ...body, label: body.label?.trim(), deliveredAt, video }, videos);
}

/**
 * @param {string} pointer
 * @param {Instalment[] | null} bodies
 * @param {Faults} faults
 */
export function readInstalments(pointer, bodies, faults) {
  return (bodies ?? []).map((body, place) => {
    const given = body.at?.trim();
    const time = given ? iso(readTime(`${pointer}/${place}/at`, given, faults)) : undefined;
    return canonicalInstalment({ ...body, at: isDateAlone(given) ? given : time });
  });
}

/**
 * A blank field is one that is not set.
 * @type {(pointer: string, fields: Record<string, string>, faults: Faults) => Record<string, string>}
 */
function readFields(pointer, fields, faults) {
  const read = new Map();
  for (const [given, text] of Object.entries(fields)) {
    const heading = given.trim().replace(/\s+/g, ' ');
    if (read.has(heading)) faults.add(pointer, given, 'two fields have this heading');
    if (text.trim()) read.set(heading, text.trim());
  }
  return Object.fromEntries(read);
}

/**
 * @param {string} pointer
 * @param {DealBody} body
 * @param {Faults} faults
 * @returns {DraftTerms}
 */
function readTerms(pointer, body, faults) {
  /** @type {DraftTerms} */
  const terms = {
    ...withoutNulls(body),
    videos: readVideoList(`${pointer}/videos`, body.videos, faults),
  };
  terms.creator = terms.creator?.trim() || undefined;
  terms.invoice = terms.invoice?.trim() || undefined;
  // Here null is not the same as leaving it out, which takes the campaign's schedule.
  if (body.instalments !== undefined)
    terms.instalments = readInstalments(
      `${pointer}/instalments`,
      terms.instalments ?? null,
      faults,
    );
  terms.makeGoods &&= readVideoList(`${pointer}/makeGoods`, terms.makeGoods, faults);
  if (terms.startsAt) {
    const starts = Object.entries(terms.startsAt).flatMap(([video, at]) => {
      const where = pointerTo(`${pointer}/startsAt`, video);
      const id = readVideo(where, video, faults);
      return id ? [[id, iso(readTime(where, at, faults))]] : [];
    });
    terms.startsAt = Object.fromEntries(starts);
  }
  for (const { path, wholeDay } of TIME_FIELDS) {
    const given = termAt(terms, path);
    if (typeof given !== 'string') continue;
    const time = readTime(`${pointer}/${path}`, given, faults);
    setTerm(terms, path, wholeDay && isDateAlone(given.trim()) ? given.trim() : iso(time));
  }
  terms.mustContain &&= terms.mustContain.map((text) => text.trim());
  terms.codes &&= terms.codes.map((code) => code.trim());
  terms.fields &&= readFields(`${pointer}/fields`, terms.fields, faults);
  terms.deliverables &&= terms.deliverables.map((item, place) =>
    readDeliverable(`${pointer}/deliverables/${place}`, item, terms.videos, faults),
  );
  for (const { accounts } of WITH_ACCOUNTS) {
    const given = terms[accounts.term];
    if (given === undefined) continue;
    const parsed = accounts.parse(given);
    if ('reason' in parsed) faults.add(`${pointer}/${accounts.term}`, given, parsed.reason);
    else terms[accounts.term] = parsed.channel;
  }
  for (const { path, value, reason } of faultsOf(terms))
    faults.add(`${pointer}/${path}`, value, reason);
  return terms;
}

/**
 * The `deals` of a collection's body.
 * @param {DealBody[]} bodies
 * @param {Faults} faults
 * @returns {DraftTerms[]}
 */
export function readDealList(bodies, faults) {
  const ids = new Set();
  const claim = createVideoClaims();
  return bodies.map((body, index) => {
    const pointer = `/deals/${index}`;
    const terms = readTerms(pointer, body, faults);
    if (terms.id !== undefined && ids.has(terms.id))
      faults.add(`${pointer}/id`, terms.id, 'another deal has this id');
    ids.add(terms.id);
    for (const { video, place, holder } of claim(terms.videos, pointer))
      faults.add(
        `${pointer}/videos/${place}`,
        video,
        `this video is already in the deal at ${holder}`,
      );
    return terms;
  });
}

/**
 * The terms of the deal that a request's path names.
 * @param {string} id
 * @param {DealBody} body
 * @param {Faults} faults
 * @returns {Terms}
 */
export function readTermsOf(id, body, faults) {
  if ((body.id ?? id) !== id) faults.add('/id', body.id, `the id differs from "${id}" in the path`);
  return copyWith(readTerms('', body, faults), { id });
}

/** Room for a deal's most videos, as links and with their starts. */
const MAX_PATCH_BYTES = 512 * 2 ** 10;

export const dealPatch = smallJson(
  patchBody,
  "A deal's patch is",
  (/** @type {DealBody} */ patch) => patch,
  { most: MAX_PATCH_BYTES },
);

/**
 * A group of terms after a patch: the patch's parts replace its own, and null takes one out.
 * @type {(stored: object | undefined, patch: unknown) => object | null}
 */
function mergedGroup(stored, patch) {
  const parts = patch === null ? {} : withoutNulls({ ...stored, ...Object(patch) });
  return Object.keys(parts).length > 0 ? parts : null;
}

/**
 * A deal's terms after a JSON merge patch (RFC 7396). A video that the patch takes out loses its
 * stored start, its mark as a make-good and its place as a deliverable.
 * @param {Terms} stored
 * @param {DealBody} patch
 * @returns {Terms}
 */
export function patchedTerms(stored, patch) {
  const faults = new Faults();
  const videos = new Set(
    'videos' in patch ? readVideoList('/videos', patch.videos, new Faults()) : stored.videos,
  );
  const starts = Object.entries(stored.startsAt ?? {}).filter(([video]) => videos.has(video));
  const newStarts = Object.entries(patch.startsAt ?? {}).map(([entry, time]) => [
    readVideo('', entry, new Faults()) ?? entry,
    time,
  ]);
  const body = {
    ...stored,
    makeGoods: stored.makeGoods?.filter((video) => videos.has(video)),
    deliverables: stored.deliverables?.map((item) => canonicalDeliverable(item, [...videos])),
    ...patch,
    startsAt: mergedGroup(
      Object.fromEntries(starts),
      patch.startsAt && Object.fromEntries(newStarts),
    ),
    agreed: mergedGroup(stored.agreed, patch.agreed),
    commission: mergedGroup(stored.commission, patch.commission),
    fields: mergedGroup(stored.fields, patch.fields),
  };
  const terms = readTermsOf(stored.id, body, faults);
  if (faults.entries.length > 0) throw badEntries('invalid_body', faults.entries);
  return canonical(terms);
}
