// A deal's deliverables in one cell, as in `video counted 60%; 2 x reel "Teasers" uncounted 40%`.
import { DELIVERABLE_FORMATS } from '../../deals/deliverables.js';
import { parseVideo } from '../../networks/links.js';
import { iso, parseTime } from '../../platform/time.js';
import { plainDigits } from '../formats/escaping.js';
import { quoted } from '../questions.js';

/** @import { Deliverable } from '../../deals/terms.js' */

const ENTRY =
  /^(?:(\d{1,4}) ?[x×] ?)?(\w+)(?: ("(?:[^"\\]|\\.)*"))?(?: (counted|uncounted))?(?: (\d{1,3}(?:\.\d+)?)%)?(?: delivered (\S+))?(?: post (\S+))?$/i;

/** @param {Deliverable} deliverable */
export function writeDeliverable({ format, count, counted, label, deliveredAt, video, share }) {
  const words = [
    count !== undefined && `${count} x`,
    format,
    label && JSON.stringify(label),
    counted !== undefined && (counted ? 'counted' : 'uncounted'),
    share !== undefined && `${plainDigits(share)}%`,
    deliveredAt && `delivered ${deliveredAt}`,
    video && `post ${video}`,
  ];
  return words.filter(Boolean).join(' ');
}

/**
 * @param {string[]} entries
 * @param {(text: string) => string} unquoted
 * @returns {{ value: Deliverable[] } | { reason: string }}
 */
export function readDeliverables(entries, unquoted) {
  const value = [];
  for (const entry of entries) {
    const [, count, written = '', label, counted, share, day, post] = ENTRY.exec(entry) ?? [];
    const format = written.toLowerCase();
    const deliveredAt = day ? parseTime(day) : undefined;
    const video = post ? parseVideo(post) : { id: undefined };
    if (!DELIVERABLE_FORMATS.has(format) || deliveredAt === null || !('id' in video)) {
      const formats = [...DELIVERABLE_FORMATS.keys()].join(', ');
      return {
        reason: `${quoted(entry)} is not a deliverable such as "2 x reel counted"; the formats are ${formats}`,
      };
    }
    value.push({
      format,
      count: count ? Number(count) : undefined,
      counted: counted ? counted.toLowerCase() === 'counted' : undefined,
      label: label && unquoted(label),
      deliveredAt: deliveredAt === undefined ? undefined : iso(deliveredAt),
      video: video.id,
      share: share ? Number(share) : undefined,
    });
  }
  return { value };
}
