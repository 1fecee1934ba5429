// Ties each deal to its creator's record.
import { openPayeeChange } from '../creators/creator.js';
import { findOrMakeCreators } from '../creators/finding.js';
import { WITH_ACCOUNTS, accountKeyOn } from '../networks/accounts.js';
import { MAIN_NETWORK, isOnMainNetwork } from '../networks/networks.js';
import { ACCOUNT_NETWORK } from '../networks/readers.js';

/** @import { PayeeChange } from '../creators/creator.js' */
/** @import { Mention } from '../creators/finding.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Draft, Standing } from './standing.js' */
/** @import { WholeTerms } from './terms.js' */

/**
 * What a standing keeps of its creator's record.
 * @typedef {object} CreatorLink
 * @property {string} id
 * @property {string} [name] for a deal that names no creator itself
 * @property {{ video: string, channel: string }} [byVideo] if only that video's channel tells who it is.
 *   Retention may take that from the video
 * @property {PayeeChange} [payeeChange] until a payment has confirmed it
 */

/**
 * The name by which some terms find their creator, or else their account.
 * @param {WholeTerms} terms
 */
export function creatorNameIn({ creator, channel, instagram }) {
  return creator ?? channel ?? (instagram && ACCOUNT_NETWORK.accounts.linkTo(instagram));
}

/** @param {Draft} deal */
function channelOfFirstVideo({ firstVideo, creator }) {
  const known = creator?.byVideo?.video === firstVideo?.id ? creator?.byVideo?.channel : undefined;
  return firstVideo?.channelId ?? known;
}

/**
 * What the main network has said of the channel that a deal names, or else of its first video's.
 * @param {Draft} deal
 */
function knownChannel({ terms, firstVideo, watches }) {
  const watch = watches?.[MAIN_NETWORK.name];
  if (watch?.channelId && watch.channel === accountKeyOn(terms, MAIN_NETWORK))
    return { id: watch.channelId, title: watch.title };
  const isOnMain = firstVideo && isOnMainNetwork(firstVideo.id);
  return isOnMain ? { id: firstVideo.channelId, title: firstVideo.channelTitle } : undefined;
}

/** @type {(deal: Draft) => Mention | null} */
function mentionIn(deal) {
  const { creator, channel = null, instagram = null } = deal.terms;
  const goesBy = creatorNameIn(deal.terms) ?? channelOfFirstVideo(deal);
  if (!goesBy) return null;
  const known = knownChannel(deal);
  const withoutChannel = instagram ? `@${instagram}` : deal.firstVideo?.channelTitle;
  const name = creator ?? (channel ? known?.title : withoutChannel) ?? null;
  return { goesBy, name, channel, channelId: known?.id ?? null, instagram };
}

/**
 * Finds the creators of those deals that say something new of them. It reads nothing that it writes.
 * @param {Queries} tx
 * @param {{ was: Standing | null, draft: Draft, relink?: boolean }[]} deals their drafts are changed
 */
export async function linkCreators(tx, deals) {
  const open = deals.flatMap(({ was, draft, relink }) => {
    if (draft === was) return [];
    const mention = mentionIn(draft);
    if (!mention) draft.creator = undefined;
    const before = was?.creator ? mentionIn(was) : null;
    const isRepeat = before !== null && JSON.stringify(mention) === JSON.stringify(before);
    return mention && (relink || !isRepeat)
      ? { draft, mention: Object.assign(mention, { before }) }
      : [];
  });
  if (open.length === 0) return;
  const creators = await findOrMakeCreators(
    tx,
    open.map(({ mention }) => mention),
  );
  open.forEach(({ draft, mention }, place) => {
    const { terms, firstVideo } = draft;
    draft.creator = {
      id: creators[place].id,
      name: terms.creator ? undefined : creators[place].name,
      byVideo: creatorNameIn(terms)
        ? undefined
        : { video: String(firstVideo?.id), channel: mention.goesBy },
      payeeChange: openPayeeChange(creators[place]),
    };
  });
}

/**
 * The creators whom some deals have left.
 * @param {{ was: Standing | null, is: Standing | null }[]} moves
 */
export function creatorsLeft(moves) {
  return moves.flatMap(({ was, is }) =>
    was?.creator && was.creator.id !== is?.creator?.id ? was.creator.id : [],
  );
}

/**
 * The ids of the deals that are gone, or are another creator's now, so that their statement's links
 * must end. Naming a deal that went by its channel passes it to nobody else.
 * @param {{ was: Standing | null, is: Standing | null }[]} moves
 */
export function dealsPassedOn(moves) {
  return moves.flatMap(({ was, is }) => {
    if (!was || !is) return was?.id ?? [];
    const isOnlyNamed =
      !was.terms.creator &&
      is.terms.creator &&
      WITH_ACCOUNTS.every(
        (network) => accountKeyOn(was.terms, network) === accountKeyOn(is.terms, network),
      ) &&
      was.firstVideo?.id === is.firstVideo?.id;
    return was.creator && was.creator.id !== is.creator?.id && !isOnlyNamed ? was.id : [];
  });
}
