// What other headings are likely to mean. This only fills in a proposal, so it can afford to be wrong.
import { headingKey } from './headings.js';

/** @typedef {(heading: string) => string | null | undefined} Synonyms null for a heading that only looks like a role's */

/**
 * Finds any of some words in a heading's key. A word of a script without spaces may stand anywhere.
 * @param {string} words with bars between them
 */
function anyOf(words) {
  const each = words.normalize('NFKD').replace(/\p{M}/gu, '').split(/\|\s*/);
  const bounded = each.map((word) =>
    /[\p{sc=Han}\p{sc=Hangul}\p{sc=Katakana}]/u.test(word) ? word : `(?<!\\S)${word}(?!\\S)`,
  );
  return new RegExp(bounded.join('|'));
}

/** What a price includes or excludes does not say whose it is, unless that is a margin. @param {string} heading */
const keyOf = (heading) =>
  headingKey(heading.replace(/[+&](?= *commission)/i, ' plus ')).replace(
    / commission (?:in|ex)cl\w*$| excl.*| incl(?!.*\b(?:margin|mark ?up)).*/,
    '',
  );

/**
 * @param {[role: string | null, words: string | RegExp][]} rules the first that fits decides
 * @returns {Synonyms}
 */
function synonyms(rules) {
  const patterns = rules.map(([, words]) => (typeof words === 'string' ? anyOf(words) : words));
  return (heading) => {
    const key = keyOf(heading);
    return rules[patterns.findIndex((pattern) => pattern.test(key))]?.[0];
  };
}

const VIEWS = `views?|viewcount|aufrufe|vues|vistas|visualizaciones|visualizações|visualizzazioni|
  weergaven|wyświetlenia|visningar|visninger|avspillinger|näyttökerrat|zhlédnutí|megtekintések|vizionări|
  görüntüleme|penayangan|просмотры|перегляди|προβολές|視聴回数|再生|조회수|观看|觀看|播放`;
const LIKES = 'likes?|likecount|лайки|좋아요|点赞|高評価';
const COMMENTS = 'comments?|commentcount|kommentare|комментарии|댓글|评论|コメント';
const COUNTS = `${VIEWS}|${LIKES}|${COMMENTS}|impressions|shares|saves|subs|subscribers|followers|reach|
  clicks|ctr|er|engagements?|watch time|подписчики|구독자|粉丝|登録者`;
const VIDEO = 'videos?|links?|urls?|content|post|lien|enlace|ссылка|видео|링크|영상|链接|動画';
const PRICE = `fees?|rate|costs?|price|amount|spend|pay|payment|payout|compensation|commercials?|quoted?|budget|total|honorar|
  preis|kosten|betrag|gage|vergütung|prix|tarif|montant|coût|precio|tarifa|cost[eo]|importe|preço|valor|
  prezzo|compenso|cachet?|bedrag|prijs|kwota|cena|stawka|pris|ücret|цена|стоимость|сумма|гонорар|
  광고비|비용|금액|단가|金額|費用|费用|报价|料金`;
const FORECAST = 'est|estimated?|expected|projected|forecast|avg|average|median';

const isCount = anyOf(COUNTS);
const isPromise = anyOf('target|goal|promised|guaranteed?|min|minimum|expected|agreed');

/**
 * Whether the numbers under a heading go out of date, as views do.
 * @param {string} heading
 */
export function headsCounts(heading) {
  return isCount.test(headingKey(heading)) && !isPromise.test(headingKey(heading));
}

export const PUBLICATION = anyOf('publish|published|upload|uploaded|posted');

/**
 * Finds a heading that names a figure and little else, so not "Revenue target" or "Cost per order".
 * @param {string} words with bars between them
 */
function figure(words) {
  const before = 'total|net|link|unique|tracked|attributed|affiliate|code|promo|no of|number of';
  const after =
    'total|count|generated|driven|attributed|to date|so far|in|k|000|usd|eur|gbp|cad|aud|chf|inr|jpy|brl';
  return new RegExp(`^(?:(?:${before}) )*(?:${words})(?: (?:${after}))*$`);
}

const CLIENT = '(?:client|brand)';
const ORDER = '(?:order|sale|conversion|purchase)';
const COMMISSION = '(?:commissions?|provision|comision|comissao|rev(?:enue)? ?share)';
const OTHERS = 'agent|agency|manager|management|platform|network|our';
/** "Rate after commission" is a fee, and "Rate of commission" or "Rate (commission)" is not. */
const PRICE_FIRST =
  '(?!rate commission$|.*(?<!\\d )percent)(?:total )?(?:rate|costs?|price|spend|budget) (?!of )';

const likelyRole = synonyms([
  ['expectedVideos', 'expected videos|videos expected|number of videos|no of videos'],
  [
    null,
    '(?:agent|agency|manager|client|brand|owner)s? (?:s )?e ?mail|e ?mail(?:ed)? (?:sent|date|status)',
  ],
  ['email', 'e ?mail|pay ?pal'],
  ['estimatedViews', new RegExp(`^(?:${FORECAST}) (?:\\S+ )?views\\b|^views (?:${FORECAST})$`)],
  ['clicks', figure('clicks|klicks|clics')],
  [
    'orders',
    figure('orders|conversions|purchases|redemptions|sales|bestellungen|commandes|pedidos'),
  ],
  ['revenue', figure('revenue|sales (?:revenue|value|amount)|gmv|umsatz|ingresos|receita')],
  ['salesDays', 'sales window|attribution window|attribution days'],
  ['holdDays', 'hold period|refund window|refund period|return window'],
  [
    'clientPrice',
    figure(
      `(?:final |agreed )?(?:${CLIENT}(?: s)? (?:price|cost|fee|total|quote|charge|amount|pays)|sell(?:ing)? price|kundenpreis|(?:price|cost|fee|amount|billed|charged|quoted|invoiced)(?: to| for)?(?: the)? ${CLIENT})(?: net| ex vat| plus vat)?`,
    ),
  ],
  // Somebody else's commission, or one that is only foreseen, is no price of the deal.
  [
    null,
    new RegExp(
      `\\b(?:${FORECAST}|${OTHERS})\\b.* ${COMMISSION}|\\b${COMMISSION} (?:to |for )?(?:the )?(?:${FORECAST}|${OTHERS})\\b`,
    ),
  ],
  [
    'commissionPerOrder',
    new RegExp(
      `^(?:${COMMISSION} |payout |fee |rate |bounty )?per ${ORDER}\\b|^commission ${ORDER}\\b`,
    ),
  ],
  [
    'commissionPercent',
    new RegExp(
      `^(?!.*\\b(?:fee|paid)\\b|${PRICE_FIRST}).*\\b${COMMISSION}\\b|^affiliate (?:percent|rate)$|^percent of (?:sales|revenue)$`,
    ),
  ],
  ['invoice', '^(?:invoice|inv)(?: (?:no|nr|num|number|ref|id))?$|rechnungsnummer'],
  [
    null,
    `${FORECAST}|example|sample|previous|reference video|brief|draft|percent|effective|actual|e ?cpm|cpe|
    cpc|cpa|roi|roas|emv|revenue|sales|orders|conversions?|aov|order value|per order|product|retail|method|type|balance|owed|exchange|notes?|title|agent|agency|manager`,
  ],
  ['id', 'deal id|deal ref|contract id|contract no|booking id|booking ref|^id$'],
  ['paidPromotion', 'paid promotion'],
  [
    'extras',
    'extras?|add ons?|usage|whitelisting|exclusivity|licen[cs]e|licensing|paid media|paid ads',
  ],
  [null, 'be paid|client paid|brand paid|paid by|paid views|paid partnership|paid social|organic'],
  ['paidAt', 'paid date|paid on|paid at|date paid|payment date|bezahlt am'],
  [
    'paid',
    'paid|payment status|payment done|payment sent|bezahlt|betaald|zapłacone|payé|pagado|pago|оплачено|оплата|입금|지급|已付|支払',
  ],
  ['netDays', 'payment terms|payment days|days to pay|net terms'],
  ['cpmTiers', 'tiers|tiered'],
  ['viewCap', 'views? cap|max views|maximum views|cap on views|cap views'],
  ['cpm', 'cpm|cpv|tkp|per view|per mille|per thousand|per 1k|per 1 ?000|rate 1 ?000 views'],
  ['bonuses', 'bonus|bonuses'],
  ['cap', 'cap|ceiling|max|maximum'],
  ['onShortfall', 'shortfall'],
  ['makeGoods', 'make ?goods?'],
  ['startsAt', 'window starts?|starts at|counts? from'],
  ['windowDays', 'window'],
  ['guaranteedViews', 'guaranteed?|garant\\S*|min views|minimum views|promised|contracted views'],
  ['keepDays', 'keep days'],
  ['publishFrom', 'post from'],
  [
    'publishBy',
    'post by|go ?live|upload deadline|publish deadline|posting deadline|video deadline',
  ],
  ['mustContain', 'must|required|sponsor link|tracking|affiliate|utm|promo|discount code|coupon'],
  ['deliverables', 'deliverables?'],
  [null, `${COUNTS}|date|invoice|duration|tier`],
  ['currency', 'currency|ccy|währung|devise|moneda|moeda|valuta|waluta|валюта'],
  ['status', 'status|stage|state|statut|estado|статус|상태|状态'],
  ['feePerVideo', 'per video|each video|fee video|rate video|cost video|price video'],
  ['fee', PRICE],
  ['instagram', 'instagram|ig'],
  [
    'creator',
    `creators?|influencers?|talent|youtubers?|kol|name|handle|channel|kanal|canal|chaîne|créateur|creador|
    influenceur|nom|nombre|nome|naam|блогер|имя|크리에이터|인플루언서|이름|达人|博主|名前`,
  ],
  ['video', `${VIDEO}|youtube`],
  [null, 'phone|mobile|tel|whatsapp|zip|age|year|month|week|days|length|score|rating|priority|qty'],
]);

const RESALE = 'billed|billable|sell|selling|resale|mark ?up|margin|profit';
const OF_THE_CLIENT = anyOf(`client|brand|${RESALE}`);
const OF_MONEY = anyOf(`${PRICE}|${RESALE}|value`);
/** What the client and the creator both go by. */
const SHARED_ROLES = ['video', 'mustContain', 'deliverables', 'publishBy'];
/** Here "brand" names the kind of work, and may not say who pays. */
const KIND_OF_WORK = /\bbrand (?=(?:deal|integration|ambassador|usage)\b)/;

/**
 * Nothing else of the client's may pass for the creator's, least of all an amount. "Client rate" may be
 * for one post or for 1,000 views, and "Billed" may be what the creator has billed, so they get no role.
 * @type {Synonyms}
 */
export function campaignSynonyms(heading) {
  const role = likelyRole(heading);
  const key = keyOf(heading);
  if (role === 'clientPrice' || !OF_THE_CLIENT.test(key)) return role;
  if (SHARED_ROLES.includes(role ?? '')) return OF_MONEY.test(key) ? null : role;
  if (OF_THE_CLIENT.test(key.replace(KIND_OF_WORK, ''))) return null;
  // "Brand deal total" is left to its cells, so it is the fee only where no other column is.
  if (role === 'fee' || role === 'creator') return undefined;
  return role === 'id' || role === 'extras' ? role : null;
}

export const readingSynonyms = synonyms([
  [
    null,
    `${FORECAST}|publish|published|upload|uploaded|posted|percent|watch|impressions|duration|title`,
  ],
  ['views', VIEWS],
  ['likes', LIKES],
  ['comments', COMMENTS],
  ['time', '^time$|time of day|^time utc'],
  ['at', 'at|date|datetime|timestamp|day|when|checked|as of|datum|fecha|дата'],
  ['video', VIDEO],
]);
