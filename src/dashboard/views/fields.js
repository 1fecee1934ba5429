import { findOutline } from '../../collections/collection-queries.js';
import { listDealIds } from '../../deals/deal-queries.js';
import { dealNamer } from '../../deals/deal-names.js';
import { slugOf } from '../../platform/slug.js';
import { numberInWords } from '../../platform/text.js';
import { pastedCounts } from '../typed/pasted-counts.js';
import { count, money } from '../format.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { DateField } from '../typed/dates.js' */

/** @type {(db: Queries, name: string) => Promise<string>} */
async function freeCampaignId(db, name) {
  const stem = slugOf(name) || 'campaign';
  let id = stem;
  for (let count = 2; await findOutline(db, id); count++) id = `${stem}-${count}`;
  return id;
}

/**
 * What a form's field is understood as. A number or a date comes as a list of what it could be, each in words.
 * @param {Queries} db
 * @param {DateField & { kind: 'amount' | 'count' | 'percent' | 'date' | 'videos' | 'counts' | 'campaignId' | 'dealId', text: string, role?: string, currency?: string, campaign?: string }} field
 */
export async function readField(db, { kind, text, role, currency, campaign = '', ...bounds }) {
  if (kind === 'campaignId') return freeCampaignId(db, text);
  if (kind === 'dealId') return dealNamer(await listDealIds(db, campaign))({ creator: text });
  if (kind === 'counts') return pastedCounts(text);
  if (kind === 'date') return (await import('../typed/dates.js')).typedDate(text, bounds);
  const { typedNumber, typedVideos } = await import('../typed/values.js');
  if (kind === 'videos') return typedVideos(text);
  if (kind === 'percent') {
    const meanings = typedNumber(text.replace(/%\s*$/, ''), { kind });
    return meanings.map((value) => ({ value, words: `${numberInWords(value)}%` }));
  }
  return typedNumber(text, { kind, role, currency }).map((value) => ({
    value,
    words: kind === 'amount' ? money(value, currency || null, 8) : count(value),
  }));
}
