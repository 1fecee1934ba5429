import { requireCollection } from '../../collections/collection-queries.js';
import { creatorNameOf } from '../../deals/deal-names.js';
import { dealTable } from '../../deals/deal-queries.js';
import { dealTag, noSuchDeal } from '../../deals/deal.js';
import { DELIVERABLE_FORMATS } from '../../deals/deliverables.js';
import { standingTable } from '../../deals/standing-queries.js';
import { TERM_FIELDS, termAt } from '../../deals/term-fields.js';
import {
  DEFAULT_NET_DAYS,
  DEFAULT_WINDOW_DAYS,
  MAX_FIELD_HEADING,
  MAX_FIELD_TEXT,
} from '../../deals/terms.js';
import { HOUR, iso } from '../../platform/time.js';
import { dealName } from '../format.js';
import { render } from '../render.js';
import { SCHEDULE_CHOICES } from './schedules.js';

/** @import { TermField } from '../../deals/term-fields.js' */
/** @import { Term, Terms } from '../../deals/terms.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

/** A kind is not stored. It only says which terms the form shows first. */
const KINDS = {
  flat: {
    label: 'Flat fee',
    about: 'One price, whatever the views',
    terms: ['fee', 'feePerVideo'],
    rulesOut: ['cpm', 'cpmTiers', 'guaranteedViews', 'commission/percent', 'commission/perOrder'],
  },
  cpm: {
    label: 'CPM',
    about: 'A rate per 1,000 views',
    terms: ['cpm', 'cap', 'fee', 'windowDays'],
    needs: ['cpm', 'cpmTiers'],
  },
  guarantee: {
    label: 'Guarantee',
    about: 'A fee for a promised number of views',
    terms: ['fee', 'guaranteedViews', 'onShortfall', 'windowDays'],
    needs: ['guaranteedViews'],
  },
  commission: {
    label: 'Commission',
    about: 'A share of the sales that it brings',
    terms: ['commission/percent', 'commission/perOrder', 'codes', 'fee'],
    needs: ['commission/percent', 'commission/perOrder'],
  },
};

const OF_SOME_KIND = new Set(Object.values(KINDS).flatMap(({ terms }) => terms));

/** @type {{ title: string, about: string, sections: Term['section'][], note?: string }[]} */
const FOLDS = [
  {
    title: 'More on the price',
    about: 'Caps, tiers, bonuses and extras',
    sections: ['price', 'more'],
  },
  {
    title: 'Delivery',
    about: 'How many posts, and how long their views count',
    sections: ['delivery'],
  },
  { title: 'Deliverables', about: 'For several formats or networks', sections: ['deliverables'] },
  { title: 'Payment', about: 'Instalments, days to pay and the invoice', sections: ['paying'] },
  {
    title: 'Watching',
    about: 'Find its posts, and check their links and dates',
    sections: ['watch'],
  },
  {
    title: 'Sales and commission',
    about: 'Promo codes, orders and revenue',
    sections: ['commission', 'sales'],
  },
  { title: 'What the client pays', about: 'Only your team sees it', sections: ['client'] },
  {
    title: 'Before booking',
    about: 'A proposal, and the views that you expect',
    sections: ['booking'],
  },
  {
    title: 'Window starts',
    about: 'Count views from another time than publication',
    sections: ['starts'],
  },
  {
    title: 'Agreed result',
    about: 'What both sides settled on, in place of the counts',
    sections: ['agreed'],
    note: 'The deal still runs until its windows close. To settle an agreed amount at once, also tick Ended, under Delivery.',
  },
  { title: 'Other details', about: 'Notes for your team', sections: ['fields'] },
];

/** @type {Record<string, number>} What an empty field stands for. */
const DEFAULTS = { windowDays: DEFAULT_WINDOW_DAYS, netDays: DEFAULT_NET_DAYS };

/** The day has begun in the earliest time zone this long before it does in UTC. */
const EARLIEST_ZONE = 14 * HOUR;

/** @param {Term} term These take a whole line, and would leave holes among the others. */
const isWide = ({ kind }) => ['pairs', 'instalments', 'flag'].includes(kind);

/** @param {Terms} deal */
function kindOf({ commission, cpm, cpmTiers, guaranteedViews }) {
  if (commission) return 'commission';
  if (cpm !== undefined || cpmTiers) return 'cpm';
  return guaranteedViews === undefined ? 'flat' : 'guarantee';
}

/**
 * A date alone is stored as its first moment, and reads better as the date.
 * @param {string | undefined} time
 */
const withoutMidnight = (time) => time?.replace('T00:00:00.000Z', '');

/** @type {(deal: Terms, field: TermField) => unknown} */
function valueOf(deal, { path, kind, wholeDay }) {
  if (kind === 'starts')
    return deal.startsAt && deal.videos.map((video) => withoutMidnight(deal.startsAt?.[video]));
  if (kind === 'deliverables')
    return deal.deliverables?.map((one) => ({
      ...one,
      deliveredAt: withoutMidnight(one.deliveredAt),
    }));
  const value = termAt(deal, path);
  return kind === 'time' && !wholeDay ? withoutMidnight(/** @type {string} */ (value)) : value;
}

/** @type {(field: TermField) => string} */
function hintOf({ kind, description, onStatement, section, pair = {} }) {
  const kinds = [kind, ...Object.values(pair).map((part) => part.kind)];
  // The form says once that the creator sees the terms, and again wherever a remark could be typed.
  const isReadByCreator =
    onStatement && section !== 'deal' && kinds.some((one) => one.startsWith('text'));
  return [
    kind === 'texts' && 'One to a line.',
    `${description}.`,
    isReadByCreator && 'The creator sees it.',
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * Each term with its value. A deal's id is in the form's address.
 * @param {Terms} deal
 * @param {string | null} currency
 */
function fieldsOf(deal, currency) {
  const asked = TERM_FIELDS.filter(
    ({ kind }) => kind !== 'id' && (kind !== 'starts' || deal.videos.length > 0),
  );
  return asked.map((field) => ({
    ...field,
    value: valueOf(deal, field),
    label: field.kind === 'amount' && currency ? `${field.label} (${currency})` : field.label,
    hint: hintOf(field),
    placeholder: DEFAULTS[field.path] ?? '',
    moves: OF_SOME_KIND.has(field.path),
  }));
}

/**
 * Where each field stands at first. assets/deal-form.js moves them by the same rule.
 * @param {Terms} deal
 * @param {string | null} currency
 */
function layoutOf(deal, currency) {
  const fields = fieldsOf(deal, currency);
  const kind = kindOf(deal);
  /** @param {string} path */
  const fieldAt = (path) => fields.find((field) => field.path === path);
  const own = KINDS[kind].terms.map(fieldAt);
  const kept = fields.filter((one) => one.moves && one.value !== undefined && !own.includes(one));
  const folds = FOLDS.map((fold) => {
    const members = fields
      .filter(({ section }) => fold.sections.includes(section))
      .sort((one, other) => Number(isWide(one)) - Number(isWide(other)))
      .map((field) => ({ ...field, isAway: own.includes(field) || kept.includes(field) }));
    const isOpen = members.some(({ isAway, value }) => !isAway && value !== undefined);
    return { ...fold, fields: members, isOpen };
  });
  return {
    kinds: Object.entries(KINDS).map(([name, one]) => ({ ...one, name, isChosen: name === kind })),
    creator: fieldAt('creator'),
    posts: fieldAt('videos'),
    own,
    kept,
    folds: folds.filter((fold) => fold.fields.length > 0),
  };
}

/**
 * @param {Queries} db
 * @param {{ id: string, dealId?: string, frame: Frame, now: number }} request
 */
export async function dealForm(db, request) {
  const { id: collectionId, dealId, frame } = request;
  const collection = await requireCollection(db, collectionId);
  const { currency, instalments } = collection;
  const isNew = dealId === undefined;
  /** @type {Terms | undefined} */
  const deal = isNew
    ? { id: '', videos: [], instalments: instalments ?? undefined }
    : (await dealTable.get(db, [{ collectionId, id: dealId }]))[0]?.terms;
  if (!deal) throw noSuchDeal({ collectionId, id: String(dealId) });
  const [standing] = await standingTable.get(db, [{ collectionId, id: deal.id }]);
  const creator = standing && creatorNameOf(standing);
  const name = creator ? `Deal with ${creator}` : `Deal: ${dealName(deal)}`;
  return render('deal', {
    frame,
    id: collectionId,
    name: collection.name || collectionId,
    collection,
    ...layoutOf(deal, currency),
    ...SCHEDULE_CHOICES,
    deal,
    isNew,
    paid: standing?.paid ?? 0,
    title: isNew ? 'New deal' : name,
    etag: dealTag(deal, currency),
    formats: DELIVERABLE_FORMATS,
    latestDay: iso(request.now + EARLIEST_ZONE).slice(0, 10),
    longest: { heading: MAX_FIELD_HEADING, text: MAX_FIELD_TEXT },
  });
}
