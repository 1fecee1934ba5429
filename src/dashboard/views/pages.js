/** @typedef {Record<string, string | number | boolean | undefined>} PageQuery */

/**
 * A link with those of the parameters that are set.
 * @param {string} path
 * @param {PageQuery} query
 */
export function linkTo(path, query) {
  const set = Object.entries(query).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  return set.length > 0 ? `${path}?${new URLSearchParams(set)}` : path;
}

/**
 * One page of a list, with what templates/pager.eta shows. Past the end, it is the last.
 * @param {{ total: number, limit: number, page?: number }} list
 * @param {string} path
 * @param {PageQuery} query what the links to the other pages keep
 * @param {string} [parameter] that which holds the page's number
 */
export function pageIn({ total, limit, page: wanted = 1 }, path, query, parameter = 'page') {
  const last = Math.max(1, Math.ceil(total / limit));
  const page = Math.min(wanted, last);
  return {
    total,
    limit,
    offset: (page - 1) * limit,
    previous: page > 1 && linkTo(path, { ...query, [parameter]: page - 1 }),
    next: page < last && linkTo(path, { ...query, [parameter]: page + 1 }),
  };
}
