import { dealName } from '../../deals/identity.js';
import { latestEvents } from '../../events/event-queries.js';
import { EVENT_TYPES, describeEvent, eventEntry } from '../../events/event-types.js';
import { iso } from '../../platform/time.js';
import { eventWithoutCosts } from '../../reports/without-costs.js';
import { unavailableAmong } from '../../videos/video-queries.js';

/** @import { EventType } from '../../events/event-types.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Report, ReportRequest } from '../../reports/report.js' */
/** @import { Summary } from '../../reports/summary.js' */

/** @typedef {Awaited<ReturnType<typeof factsOf>>} CampaignFacts */

const MOST_EVENTS = 30;

/**
 * @param {Queries} db
 * @param {{ id: string, costs: boolean, shared: boolean }} reader
 */
async function eventsFor(db, { id, costs, shared }) {
  const types = /** @type {EventType[]} */ (Object.keys(EVENT_TYPES)).filter((type) => {
    const { money, internal } = eventEntry(type);
    return (costs || !money) && !(shared && internal);
  });
  const events = await latestEvents(db, { collectionId: id, types, limit: MOST_EVENTS + 1 });
  return events.map((event) => ({
    at: iso(event.at),
    tone: eventEntry(event.type).tone,
    text: describeEvent({
      ...(costs ? event : eventWithoutCosts(event)),
      deal: event.deal && `“${dealName({ id: event.deal })}”`,
    }),
  }));
}

/**
 * All that a campaign's page shows to any reader, as plain JSON. Frozen reports store this, so it
 * is part of the data's format: a page must still be made from what an earlier release stored.
 * @param {Queries} db
 * @param {ReportRequest} request
 * @param {Report} report
 * @param {Summary} summary
 */
export async function factsOf(db, request, report, { costSums }) {
  const events = await eventsFor(db, request);
  return {
    now: request.now,
    report,
    dealCount: costSums.deals ?? 0,
    unknownAmounts: request.costs && costSums.unknown,
    gone: await unavailableAmong(
      db,
      report.deals.flatMap((deal) => deal.videos),
    ),
    events: events.slice(0, MOST_EVENTS),
    moreEvents: events.length > MOST_EVENTS,
  };
}
