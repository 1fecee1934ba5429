import { isDeepStrictEqual } from 'node:util';

/**
 * Map.groupBy, which Node 20 lacks.
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} size
 * @returns {T[][]}
 */
export function chunksOf(list, size) {
  const chunks = [];
  for (let from = 0; from < list.length; from += size) chunks.push(list.slice(from, from + size));
  return chunks;
}

/**
 * `{ ...base, ...more }`. Where that adds a member, Node 20 gives each copy a shape of its own, and
 * all that reads them is several times slower.
 * @template {object} Base
 * @template {object} More
 * @param {Base | undefined} base
 * @param {More} more
 * @returns {Omit<Base, keyof More> & More}
 */
export function copyWith(base, more) {
  return Object.assign({}, base, more);
}

/**
 * The fields in which two objects differ. null stands for one that is not set.
 * @param {object | null | undefined} was
 * @param {object | null | undefined} is
 * @returns {Record<string, { from: unknown, to: unknown }>}
 */
export function changedFields(was, is) {
  const [before, after] = [Object(was), Object(is)];
  /** @type {Record<string, { from: unknown, to: unknown }>} */
  const changes = {};
  for (const name of Object.keys(was && is ? { ...was, ...is } : (was ?? after))) {
    const [from, to] = [before[name] ?? null, after[name] ?? null];
    if (from !== to && !(from && to && isDeepStrictEqual(from, to))) changes[name] = { from, to };
  }
  return changes;
}

/**
 * Those of some items that are not among the others.
 * @template T
 * @param {T[]} items
 * @param {T[]} [others]
 */
export function outside(items, others = []) {
  if (others.length === 0 || items.length === 0) return items;
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}
