// What each kind of form sends to the API.
import { confirmed } from './api.js';
import { countsOf } from './counts.js';
import { within } from './dom.js';
import { FieldFaults } from './faults.js';
import { blame, readField, typedValuesOf } from './fields.js';

/** @typedef {Record<string, string>} Fields by name. A date is in ISO 8601, and any other as it was typed */
/** @typedef {Awaited<ReturnType<typeof typedValuesOf>>} Typed */
/** @typedef {Record<string, unknown>} Body */

const MOST_LISTED = 100;

/** @type {(form: HTMLFormElement, name: string) => HTMLElement} */
const fieldNamed = (form, name) => within(form, `[name="${name}"]`)[0];

/** @type {(row: HTMLElement, part: string) => HTMLElement} */
const partOf = (row, part) => within(row, `[data-part=${part}]`)[0];

/** @type {(field: HTMLElement) => Promise<string[]>} */
async function videosIn(field) {
  const { value: text } = /** @type {HTMLInputElement} */ (field);
  if (!text.trim()) return [];
  /** @type {{ videos: string[], unused: string[] }} */
  const { videos, unused } = await readField('videos', text).catch(blame(field));
  if (unused.length === 0) return videos;
  const more = unused.length > MOST_LISTED ? [`And ${unused.length - MOST_LISTED} more.`] : [];
  const lines = ['These links cannot be used:', ...unused.slice(0, MOST_LISTED), ...more];
  if (videos.length > 0 && (await confirmed([...lines, 'Going ahead leaves them out.'].join('\n'))))
    return videos;
  throw new FieldFaults({ field, words: lines.join('\n') });
}

/**
 * Gives the function that reads the posts of a deal's other fields. Those count as its posts too, so
 * one that was taken out of Posts would quietly stay.
 * @param {HTMLElement} posts
 * @param {string[]} listed the posts that it holds now
 */
async function namedPostsReader(posts, listed) {
  const { value, defaultValue } = /** @type {HTMLInputElement} */ (posts);
  /** @type {{ videos: string[] }} */
  const { videos: before } =
    value === defaultValue || !defaultValue
      ? { videos: [] }
      : await readField('videos', defaultValue);
  /** @param {HTMLElement} field */
  return async (field) => {
    const named = await videosIn(field);
    const held = /** @type {HTMLInputElement} */ (field).defaultValue;
    const left = named.find(
      (video) => held.includes(video) && before.includes(video) && !listed.includes(video),
    );
    const words = `You took ${left} out of Posts. Take it out here too, or put it back.`;
    if (left) throw new FieldFaults({ field, words });
    return named;
  };
}

/**
 * The terms of every field that the deal form has, wherever it stands. A name such as
 * `agreed/owed` is a path.
 * @param {HTMLFormElement} form
 * @param {Fields} fields
 * @param {Typed} typed
 */
async function termsOf(form, fields, typed) {
  const listed = await videosIn(fieldNamed(form, 'videos'));
  const postsIn = await namedPostsReader(fieldNamed(form, 'videos'), listed);
  // A post is added and marked in one save, so it is never priced in between.
  const makeGoods = await postsIn(fieldNamed(form, 'makeGoods'));
  const videos = new Set([...listed, ...makeGoods]);
  /** @type {Record<string, unknown>} */
  const terms = makeGoods.length > 0 ? { makeGoods } : {};
  for (const input of within(form, '[data-term]')) {
    const path = String(input.getAttribute('name'));
    const [name, part] = path.split('/');
    const kind = input.dataset.term;
    const value = typed.has(input)
      ? typed.get(input)
      : fields[path] && (kind === 'flag' || fields[path]);
    const videoLeft = kind === 'starts' && !videos.has(part);
    if ((value ?? '') === '' || kind === 'videos' || kind === 'marks' || videoLeft) continue;
    if (kind === 'texts') terms[name] = fields[path].split('\n').filter((line) => line.trim());
    else terms[name] = part ? { ...Object(terms[name]), [part]: value } : value;
  }
  const lists = listsIn(form, typed);
  // So is the post that a deliverable names.
  for (const [place, row] of within(form, '.deliverable[data-path]').entries()) {
    const field = partOf(row, 'video');
    const [video, another] = await postsIn(field);
    if (another)
      throw new FieldFaults({ field, words: 'A row takes one link. Put the others under Posts.' });
    if (!video) continue;
    lists.deliverables[place].video = video;
    videos.add(video);
  }
  return { videos: [...videos], ...terms, ...lists, fields: detailsIn(form, typed) };
}

/**
 * A form's lists, such as its bonuses, without their empty rows. Each other row is given its path,
 * by which an error of the API finds it.
 * @param {HTMLFormElement} form
 * @param {Typed} typed
 */
function listsIn(form, typed) {
  /** @type {Record<string, Body[]>} */
  const lists = {};
  for (const list of within(form, '[data-pairs]')) {
    const name = String(list.dataset.pairs);
    lists[name] = [];
    for (const row of within(list, '.pair')) {
      const item = pairIn(row, typed);
      if (Object.keys(item).length === 0) delete row.dataset.path;
      else row.dataset.path = `${name}/${lists[name].push(item) - 1}`;
    }
  }
  return lists;
}

/** @param {Fields} fields */
const blanksAsNull = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, text.trim() || null]));

/**
 * A deal's other details, by their headings.
 * @param {HTMLFormElement} form
 * @param {Typed} typed
 */
function detailsIn(form, typed) {
  const details = new Map();
  for (const row of within(form, '[data-pairs=fields] .pair')) {
    const { heading = '', text = '' } = pairIn(row, typed);
    if (!text.trim()) continue;
    const field = partOf(row, 'heading');
    if (!heading.trim()) throw new FieldFaults({ field, words: 'Give this detail a heading.' });
    if (details.has(heading.trim()))
      throw new FieldFaults({ field, words: 'Another detail has this heading.' });
    details.set(heading.trim(), text);
    row.dataset.path = `fields/${heading.trim()}`;
  }
  return Object.fromEntries(details);
}

/**
 * The fields of one row that are filled in. The service names one that is missing.
 * @param {HTMLElement} row
 * @param {Typed} typed
 */
function pairIn(row, typed) {
  const parts = within(row, '[data-part]').map((field) => {
    const { value } = /** @type {HTMLInputElement} */ (field);
    if (typed.has(field)) return [field.dataset.part, typed.get(field)];
    return [field.dataset.part, value && 'yesNo' in field.dataset ? value === 'yes' : value];
  });
  return Object.fromEntries(parts.filter(([, value]) => (value ?? '') !== ''));
}

/**
 * By a form's `data-kind`. Any other sends its fields as they are.
 * @type {Record<string, (form: HTMLFormElement, fields: Fields, typed: Typed) => Body | Promise<Body>>}
 */
const BODIES = {
  newDeal: termsOf,
  deal: termsOf,
  counts: (form, { at }, typed) => countsOf(form, at, typed),
  videos: async (form) => ({ videos: await videosIn(fieldNamed(form, 'videos')) }),
  payment(form, fields, typed) {
    const { paid, etag, bill } = form.dataset;
    const field = fieldNamed(form, 'amount');
    const amount = typed.get(field);
    if (amount === undefined)
      throw new FieldFaults({ field, words: 'Give the amount that was paid.' });
    return {
      ...fields,
      amount,
      expectedPaid: Number(paid),
      expectedDeal: etag,
      withinBalance: true,
      allowFuture: false,
      ...(bill && { bill }),
    };
  },
  run() {
    const ticked = within(document, '[data-for-run]:checked');
    if (ticked.length === 0) throw new Error('Tick at least one bill.');
    return { bills: ticked.map(({ dataset }) => JSON.parse(String(dataset.forRun))) };
  },
  runPaid: (_, { paidAt }) => ({
    paidAt,
    except: within(document, '[data-line]:not(:checked)').map(({ dataset }) =>
      JSON.parse(String(dataset.line)),
    ),
    allowFuture: false,
  }),
  payoutSettings: (_, fields) => blanksAsNull(fields),
  creator: (_, { title, aliases, isCompany, ...fields }) => ({
    ...blanksAsNull(fields),
    name: title,
    aliases: aliases.split('\n').flatMap((alias) => alias.trim() || []),
    isCompany: isCompany === 'on',
  }),
  details: (form, { title, currency, client, archived }, typed) => ({
    ...listsIn(form, typed),
    name: title.trim() || null,
    currency: currency.trim().toUpperCase() || null,
    client: client.trim() || null,
    archived: archived === 'on',
    budget: typed.get(fieldNamed(form, 'budget')) ?? null,
    markup: typed.get(fieldNamed(form, 'markup')) ?? null,
  }),
  share: (_, { label, note, lastDay, money, showSales, frozen }) => ({
    label,
    note,
    expiresAt: lastDay ? `${lastDay}T23:59:59.999Z` : null,
    showCosts: money === 'costs',
    showPrices: money === 'prices',
    showSales: showSales === 'on',
    frozen: frozen === 'on',
    requireFresh: true,
  }),
};

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<Body>}
 */
export async function bodyOf(form) {
  /** @type {Fields} */
  const fields = {};
  new FormData(form).forEach((value, name) => (fields[name] = String(value)));
  const typed = await typedValuesOf(form);
  for (const field of within(form, '[data-date][name]'))
    fields[String(field.getAttribute('name'))] = String(typed.get(field) ?? '');
  return BODIES[String(form.dataset.kind)]?.(form, fields, typed) ?? fields;
}

/** @type {(value: unknown) => value is Body} */
const isGroup = (value) => value?.constructor === Object;

/** @param {unknown} value */
const asGroup = (value) => (isGroup(value) ? value : {});

/**
 * The JSON merge patch that turns any of some bodies into another.
 * @type {(befores: Body[], after: Body) => Body}
 */
function patchBetween(befores, after) {
  const changed = Object.keys(Object.assign({}, ...befores, after)).flatMap((name) => {
    const earlier = befores.map((before) => before[name]);
    const is = after[name];
    if (earlier.every((was) => JSON.stringify(was) === JSON.stringify(is))) return [];
    if (!earlier.some(isGroup)) return [[name, is ?? null]];
    return [[name, patchBetween(earlier.map(asGroup), asGroup(is))]];
  });
  return Object.fromEntries(changed);
}

/**
 * Only what the user has changed in a form, so that saving it leaves all else as it is stored.
 * @param {HTMLFormElement} form
 * @param {Body} body what it holds now
 * @param {Body[]} unanswered what it held at earlier tries, which may have been stored
 */
export async function patchOf(form, body, unanswered) {
  const asOpened = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  asOpened.reset();
  return patchBetween([await bodyOf(asOpened), ...unanswered], body);
}
