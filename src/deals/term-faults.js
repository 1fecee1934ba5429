import { MAX_TEXT, isPlainText, textRule } from '../platform/text.js';
import { endOfDate } from '../platform/time.js';
import { instalmentFaults } from './bills/instalments.js';
import { deliverableFaults } from './deliverable-faults.js';
import { runsLinkIntoWords } from './watching/descriptions/search.js';
import { termsSetIn } from './term-fields.js';
import {
  MAX_DEAL_VIDEOS,
  MAX_FIELDS,
  MAX_FIELD_HEADING,
  MAX_FIELD_TEXT,
  MAX_PAIRS,
} from './terms.js';

/** @import { DraftTerms, PairPart, Term } from './terms.js' */

/** @typedef {{ path: string, value: unknown, reason: string }} TermFault */

/** @type {(term: Term | PairPart, value: number) => string | undefined} */
function brokenBound({ kind, least = 0, most = Infinity }, value) {
  if (value < 0 && least >= 0) return 'cannot be negative';
  if (value < least || value > most) return `must be from ${least} to ${most}`;
  if (kind === 'count' && !Number.isInteger(value)) return 'must be a whole number';
}

/**
 * What is wrong with one deal's terms, whether they came as JSON or from a sheet: the bounds of
 * each entry, and the rules that hold between terms.
 * @param {DraftTerms} terms
 */
export function faultsOf(terms) {
  /** @type {TermFault[]} */
  const faults = [];
  /** @type {(path: string, value: unknown, reason: string) => void} */
  const fault = (path, value, reason) => void faults.push({ path, value, reason });
  const { fee, cap, cpm, cpmTiers = [], videos, startsAt = {}, makeGoods = [] } = terms;
  const { agreed, commission } = terms;

  /**
   * Each number and text, with its entry and its path.
   * @type {[Term | PairPart, string, unknown][]}
   */
  const values = [];
  for (const { field, value } of termsSetIn(terms)) {
    if (!(field.pair || field.kind === 'texts') || !Array.isArray(value))
      values.push([field, field.path, value]);
    else if (value.length > MAX_PAIRS)
      fault(field.path, value, `${field.path} holds at most ${MAX_PAIRS} entries`);
    else if (!field.pair) {
      for (const [place, text] of value.entries())
        values.push([{ ...field, kind: 'text' }, `${field.path}/${place}`, text]);
    } else {
      for (const [place, item] of value.entries())
        for (const [name, part] of Object.entries(field.pair))
          values.push([part, `${field.path}/${place}/${name}`, item[name]]);
    }
  }
  for (const [term, path, value] of values) {
    const broken = typeof value === 'number' && brokenBound(term, value);
    if (broken) fault(path, value, `${path.replaceAll('/', '.')} ${broken}`);
  }
  if (fee !== undefined && cap !== undefined && cap >= 0 && cap < fee)
    fault(
      'cap',
      cap,
      `the cap is below the fee of ${fee}; the cap limits the fee and the CPM amount together`,
    );
  if (agreed && agreed.views === undefined && agreed.owed === undefined)
    fault('agreed', agreed, 'agreed needs views, owed or both');
  if (commission && (commission.percent === undefined) === (commission.perOrder === undefined))
    fault('commission', commission, 'a commission has either a per cent or an amount per order');
  for (const [place, code] of (terms.codes ?? []).slice(0, MAX_PAIRS).entries()) {
    if (!code || /[,\r\n]| \+ /.test(code))
      fault(`codes/${place}`, code, 'each entry of codes is one promo code');
  }
  if (terms.proposed && terms.deliverables?.some(({ deliveredAt }) => deliveredAt))
    fault('proposed', true, 'a deal that has delivered something is not only proposed');
  if (videos.length > MAX_DEAL_VIDEOS)
    fault('videos', videos, `a deal holds at most ${MAX_DEAL_VIDEOS} videos`);
  for (const video of Object.keys(startsAt)) {
    if (!videos.includes(video))
      fault(`startsAt/${video}`, video, `${video} is not one of this deal's videos`);
  }
  for (const video of makeGoods.slice(0, MAX_DEAL_VIDEOS + 1)) {
    if (!videos.includes(video))
      fault('makeGoods', video, `the make-good ${video} is not one of this deal's videos`);
  }
  if (cpm !== undefined && cpmTiers.length > 0)
    fault('cpmTiers', cpmTiers, 'cpmTiers takes the place of cpm; give only one of them');
  if (new Set(cpmTiers.map((tier) => tier.fromViews)).size < cpmTiers.length)
    fault('cpmTiers', cpmTiers, 'two tiers start at the same number of views');
  for (const [{ kind, most = MAX_TEXT }, path, value] of values) {
    if (kind === 'text' && !isPlainText(String(value), most))
      fault(
        path,
        value,
        textRule(path.replace(/^.+\/\d+$/, 'each entry').replace(/^.+\//, 'the '), most),
      );
  }
  for (const [place, { label }] of (terms.extras ?? []).slice(0, MAX_PAIRS).entries()) {
    if (!label.trim())
      fault(`extras/${place}/label`, label, 'an extra needs a label that says what it is for');
  }
  for (const [place, text] of (terms.mustContain ?? []).slice(0, MAX_PAIRS).entries()) {
    if (!/^.*[\p{L}\d].*$/u.test(text.slice(0, 1000)) || text === 'paidPromotion')
      fault(
        `mustContain/${place}`,
        text,
        'each entry of mustContain is a link, a code or a hashtag, on one line',
      );
    else if (runsLinkIntoWords(text.slice(0, 1000)))
      fault(
        `mustContain/${place}`,
        text,
        'a link must be an entry of its own, apart from any code or hashtag',
      );
  }
  if (
    terms.publishFrom &&
    terms.publishBy &&
    endOfDate(terms.publishBy) < Date.parse(terms.publishFrom)
  )
    fault('publishBy', terms.publishBy, 'publishBy is before publishFrom');
  if (terms.deliverables?.length) faults.push(...deliverableFaults(terms, terms.deliverables));
  if (terms.instalments) faults.push(...instalmentFaults(terms.instalments));
  if (terms.fields) faults.push(...fieldFaults(terms.fields));
  return faults;
}

/**
 * @param {Record<string, string>} fields
 * @returns {TermFault[]}
 */
function fieldFaults(fields) {
  const entries = Object.entries(fields);
  if (entries.length > MAX_FIELDS)
    return [
      { path: 'fields', value: fields, reason: `fields holds at most ${MAX_FIELDS} entries` },
    ];
  return entries.flatMap(([heading, text]) => {
    if (!isPlainText(heading, MAX_FIELD_HEADING) || !heading || heading === '__proto__') {
      const reason = `a field's heading must be valid text of 1 to ${MAX_FIELD_HEADING} characters, other than __proto__`;
      return { path: 'fields', value: heading, reason };
    }
    const reason = textRule(`the field "${heading}"`, MAX_FIELD_TEXT);
    return isPlainText(text, MAX_FIELD_TEXT) ? [] : { path: 'fields', value: text, reason };
  });
}
