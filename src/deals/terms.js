import { MAX_AMOUNT } from '../platform/money.js';
import { MAX_TEXT, numberInWords } from '../platform/text.js';

export const MAX_DEAL_VIDEOS = 1000;
export const MAX_PAIRS = 20;
export const MAX_CODE = 255;
export const MAX_FIELDS = 30;
export const MAX_FIELD_HEADING = 100;
export const MAX_FIELD_TEXT = 500;
export const DEFAULT_WINDOW_DAYS = 30;
export const DEFAULT_NET_DAYS = 30;

/**
 * @typedef {object} Term
 * @property {keyof ValueOfKind | 'pairs'} kind an amount is in the collection's currency, a count is
 *   whole, `marks` are some of the deal's videos, and `pairs` is a list such as that of the bonuses
 * @property {Record<string, PairPart>} [pair] the two fields of each item of `pairs`
 * @property {Record<string, string>} [options] the values of a `choice`, with their labels
 * @property {string} label on pages
 * @property {string} description in /openapi.json, and under its field in the deal form
 * @property {boolean} money whether it tells of a price. A report without costs leaves it out
 * @property {'client' | 'team'} audience who may see it. The team sees a client's terms too
 * @property {true} [onStatement] whether the deal's creator may see it
 * @property {'deal' | 'price' | 'more' | 'paying' | 'delivery' | 'deliverables' | 'starts' | 'agreed' | 'watch' | 'booking' | 'commission' | 'sales' | 'client' | 'fields'} section what it is about. The deal form's folds, and some rules for sheets and prices, go by it
 * @property {number} [least] of a number; 0 by default
 * @property {number} [most] of a number, or of a text's characters
 * @property {string} heading of its column in an export
 * @property {string} holds ends "The column with …", in questions about a sheet
 * @property {string[]} [units] words that may follow its number in a cell
 * @property {boolean} [wholeDay] of a time, whether a date alone means the end of that day, and so
 *   is kept as a date. Otherwise it becomes the midnight at its start
 * @property {boolean} [pooled] whether it would double if a deal's rows repeated it
 */

/** @typedef {{ kind: 'text' | 'amount' | 'count', label: string, least?: number, most: number }} PairPart */

/** @typedef {{ description: string, parts: Record<string, Term> }} TermGroup */

/**
 * Every term of a deal, in the order that they are stored and shown. Their types, schemas, bounds,
 * form fields, sheet columns and what each audience sees all follow from these entries.
 */
export const TERMS = /** @satisfies {Record<string, Term | TermGroup>} */ ({
  id: {
    kind: 'id',
    label: 'Deal ID',
    description: 'Made from the creator’s name if left out',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'deal',
    heading: 'Deal ID',
    holds: "the deal's id",
  },
  creator: {
    kind: 'text',
    label: 'Creator',
    description: 'Deals with the same name count as one creator’s',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'deal',
    most: MAX_TEXT,
    heading: 'Creator',
    holds: "the creator's name",
  },
  videos: {
    kind: 'videos',
    label: 'Posts',
    description: `Up to ${numberInWords(MAX_DEAL_VIDEOS)} links, or none until it is live. One that is taken out stays in the campaign`,
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'deal',
    heading: 'Video link',
    holds: 'the video links',
  },
  fee: {
    kind: 'amount',
    label: 'Fee',
    description: 'A fixed sum for the whole deal',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'price',
    most: MAX_AMOUNT,
    heading: 'Fee',
    holds: 'the flat fee',
    units: ['flat'],
    pooled: true,
  },
  cpm: {
    kind: 'amount',
    label: 'CPM rate',
    description: 'Per 1,000 views, on top of any fee',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'price',
    most: 1e9,
    heading: 'CPM paid on top of fee',
    holds: 'the price of 1,000 views',
    units: ['cpm'],
  },
  cap: {
    kind: 'amount',
    label: 'Cap',
    description: 'The most that is owed, extras aside',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'price',
    most: MAX_AMOUNT,
    heading: 'Cap',
    holds: 'the most that a deal can cost',
    pooled: true,
  },
  guaranteedViews: {
    kind: 'count',
    label: 'Guaranteed views',
    description: 'Over all its posts',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'delivery',
    most: 1e15,
    heading: 'Guaranteed views',
    holds: 'the guaranteed views',
    units: ['views'],
    pooled: true,
  },
  windowDays: {
    kind: 'count',
    label: 'Window in days',
    description: `How long each post’s views count; ${DEFAULT_WINDOW_DAYS} by default`,
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'delivery',
    least: 1,
    most: 3650,
    heading: 'Window days',
    holds: 'the days in which views count',
    units: ['days', 'day', 'd'],
  },
  startsAt: {
    kind: 'starts',
    label: 'Window start',
    description: 'By post, the start of its window if not its publication',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'starts',
    heading: 'Window start',
    holds: "the start of a video's window",
  },
  expectedVideos: {
    kind: 'count',
    label: 'Expected posts',
    description: 'How many it will have in all. It stays open until they are in',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'delivery',
    most: MAX_DEAL_VIDEOS,
    heading: 'Expected videos',
    holds: 'the number of videos that a deal will have',
    units: ['videos', 'video'],
  },
  agreed: {
    description: 'What the two sides settled on themselves',
    parts: {
      views: {
        kind: 'count',
        label: 'Agreed views',
        description: 'In place of the views counted',
        money: false,
        audience: 'client',
        onStatement: true,
        section: 'agreed',
        most: 1e15,
        heading: 'Agreed final views',
        holds: 'the final views that both sides agreed on',
        units: ['views'],
        pooled: true,
      },
      owed: {
        kind: 'amount',
        label: 'Agreed amount',
        description: 'In place of the price',
        money: true,
        audience: 'client',
        onStatement: true,
        section: 'agreed',
        most: MAX_AMOUNT,
        heading: 'Agreed amount owed',
        holds: 'the final amount that both sides agreed on',
        pooled: true,
      },
      // A note on what was agreed is likely to name the amount.
      note: {
        kind: 'text',
        label: 'Agreement note',
        description: 'Why it was agreed',
        money: true,
        audience: 'client',
        onStatement: true,
        section: 'agreed',
        most: 2000,
        heading: 'Agreement note',
        holds: 'the note on what was agreed',
      },
    },
  },
  feePerVideo: {
    kind: 'amount',
    label: 'Fee per post',
    description: 'Paid for each post that has been public, on top of any fee',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'price',
    most: MAX_AMOUNT,
    heading: 'Fee per video',
    holds: 'the fee for each video',
  },
  viewCap: {
    kind: 'count',
    label: 'View cap',
    description: 'Views beyond it earn no CPM',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'price',
    most: 1e15,
    heading: 'View cap',
    holds: 'the most views that earn a CPM',
    units: ['views'],
    pooled: true,
  },
  cpmTiers: {
    kind: 'pairs',
    pair: {
      fromViews: { kind: 'count', label: 'From views', most: 1e15 },
      cpm: { kind: 'amount', label: 'Rate per 1,000', most: 1e9 },
    },
    label: 'CPM tiers',
    description: 'In place of one CPM rate: each applies from its mark up to the next',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'more',
    heading: 'CPM tiers',
    holds: 'the CPM tiers',
  },
  bonuses: {
    kind: 'pairs',
    pair: {
      views: { kind: 'count', label: 'At views', most: 1e15 },
      amount: { kind: 'amount', label: 'Bonus', most: MAX_AMOUNT },
    },
    label: 'Bonuses',
    description: 'Each is paid once the views reach its mark',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'more',
    heading: 'Bonuses',
    holds: 'the bonuses',
    pooled: true,
  },
  extras: {
    kind: 'pairs',
    pair: {
      label: { kind: 'text', label: 'What for', most: MAX_TEXT },
      amount: { kind: 'amount', label: 'Amount', least: -MAX_AMOUNT, most: MAX_AMOUNT },
    },
    label: 'Extras',
    description:
      'Such as usage rights, or a discount, which is negative. The cap does not cover them',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'more',
    heading: 'Extras',
    holds: 'the extras',
    pooled: true,
  },
  onShortfall: {
    kind: 'choice',
    options: {
      none: 'Nothing changes',
      proRata: 'The fees shrink pro rata',
      makeGood: 'A free post is owed',
    },
    label: 'On a shortfall',
    description: 'What follows from a missed guarantee; nothing by default',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'delivery',
    heading: 'On shortfall',
    holds: 'what follows from a missed guarantee',
  },
  makeGoods: {
    kind: 'marks',
    label: 'Make-goods',
    description:
      'Links or IDs of its free posts. They count toward the guarantee, and never raise the price',
    money: true,
    audience: 'client',
    onStatement: true,
    section: 'delivery',
    heading: 'Make-good',
    holds: 'the mark of a free video',
  },
  ended: {
    kind: 'flag',
    label: 'Ended',
    description:
      'No more posts are coming. It settles when its windows close, or at once with an agreed amount',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'delivery',
    heading: 'Deal ended',
    holds: 'the mark of a deal that has ended',
  },
  netDays: {
    kind: 'count',
    label: 'Days to pay',
    description: `What no instalment covers is due this long after the deal settles; ${DEFAULT_NET_DAYS} by default`,
    money: true,
    audience: 'team',
    onStatement: true,
    section: 'paying',
    most: 3650,
    heading: 'Net days',
    holds: 'the days in which payment is due',
    units: ['days', 'day', 'd'],
  },
  channel: {
    kind: 'channel',
    label: 'Channel',
    description:
      'Its @handle, ID or link on YouTube. While a post is awaited, its uploads are watched',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    heading: 'Watched channel',
    holds: "the creator's channel",
  },
  publishFrom: {
    kind: 'time',
    label: 'Publish from',
    description:
      'Earlier uploads do not count; by default, the time at which the channel was given',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    heading: 'Publish from',
    holds: 'the time from which uploads count',
  },
  publishBy: {
    kind: 'time',
    wholeDay: true,
    label: 'Publish by',
    description:
      'After this, a post that is still awaited is overdue. A date alone means its end, in UTC',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    heading: 'Publish by',
    holds: 'the time by which the video is due',
  },
  mustContain: {
    kind: 'texts',
    label: 'Description must contain',
    description:
      'Links, codes or hashtags. An upload that has one of the links or codes joins the deal',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    most: 1000,
    heading: 'Must contain',
    holds: 'what each description must contain',
  },
  paidPromotion: {
    kind: 'flag',
    label: 'Paid-promotion label',
    description: 'Each video must carry YouTube’s label',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    heading: 'Paid promotion',
    holds: 'the mark of a deal that needs the paid-promotion label',
  },
  keepDays: {
    kind: 'count',
    label: 'Days to keep link and label',
    description: 'How long after publication they must stay; as long as the window by default',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    least: 1,
    most: 3650,
    heading: 'Keep days',
    holds: 'the days for which links must stay',
    units: ['days', 'day', 'd'],
  },
  instagram: {
    kind: 'channel',
    label: 'Instagram account',
    description: 'Its handle or link. Reading its posts’ counts, and watching for them, need it',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'watch',
    heading: 'Watched Instagram account',
    holds: "the creator's Instagram account",
  },
  deliverables: {
    kind: 'deliverables',
    label: 'Deliverables',
    description:
      'What it awaits, in place of a number of posts. Only the views of counted ones enter the price and the guarantee',
    money: false,
    audience: 'client',
    onStatement: true,
    section: 'deliverables',
    heading: 'Agreed deliverables',
    holds: 'the deliverables',
  },
  instalments: {
    kind: 'instalments',
    label: 'Instalments',
    description: 'What is due before the deal settles. A per cent is of its fees and extras',
    money: true,
    audience: 'team',
    onStatement: true,
    section: 'paying',
    heading: 'Instalments',
    holds: 'the instalments',
  },
  // An invoice's number tells that there is a price.
  invoice: {
    kind: 'text',
    label: 'Invoice number',
    description: 'The creator’s own, for the files of a payment run',
    money: true,
    audience: 'team',
    onStatement: true,
    section: 'paying',
    most: 100,
    heading: 'Invoice number',
    holds: "the creator's invoice number",
  },
  proposed: {
    kind: 'flag',
    label: 'Proposed',
    description:
      'It is not booked yet, so it has no posts or bills, is not watched and commits no money',
    money: false,
    audience: 'team',
    section: 'booking',
    heading: 'Deal proposed',
    holds: 'the mark of a deal that is only proposed',
  },
  estimatedViews: {
    kind: 'count',
    label: 'Expected views',
    description: 'What was expected of it before it was booked. It changes no amount that is owed',
    money: false,
    audience: 'team',
    section: 'booking',
    most: 1e15,
    heading: 'Views expected at booking',
    holds: 'the views that were expected',
    units: ['views'],
    pooled: true,
  },
  codes: {
    kind: 'texts',
    label: 'Promo codes',
    description: 'Its client’s imported orders that have one of these count for it',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'sales',
    most: MAX_CODE,
    heading: 'Codes for orders',
    holds: 'the promo codes whose orders count',
  },
  salesDays: {
    kind: 'count',
    label: 'Days in which orders count',
    description: 'From its first publication; as long as the window by default',
    money: false,
    audience: 'team',
    onStatement: true,
    section: 'sales',
    least: 1,
    most: 3650,
    heading: 'Sales days',
    holds: 'the days in which orders count',
    units: ['days', 'day', 'd'],
  },
  commission: {
    description: 'Paid on its sales, inside the cap: either a per cent or an amount for each order',
    parts: {
      percent: {
        kind: 'percent',
        label: 'Commission in per cent',
        description: 'Of the net revenue of its orders',
        money: true,
        audience: 'team',
        onStatement: true,
        section: 'commission',
        most: 100,
        heading: 'Commission in per cent',
        holds: 'the commission in per cent of revenue',
      },
      perOrder: {
        kind: 'amount',
        label: 'Commission per order',
        description: 'In place of a per cent',
        money: true,
        audience: 'team',
        onStatement: true,
        section: 'commission',
        most: 1e9,
        heading: 'Commission per order',
        holds: 'the commission for each order',
      },
    },
  },
  holdDays: {
    kind: 'count',
    label: 'Days to wait for refunds',
    description: 'A commission settles this long after orders stop counting; 0 by default',
    money: true,
    audience: 'team',
    onStatement: true,
    section: 'commission',
    most: 3650,
    heading: 'Hold days',
    holds: 'the days for which a commission waits for refunds',
    units: ['days', 'day', 'd'],
  },
  clicks: {
    kind: 'count',
    label: 'Clicks',
    description: 'On its link, as you counted them',
    money: true,
    audience: 'team',
    section: 'sales',
    most: 1e15,
    heading: 'Entered clicks',
    holds: 'the clicks',
    units: ['clicks', 'click'],
    pooled: true,
  },
  orders: {
    kind: 'count',
    label: 'Orders',
    description: 'As you counted them. Used only if it has no promo codes',
    money: true,
    audience: 'team',
    section: 'sales',
    most: 1e9,
    heading: 'Entered orders',
    holds: 'the number of orders',
    units: ['orders', 'order'],
    pooled: true,
  },
  revenue: {
    kind: 'amount',
    label: 'Revenue',
    description: 'Of those orders, without tax, shipping and refunds',
    money: true,
    audience: 'team',
    section: 'sales',
    most: MAX_AMOUNT,
    heading: 'Entered revenue',
    holds: 'the revenue of its orders',
    pooled: true,
  },
  clientPrice: {
    kind: 'amount',
    label: 'Client’s price',
    description:
      'What your client pays for it, in place of the campaign’s markup. It never changes what the creator is owed',
    money: true,
    audience: 'team',
    section: 'client',
    most: MAX_AMOUNT,
    heading: 'Client price',
    holds: 'the price that your client pays',
    pooled: true,
  },
  // Any of them may name an amount.
  fields: {
    kind: 'fields',
    label: 'Other details',
    description: `Up to ${MAX_FIELDS} texts by their headings, such as a sheet’s other columns. Only your team sees them`,
    money: true,
    audience: 'team',
    section: 'fields',
    heading: 'Field: ',
    holds: 'another detail',
  },
});

/** @typedef {{ id: string, text: string, videos: string[], amount: number, count: number, percent: number, starts: Record<string, string>, marks: string[], choice: string, flag: boolean, channel: string, time: string, texts: string[], deliverables: Deliverable[], instalments: Instalment[], fields: Record<string, string> }} ValueOfKind */

/**
 * @typedef {object} Deliverable
 * @property {string} format one of a network's, or `other` for what has no link
 * @property {number} [count] 1 by default
 * @property {boolean} [counted] whether its views count; they do by default
 * @property {string} [label]
 * @property {string} [deliveredAt] of an `other`
 * @property {string} [video] the deal's post that it is, where a format cannot be told or is told wrongly
 * @property {number} [share] the per cent of the deal's cost that is for it. It changes no amount
 */

/**
 * @typedef {object} Instalment
 * @property {'booking' | 'publication' | 'date'} on
 * @property {number} [percent] of the fees and extras
 * @property {number} [amount] in place of that
 * @property {string} [at] a date or a time, with `date`
 * @property {number} [netDays] how long after that it is due; 0 by default
 */

/** In the order that they are stored. */
export const INSTALMENT_FIELDS = /** @type {const} */ ([
  'on',
  'percent',
  'amount',
  'at',
  'netDays',
]);

/** In the order that they are stored. */
export const DELIVERABLE_FIELDS = /** @type {const} */ ([
  'format',
  'count',
  'counted',
  'label',
  'deliveredAt',
  'video',
  'share',
]);

/**
 * @template Entries
 * @typedef {{ [Name in keyof Entries]?: Entries[Name] extends { parts: infer Parts } ? ValuesOf<Parts>
 *   : Entries[Name] extends { pair: infer Pair } ? Required<ValuesOf<Pair>>[]
 *   : Entries[Name] extends { kind: infer Kind extends keyof ValueOfKind } ? ValueOfKind[Kind] : never }} ValuesOf
 */

/**
 * A deal as it was agreed. A term that is not set is absent, and `videos` are plain ids, each once.
 * @typedef {DraftTerms & { id: string }} Terms
 */

/** @typedef {ValuesOf<typeof TERMS> & { videos: string[] }} DraftTerms before it is given an id */

/**
 * A deal's terms without those that list its videos, and without its `fields`, so that they stay small.
 * @typedef {Omit<DraftTerms, 'videos' | 'startsAt' | 'makeGoods' | 'fields'>} WholeTerms
 */
