const PART = 2000;

/**
 * All the rows of a query, a part at a time.
 * @template Row
 * @param {(last: Row | undefined, limit: number) => Promise<Row[]>} following
 */
export async function* scan(following) {
  for (let rows = await following(undefined, PART); ; rows = await following(rows.at(-1), PART)) {
    yield rows;
    if (rows.length < PART) return;
  }
}
