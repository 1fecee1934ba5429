// What each kind of form sends to the API.
import { confirmed } from './api.js';
import { countsOf } from './counts.js';
import { within } from './dom.js';
import { numbersOf, readField } from './fields.js';

/** @typedef {Record<string, string>} Fields */
/** @typedef {Awaited<ReturnType<typeof numbersOf>>} Numbers */
/** @typedef {Record<string, unknown>} Body */

const MOST_LISTED = 100;

/** @type {(text: string) => Promise<string[]>} */
async function videosIn(text) {
  if (!text.trim()) return [];
  /** @type {{ videos: string[], unused: string[] }} */
  const { videos, unused } = await readField('videos', text);
  if (unused.length === 0) return videos;
  const more = unused.length > MOST_LISTED ? [`And ${unused.length - MOST_LISTED} more.`] : [];
  const lines = ['These links cannot be used:', ...unused.slice(0, MOST_LISTED), ...more];
  if (videos.length > 0 && (await confirmed([...lines, 'Going ahead leaves them out.'].join('\n'))))
    return videos;
  throw new Error(['Nothing was saved.', ...lines].join('\n'));
}

/**
 * The terms of every field that the deal form has. A name such as `agreed/owed` is a path.
 * @param {HTMLFormElement} form
 * @param {Fields} fields
 * @param {Numbers} numbers
 */
async function termsOf(form, fields, numbers) {
  const videos = await videosIn(fields.videos);
  /** @type {Record<string, unknown>} */
  const terms = { videos };
  for (const input of within(form, '[data-term]')) {
    const path = String(input.getAttribute('name'));
    const [name, part] = path.split('/');
    const kind = input.dataset.term;
    const value = numbers.has(input)
      ? numbers.get(input)
      : fields[path] && (kind === 'flag' || fields[path]);
    const videoLeft = kind === 'starts' && !videos.includes(part);
    if ((value ?? '') === '' || kind === 'videos' || videoLeft) continue;
    if (kind === 'marks') {
      // A new video is added and marked in one save, so it is never priced in between.
      const marked = await videosIn(fields[path]);
      Object.assign(terms, { [name]: marked, videos: [...new Set([...videos, ...marked])] });
    } else if (kind === 'texts')
      terms[name] = fields[path].split('\n').filter((line) => line.trim());
    else terms[name] = part ? { ...Object(terms[name]), [part]: value } : value;
  }
  Object.assign(terms, listsIn(form, numbers));
  terms.fields = fieldsIn(within(form, '[data-fields] .pair').map((row) => pairIn(row, numbers)));
  // So is the post that a deliverable names.
  for (const deliverable of /** @type {{ video?: string }[]} */ (terms.deliverables)) {
    const [video] = await videosIn(deliverable.video ?? '');
    if (!video) continue;
    deliverable.video = video;
    terms.videos = [...new Set([.../** @type {string[]} */ (terms.videos), video])];
  }
  return terms;
}

/**
 * A form's lists, such as its bonuses, without their empty rows.
 * @param {HTMLFormElement} form
 * @param {Numbers} numbers
 */
function listsIn(form, numbers) {
  const lists = within(form, '[data-pairs]').map((list) => {
    const items = within(list, '.pair').map((row) => pairIn(row, numbers));
    const filled = items.filter((item) => Object.keys(item).length > 0);
    if (list.dataset.pairs === 'instalments' && filled.some(({ on }) => !on))
      throw new Error('Say what each instalment is due on, or empty its row.');
    return [list.dataset.pairs, filled];
  });
  return Object.fromEntries(lists);
}

/** @param {Fields} fields */
const blanksAsNull = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, text.trim() || null]));

/** @param {{ heading?: string, text?: string }[]} rows */
function fieldsIn(rows) {
  const fields = new Map();
  for (const { heading = '', text } of rows.filter((row) => row.text?.trim())) {
    if (!heading.trim()) throw new Error(`Give “${text}” a heading, under Other details.`);
    if (fields.has(heading.trim())) throw new Error(`Two details are headed “${heading}”.`);
    fields.set(heading.trim(), text);
  }
  return Object.fromEntries(fields);
}

/**
 * The fields of one row that are filled in. The service names one that is missing.
 * @param {HTMLElement} row
 * @param {Numbers} numbers
 */
function pairIn(row, numbers) {
  const parts = within(row, '[data-part]').map((field) => {
    const { value } = /** @type {HTMLInputElement} */ (field);
    if (numbers.has(field)) return [field.dataset.part, numbers.get(field)];
    if (value && field.matches('[type=number]')) return [field.dataset.part, Number(value)];
    return [field.dataset.part, value && 'yesNo' in field.dataset ? value === 'yes' : value];
  });
  return Object.fromEntries(parts.filter(([, value]) => (value ?? '') !== ''));
}

/**
 * By a form's `data-kind`. Any other sends its fields as they are.
 * @type {Record<string, (form: HTMLFormElement, fields: Fields, numbers: Numbers) => Body | Promise<Body>>}
 */
const BODIES = {
  newDeal: termsOf,
  deal: termsOf,
  counts: (form, { at }, numbers) => countsOf(form, at, numbers),
  videos: async (_, { videos }) => ({ videos: await videosIn(videos) }),
  payment({ dataset: { paid, etag, bill } }, fields, numbers) {
    const [amount] = numbers.values();
    if (amount === undefined) throw new Error('Give the amount that was paid.');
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
  details: (form, { title, currency, client, archived }, numbers) => ({
    ...listsIn(form, numbers),
    name: title.trim() || null,
    currency: currency.trim().toUpperCase() || null,
    client: client.trim() || null,
    archived: archived === 'on',
    budget: numbers.get(within(form, '[name=budget]')[0]) ?? null,
  }),
  share: (_, { label, lastDay, showCosts, showSales, frozen }) => ({
    label,
    expiresAt: lastDay ? `${lastDay}T23:59:59.999Z` : null,
    showCosts: showCosts === 'on',
    showSales: showSales === 'on',
    frozen: frozen === 'on',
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
  return BODIES[String(form.dataset.kind)]?.(form, fields, await numbersOf(form)) ?? fields;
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
