/**
 * All the rows of a query, in at least one part.
 * @template Row
 * @param {(last: Row | undefined, limit: number) => Promise<Row[]>} following
 * @param {number} [size] of a part
 */
export async function* scan(following, size = 2000) {
  for (let rows = await following(undefined, size); ; rows = await following(rows.at(-1), size)) {
    yield rows;
    if (rows.length < size) return;
  }
}
