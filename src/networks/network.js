// The contract: all that the rest of the service knows of a network. It holds only types.

/**
 * Each folder beside this file exports one from its network.js, and list.js names it.
 * @typedef {object} Network
 * @property {string} name in the API, and before the colon in its posts' ids
 * @property {string} label on pages
 * @property {RegExp} hosts all of its hosts, those of short links too. It must end in `$`, and begin
 *   at a dot or the start, so that no look-alike passes
 * @property {(url: URL) => ParsedLink} readLink for a link to one of those hosts. It gives the id
 *   without the network's name, and never fetches anything
 * @property {(text: string) => ParsedLink} readId for such an id by itself
 * @property {(id: string) => string} linkTo the post of such an id
 * @property {Record<string, string>} formats the kinds of its posts, in lower case, each with its label. No other
 *   network may use the same name, and nor may `other`
 * @property {Record<string, string>} [standsFor] a format that also meets a deliverable of another,
 *   if the deal has none of its own
 * @property {string} [usualFormat] the main network's alone: what a deal without deliverables awaits,
 *   and what an upload of unknown format counts as
 * @property {(id: string) => number} [timeOf] when a post was made, in milliseconds, from its id. Every
 *   network but the main one needs it: windows start then, until a reader knows better
 * @property {string} [viewsNote] a sentence on what its views include, shown wherever they price a deal
 * @property {boolean} [hasForecast] whether the forecast was fitted on its posts
 * @property {CountingChange[]} [countingChanges]
 * @property {Accounts} [accounts] if a deal can name the creator's account on it
 * @property {IdReader | AccountReader} [reader] if an API gives its counts
 */

/**
 * `code` says why a text names no post, and `reason` how to mend that, as a clause. The code
 * `other_site` is for a link to no network at all.
 * @typedef {{ id: string } | { code: string, reason: string }} ParsedLink
 */

/** @typedef {{ from: string, to: string, change: string }} CountingChange the days on which it came */

/**
 * @typedef {object} Accounts
 * @property {'channel' | 'instagram'} term the term of a deal that names one
 * @property {(text: string) => { channel: string } | { reason: string, linked: boolean }} parse gives
 *   it as it is stored. `linked` if a text that fails is a link to an account all the same
 * @property {(account: string) => string} keyOf equal for two spellings of one account
 * @property {(account: string) => string} linkTo
 */

/**
 * A count that the network does not show is null.
 * @typedef {{ views: number | null, likes: number | null, comments: number | null }} Counts
 */

/**
 * @typedef {object} Details
 * @property {'public' | 'unlisted'} status
 * @property {string | null} title
 * @property {string | null} channelId
 * @property {string | null} channelTitle
 * @property {number | null} publishedAt
 * @property {number | null} startedAt the actual start of a stream or premiere, else the
 *   publication time; null while upcoming
 * @property {string | null} format
 * @property {number | null} blocked 1 if it is blocked in every country
 */

/**
 * What a deal's checks look at. It is never stored.
 * @typedef {{ description: string | null, paidPromotion: boolean | null }} Content
 */

/**
 * What a network said of one post.
 * @typedef {object} Answer
 * @property {Counts | null} counts null when the item has no statistics, which is no reading
 * @property {Details | null} details null from a call for counts alone
 * @property {Content} [content] likewise absent
 * @property {true} [isOnAir] of a stream or a premiere that has started and not ended
 */

/**
 * One post in an account's list, as watching needs it.
 * @typedef {{ video: string, title: string | null, description: string | null, publishedAt: number }} Upload
 */

/**
 * An API that is asked for posts by their ids, within a daily quota.
 * @typedef {object} IdReader
 * @property {'id'} by
 * @property {number} idsPerCall
 * @property {typeof import('./youtube/quota.js')} quota what each call costs, and when that is renewed
 * @property {(channel: string) => ChannelFilter} filterFor how it is asked for a channel
 */

/** @typedef {ReturnType<typeof import('./youtube/client.js').createYouTubeClient>} IdClient */
/** @typedef {'videos' | 'batchGetStats'} Method with details, or for counts alone */
/** @typedef {import('./youtube/quota.js').Meter} Meter */
/** @typedef {'deadline' | 'milestone' | 'first' | 'routine' | 'watch' | 'lookup' | 'titles'} Purpose */
/** @typedef {{ dailyQuota: number, refreshMs: number }} Limits */
/** @typedef {{ id: string } | { forHandle: string } | { forUsername: string }} ChannelFilter `id` may list a call's worth */
/** @typedef {{ id: string, title: string | null, videoCount: number | null, uploads: string | null, handle?: string }} Channel `uploads` is a playlist's id */

/**
 * An API that lists an account's posts, the newest first. Each page is one call.
 * @typedef {object} AccountReader
 * @property {'account'} by
 * @property {number} callsPerHour in any 60 minutes
 * @property {number} mostPinned how many posts may stand at the top of a list, out of order
 * @property {(text: string) => string} asInCaption a required text as the API would give it back
 * @property {string} unreadable says of an account that cannot be read why that may be
 * @property {string} howToTurnOn a sentence for an operator who has given no credentials
 * @property {string} howToRenew one for an operator whose token expires
 */

/**
 * Each method makes one call, and rejects with an UpstreamError.
 * @typedef {object} AccountClient
 * @property {(account: string, cursor?: string | null) => Promise<AccountReply>} page
 * @property {() => Promise<{ expiresAt: number | null }>} inspectToken null if it never expires
 * @property {() => Promise<void>} close
 */

/**
 * @typedef {object} AccountReply
 * @property {AccountPage | null} page null if there is no such account that may be read
 * @property {number | null} date the time on the reply
 * @property {number | null} usage the per cent of its limits that the network says are used
 */

/**
 * @typedef {object} AccountPage
 * @property {string} accountId it stays when the account is renamed
 * @property {ListedPost[]} posts
 * @property {string | null} next the cursor of the next page, if there may be one
 */

/** @typedef {{ id: string, counts: Counts, details: Details & { publishedAt: number }, content: Content }} ListedPost `id` has its prefix */

export {};
