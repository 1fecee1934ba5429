// The networks that are read. The tracker has one engine for each way of reading, and each engine
// keeps the budget of one network.
import { MAIN_NETWORK } from './networks.js';

/** @import { IdReader } from './network.js' */

export const { idsPerCall, quota, filterFor } = /** @type {IdReader} */ (MAIN_NETWORK.reader);
