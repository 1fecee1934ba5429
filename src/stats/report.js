import { showDeal } from '../campaign/deals.js';
import { loadCampaign } from './campaign.js';
import { showCreators, showVideos } from './lists.js';
import { loadOutlook, summarizeCampaign } from './summary.js';

/**
 * All of a campaign's figures as of one instant. Call it inside a snapshot.
 * @param {import('../store/database.js').Queries} db
 * @param {{ id: string, now: number }} args
 */
export async function reportOf(db, { id, now }) {
  const campaign = await loadCampaign(db, id);
  return {
    collection: campaign.collection,
    stats: summarizeCampaign(campaign, await loadOutlook(db), now).stats,
    videos: await showVideos(db, campaign.collection, campaign.videos, now),
    creators: showCreators(campaign),
    deals: campaign.deals.map(showDeal),
  };
}

/** @typedef {Awaited<ReturnType<typeof reportOf>>} Report */
