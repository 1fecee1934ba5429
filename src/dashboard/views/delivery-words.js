// What pages say of a deal's deliverables.
import { OTHER, deliverableInWords } from '../../deals/deliverables.js';
import { iso } from '../../platform/time.js';
import { date } from '../format.js';

/** @import { Report } from '../../reports/report.js' */

const TONES = { live: 'good', awaited: 'info', late: 'bad', undelivered: 'bad' };

/**
 * @param {Partial<Report['deals'][number]>} deal a report from an earlier release has no `delivery`
 * @param {number} now
 * @returns with the `patch` that marks one as delivered today, if it has no link and is still out
 */
export function deliveryRows({ delivery = [], deliverables = [] }, now) {
  const someCount = new Set(delivery.map(({ counted }) => counted)).size > 1;
  return delivery.map((one, place) => {
    const { format, count, delivered, counted } = one;
    const state = /** @type {keyof typeof TONES} */ (one.state);
    const { deliveredAt } = deliverables[place];
    const marked = { ...deliverables[place], deliveredAt: iso(now).slice(0, 10) };
    const notes = [
      delivered > 0 && delivered < count && `${delivered} of ${count} are in`,
      deliveredAt && `on ${date(deliveredAt)}`,
      someCount && format !== OTHER && (counted ? 'its views count' : 'its views do not count'),
    ];
    return {
      name: deliverableInWords(one, count),
      state: deliveredAt ? 'delivered' : state,
      tone: TONES[state],
      note: notes.filter(Boolean).join(' · '),
      patch: format === OTHER && !deliveredAt && { deliverables: deliverables.with(place, marked) },
    };
  });
}
