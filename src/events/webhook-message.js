import { describeEvent, showEvent } from './event-types.js';
import { escapeEntities, inertText, unescapeEntities } from './inert-text.js';

/** @import { Source } from '../networks/source.js' */
/** @import { EventRow } from './event-types.js' */

/**
 * A queued event. Its `text` is inert, with entities escaped.
 * @typedef {ReturnType<typeof showEvent> & { timestamp: string, source: Source, text: string }} Message
 */

/** @typedef {{ label: string, url: string }} Link */

/**
 * What is queued for an event, whichever format it is later sent in.
 * @param {EventRow} event
 * @param {{ campaign: string, source: Source }} about
 */
export function webhookMessage(event, { campaign, source }) {
  const shown = showEvent(event);
  const sentence = `${source === 'mock' ? '[Simulated] ' : ''}${campaign}: ${describeEvent(event)}`;
  const text = escapeEntities(inertText(sentence));
  return JSON.stringify({ ...shown, timestamp: shown.at, source, text });
}

/**
 * A message's text with no entities. It is made inert again, because an earlier release may have
 * queued it with its domains whole.
 * @param {Message} message
 */
export function sentenceOf({ text }) {
  return inertText(unescapeEntities(text));
}

/**
 * The dashboard's page for a deal, or else for a campaign, or else for all campaigns.
 * @param {string} origin
 * @param {{ collection?: string, deal?: string }} subject
 * @returns {Link}
 */
export function linkTo(origin, { collection, deal }) {
  if (!collection) return { label: 'Open the campaigns', url: `${origin}/` };
  const url = `${origin}/campaigns/${collection}`;
  if (!deal) return { label: 'Open the campaign', url };
  return { label: 'Open the deal', url: `${url}/deals/${deal}/statement` };
}
