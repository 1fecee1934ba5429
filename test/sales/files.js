import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';

const fixture = (name) =>
  readFileSync(new URL(`../fixtures/orders/${name}`, import.meta.url), 'utf8');

/** Both are invented. */
export const SHOPIFY = fixture('shopify.csv');
export const WOO = fixture('woocommerce.csv');

/** What a file of WooCommerce lacks. */
export const WOO_ANSWERS = { currency: 'USD', timezone: 'America/New_York' };

/** A file with each of its rows, as an object by heading, changed. `change` may give a list of rows. */
export function edited(file, change, options) {
  return stringify(parse(file, { columns: true }).flatMap(change), { header: true, ...options });
}

/** A client's orders in a service. Each send can name its own client, to start from nothing. */
export function shopAt(api) {
  const list = async (client = 'Shop') =>
    (await api.get(`/orders?client=${client}&limit=1000`)).body.items;
  const send = (file, query, headers) =>
    api.post(`/orders?${new URLSearchParams({ client: 'Shop', ...query })}`, file, headers);
  let clients = 0;
  return {
    send,
    list,
    nets: async (client) =>
      Object.fromEntries((await list(client)).map(({ id, net }) => [id, net])),
    /** The orders that some files give a new client. */
    async ordersOf(files, query) {
      const client = `New${++clients}`;
      for (const file of [files].flat()) {
        const { status, body } = await send(file, { ...query, client });
        if (status !== 200) throw new Error(body.detail);
      }
      return list(client);
    },
  };
}
