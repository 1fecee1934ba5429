import { editCollection, storePrepared } from './collection-commands.js';
import { attachVideo, patchDeal, putDeal, removeDeal } from './one-deal-commands.js';
import { addVideos, removeVideo, swapVideo, replaceVideos } from './video-list-commands.js';

/** @import { Heavy, Transaction } from '../platform/db/commit.js' */

/**
 * @template {{ id: string }} Args
 * @template Result
 * @param {(tx: Transaction, args: Args) => Promise<Result>} one
 * @returns {Heavy<Args, Result>}
 */
const inTurn = (one) => ({ keyOf: ({ id }) => id, one });

/** Every write to a collection. Collections take turns, so that many edits of one hold up no other. */
export const editCommands = {
  replaceVideos,
  addVideos: inTurn(addVideos),
  removeVideo: inTurn(removeVideo),
  swapVideo: inTurn(swapVideo),
  putDeal: inTurn(putDeal),
  patchDeal: inTurn(patchDeal),
  removeDeal: inTurn(removeDeal),
  attachVideo: inTurn(attachVideo),
  editCollection: inTurn(editCollection),
  storePrepared: inTurn(storePrepared),
};
