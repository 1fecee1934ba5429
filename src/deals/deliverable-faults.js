import { FORMATS, networkOf } from '../networks/networks.js';
import { sumAmounts } from '../platform/money.js';
import { badEntries } from '../platform/problems.js';
import { MAX_TEXT, isPlainText, textRule } from '../platform/text.js';
import { HOUR } from '../platform/time.js';
import { OTHER, isCounted } from './deliverables.js';
import { goesByViews } from './pricing.js';
import { MAX_DEAL_VIDEOS, MAX_PAIRS } from './terms.js';

/** @import { Deliverable, DraftTerms, Terms } from './terms.js' */

/**
 * What is wrong with one deliverable, by its field.
 * @param {Deliverable} deliverable
 * @param {Deliverable[]} earlier those before it
 * @param {boolean} mustSayCounted
 * @returns {Record<string, string>}
 */
function faultsOfOne(deliverable, earlier, mustSayCounted) {
  const { format, count = 1, counted, label = '', deliveredAt, video, share = 0 } = deliverable;
  const isLinkless = format === OTHER;
  const twin = earlier.find((other) => other.format === format);
  /** @type {[applies: unknown, field: keyof Deliverable, reason: string][]} */
  const all = [
    [
      !(Number.isInteger(count) && count >= 1 && count <= MAX_DEAL_VIDEOS),
      'count',
      `a deliverable's count must be a whole number from 1 to ${MAX_DEAL_VIDEOS}`,
    ],
    [!isPlainText(label, MAX_TEXT), 'label', textRule('the label', MAX_TEXT)],
    [!(share >= 0 && share <= 100), 'share', "a deliverable's share is a per cent, from 0 to 100"],
    [
      deliveredAt && !isLinkless,
      'deliveredAt',
      `a ${format} is delivered by its link; only "other" takes a day of delivery`,
    ],
    [
      counted && isLinkless,
      'counted',
      '"other" has no link, so its views cannot be counted; record them among the agreed views',
    ],
    [
      mustSayCounted && !isLinkless && counted === undefined,
      'counted',
      `the price or the guarantee goes by views, and there are several formats, so say whether the ${format}'s views are counted`,
    ],
    [
      twin && isCounted(twin) !== isCounted(deliverable),
      'counted',
      `one ${format} is counted and another is not, which cannot be told apart; make them two deals`,
    ],
    [
      video && networkOf(video) !== FORMATS.get(format)?.network,
      'video',
      `${video} is on ${networkOf(video ?? '').label}, so it cannot be a deliverable of the format "${format}"`,
    ],
    [
      video && earlier.some((other) => other.video === video),
      'video',
      `${video} is another deliverable already`,
    ],
  ];
  return Object.fromEntries(
    all
      .filter(([applies]) => applies)
      .reverse()
      .map(([, field, reason]) => [field, reason]),
  );
}

/**
 * @param {DraftTerms} terms
 * @param {Deliverable[]} deliverables
 * @returns {{ path: string, value: unknown, reason: string }[]}
 */
export function deliverableFaults(terms, deliverables) {
  /** @param {string} reason */
  const ofAll = (reason) => [{ path: 'deliverables', value: deliverables, reason }];
  if (deliverables.length > MAX_PAIRS)
    return ofAll(`deliverables holds at most ${MAX_PAIRS} entries`);
  if (terms.expectedVideos !== undefined)
    return ofAll('deliverables takes the place of expectedVideos; give only one of them');

  const needsViews = goesByViews(terms);
  const formats = new Set(deliverables.map(({ format }) => format));
  formats.delete(OTHER);
  const faults = deliverables.flatMap((deliverable, place) => {
    const own = faultsOfOne(
      deliverable,
      deliverables.slice(0, place),
      needsViews && formats.size > 1,
    );
    return Object.entries(own).map(([field, reason]) => ({
      path: `deliverables/${place}/${field}`,
      value: Object(deliverable)[field] ?? null,
      reason,
    }));
  });
  if (faults.length > 0) return faults;

  if (needsViews && !deliverables.some(isCounted) && terms.agreed?.views === undefined)
    return ofAll('the price or the guarantee goes by views, but no deliverable is counted');
  if (terms.feePerVideo !== undefined && formats.size === 0)
    return ofAll(
      'a fee per video pays only for posts with a link, and none is awaited; give a fee in its place',
    );
  const shares = deliverables.flatMap(({ share }) => share ?? []);
  if (shares.length > 0 && (shares.length < deliverables.length || !sumAmounts(shares).eq(100)))
    return ofAll(
      'give every deliverable its share of the cost, adding up to 100, or give none a share',
    );
  return [];
}

/** A date alone is midnight UTC, which is still to come where that day has already begun. */
const EARLIEST_ZONE = 14 * HOUR;

/**
 * A planned day must not pass for a delivery, which earns the fee.
 * @param {Terms[]} deals
 * @param {number} now
 */
export function checkDeliveryDays(deals, now) {
  const errors = deals.flatMap(({ id, deliverables = [] }) =>
    deliverables
      .filter(({ deliveredAt = '' }) => Date.parse(deliveredAt) > now + EARLIEST_ZONE)
      .map(({ deliveredAt }) => ({
        value: deliveredAt,
        reason: `this day of delivery, in deal "${id}", is still to come; give it once the deliverable is out`,
      })),
  );
  if (errors.length > 0) throw badEntries('invalid_body', errors);
}
