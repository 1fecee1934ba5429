// The Graph API's `fields` expression, such as `a.modifier(value){b,c{d}}`.

/** @typedef {Record<string, { modifiers: Record<string, string>, fields: Selection }>} Selection */
/** @typedef {{ modifiers?: string[], fields?: Record<string, Shape> }} Shape what a field may be given */

/** @type {Record<string, Shape>} */
const POST = {
  id: {},
  permalink: {},
  timestamp: {},
  caption: {},
  media_type: {},
  media_product_type: {},
  view_count: {},
  like_count: {},
  comments_count: {},
};

/** @type {Record<string, Shape>} */
const ACCOUNT = {
  id: {},
  username: {},
  followers_count: {},
  media_count: {},
  media: { modifiers: ['limit', 'after'], fields: POST },
};

/** @type {Record<string, Shape>} */
const OWN_ACCOUNT = { id: {}, business_discovery: { modifiers: ['username'], fields: ACCOUNT } };

/** @type {Selection} what a field without braces gives */
const ID_ALONE = { id: { modifiers: {}, fields: {} } };

/**
 * @param {string} expression
 * @returns {Selection | undefined} undefined if it is malformed, or names anything unknown
 */
export function readFields(expression) {
  let rest = expression.replace(/\s/g, '');

  /** @param {RegExp} pattern anchored at the start */
  function take(pattern) {
    const found = pattern.exec(rest);
    if (found) rest = rest.slice(found[0].length);
    return found;
  }

  /** @param {string[]} known */
  function readModifiers(known) {
    /** @type {Record<string, string>} */
    const modifiers = {};
    for (;;) {
      const found = take(/^\.(\w+)\(([^(){},]+)\)/);
      if (!found) return modifiers;
      const [, name, value] = found;
      if (!known.includes(name) || name in modifiers) return undefined;
      modifiers[name] = value;
    }
  }

  /**
   * @param {Record<string, Shape>} known
   * @returns {Selection | undefined}
   */
  function readList(known) {
    /** @type {Selection} */
    const selection = {};
    do {
      const name = take(/^\w+/)?.[0];
      if (!name || !Object.hasOwn(known, name) || name in selection) return undefined;
      const modifiers = readModifiers(known[name].modifiers ?? []);
      const fields = readBraces(known[name].fields ?? {});
      if (!modifiers || !fields) return undefined;
      selection[name] = { modifiers, fields };
    } while (take(/^,/));
    return selection;
  }

  /** @param {Record<string, Shape>} known */
  function readBraces(known) {
    if (!take(/^\{/)) return ID_ALONE;
    const selection = readList(known);
    return take(/^\}/) ? selection : undefined;
  }

  const selection = readList(OWN_ACCOUNT);
  return rest === '' ? selection : undefined;
}

/**
 * The handle that an expression asks for, even if the rest of it is wrong.
 * @param {string} expression
 */
export function findHandle(expression) {
  return /\.username\(\s*([\w.]{1,30})\s*\)/.exec(expression)?.[1].toLowerCase() ?? null;
}
