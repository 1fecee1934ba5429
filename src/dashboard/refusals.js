// What a page's script is told when the service refuses its call: the words to show, and, where the
// user may overrule the refusal, what to send the second time.
import { settledChangesInWords } from '../deals/guards.js';
import { headOfProblem, sendProblem } from '../platform/http/errors.js';
import { sendErrorPage } from './error-page.js';
import { faultInWords } from './field-words.js';
import { money, some } from './format.js';
import { plainly, withPageDates } from './plain-words.js';
import { changesInWords } from './views/term-words.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { SettledChanges } from '../deals/guards.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Code, Problem } from '../platform/problems.js' */
/** @import { Refusal } from './assets/api.js' */

/** @typedef {Omit<Refusal, 'code'>} Words */

/**
 * The members that a failed precondition can have, by its `subject`.
 * @typedef {{ subject?: string, etag?: string, currency: string | null, changes: TrailEntry['changes'],
 *   videoCount: number, dealCount: number, amount: number, paid: number, balance: number | null,
 *   creator: string | null, name: string, video: string | null, flag: { detail: string }, bills: { reason: string }[] }} Clash
 */

/** @type {Partial<Record<Code, string>>} */
const MESSAGES = {
  deal_not_found: 'This deal has been removed.',
  collection_not_found: 'This campaign has been deleted.',
  creator_not_found:
    'This creator is gone, perhaps merged into another. Load the page again to see what stands.',
  flag_not_found: 'This flag no longer applies. Load the page again to see what stands.',
  unauthorized: 'You are signed out. Sign in again in another tab, then repeat this.',
  payment_conflict:
    'This was not recorded: your earlier try was, with other details, or has been voided since. Load the page again to see what stands.',
};

/** @type {(clash: Clash, request: FastifyRequest) => Words} */
function dealClash({ etag, currency, creator, changes }, { method }) {
  if (!etag) return { message: String(MESSAGES.deal_not_found) };
  if (Object.keys(changes).length === 0) return { message: 'That is saved already.', isDone: true };
  const goAhead = { headers: { 'if-match': etag, 'if-none-match': null } };
  const effect = changesInWords(changes, currency);
  if (method === 'PUT') {
    const message = `This deal has been saved meanwhile, by your earlier try or by someone else. Going ahead replaces it: ${effect}. To add yours beside it, go back and save again.`;
    return { message, goAhead };
  }
  const whose = creator ? ` It is with ${creator}.` : '';
  const cause = `This deal, or its currency, was changed after you opened the page.${whose}`;
  if (method === 'DELETE')
    return { message: `${cause} Going ahead removes it as it is now: ${effect}.`, goAhead };
  return { message: `${cause} Going ahead makes only your own changes to it: ${effect}.`, goAhead };
}

/** @type {(clash: Clash, request: FastifyRequest) => Words} */
function campaignClash({ etag, currency, videoCount, dealCount, changes }, { method }) {
  if (!etag) return { message: String(MESSAGES.collection_not_found), isDone: method === 'DELETE' };
  const cause = 'This campaign was changed after you opened the page.';
  const goAhead = { headers: { 'if-match': etag } };
  if (method === 'DELETE') {
    const holds = `${some(dealCount, 'deal')} and ${some(videoCount, 'post')}`;
    return { message: `${cause} It now has ${holds}. Going ahead deletes all of that.`, goAhead };
  }
  // A sheet is previewed again.
  if (method !== 'PATCH') return { message: cause };
  if (Object.keys(changes).length === 0) return { message: 'That is saved already.', isDone: true };
  const effect = changesInWords(changes, currency);
  return { message: `${cause} Going ahead makes only your own changes to it: ${effect}.`, goAhead };
}

/** @type {Record<string, (clash: Clash, request: FastifyRequest) => Words>} */
const CLASHES = {
  deal: dealClash,
  collection: campaignClash,
  currency: ({ currency }) => ({
    message: `The currency has changed since you opened this page: it is ${currency ?? 'not set'} now. Going ahead saves your amounts as they are typed.`,
    goAhead: { query: { expectedCurrency: currency ?? '' } },
  }),
  payee: ({ etag, name, video, amount, balance, currency }) => ({
    message: `The terms or the currency of this deal changed after you opened the page. As it stands, it is with ${name}${video ? ` for the post ${video}` : ''}, and is in ${currency ?? 'no currency'}, with a balance of ${money(balance, currency)}. Going ahead records ${money(amount, currency)} as paid to it.`,
    goAhead: { body: { expectedDeal: etag } },
  }),
  payments: ({ amount, paid, currency }) => ({
    message: `Payments have changed since you opened this page. ${money(paid, currency)} is paid now, and this adds ${money(amount, currency)}.`,
    goAhead: { body: { expectedPaid: paid } },
  }),
  creator({ etag, changes }) {
    if (Object.keys(changes).length === 0)
      return { message: 'That is saved already.', isDone: true };
    return {
      message: `This creator was changed after you opened the page. Going ahead makes only your own changes: ${changesInWords(changes, null)}.`,
      goAhead: { headers: { 'if-match': String(etag) } },
    };
  },
  run: ({ etag, bills }) => ({
    message: [
      'This run’s bills have changed since you opened the page.',
      ...bills.map(({ reason }) => reason),
      'Going ahead records the ticked amounts as they stand in the run.',
    ].join('\n'),
    goAhead: { headers: { 'if-match': String(etag) } },
  }),
  flag: ({ flag: { detail } }) => ({
    message: `This flag has changed since you opened the page. It now says: ${detail} Going ahead sets that aside.`,
    goAhead: { body: { detail } },
  }),
};

/** @type {(problem: Problem, request: FastifyRequest) => Words} */
function wordsFor({ code, message, extra }, request) {
  const clash = /** @type {Clash} */ (extra);
  if (code === 'precondition_failed' && clash.subject)
    return CLASHES[clash.subject](clash, request);
  const amounts = () =>
    settledChangesInWords(/** @type {SettledChanges} */ (extra), Object(request.params).id);
  if (code === 'settlement_at_risk')
    return {
      message: `${extra.wording} ${amounts()}`.trim(),
      goAhead: { query: { force: 'true' } },
    };
  if (code === 'settled_amount_changes')
    return { message: amounts(), goAhead: { query: { keepSettled: 'false' } } };
  if (code === 'above_balance')
    return { message: String(extra.reason), goAhead: { body: { withinBalance: false } } };
  if (code === 'future_payment')
    return { message: String(extra.reason), goAhead: { body: { allowFuture: true } } };
  if (code === 'figures_overdue')
    return { message: String(extra.reason), goAhead: { body: { requireFresh: false } } };
  if (clash.bills) {
    const entries = clash.bills.map(({ reason }) => ({ atField: reason, atFoot: reason }));
    return { message: `${extra.reason} Load the page again to see what stands.`, entries };
  }
  if (!extra.errors) return { message: MESSAGES[code] ?? plainly(extra.reason ?? message) };
  return { message: 'Nothing was saved.', entries: extra.errors.map(faultInWords) };
}

/** @type {(problem: Problem, request: FastifyRequest) => Refusal} */
function refusalOf(problem, request) {
  const { message, entries, ...words } = wordsFor(problem, request);
  return {
    ...words,
    code: problem.code,
    message: withPageDates(message),
    entries: entries?.map(({ pointer, atField, atFoot }) => ({
      pointer,
      atField: withPageDates(atField),
      atFoot: withPageDates(atFoot),
    })),
  };
}

/**
 * Answers a page's script in the words of the pages, and anyone else with a page or a problem.
 * @param {FastifyReply} reply
 * @param {Problem} problem
 * @param {{ asPage: boolean }} how
 */
export function sendRefusal(reply, problem, { asPage }) {
  const { request } = reply;
  if (request.headers['x-page-script'] === 'true')
    void headOfProblem(reply, problem).send(refusalOf(problem, request));
  else if (asPage) sendErrorPage(reply, problem);
  else sendProblem(reply, problem);
}
