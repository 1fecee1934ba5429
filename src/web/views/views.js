import { campaignList } from './campaign-list.js';
import { campaign, chart, sharedExport } from './campaign.js';
import { dealForm, editForm, shareLinks } from './forms.js';
import { importPreview } from './import-preview.js';

/** What the dashboard makes in a job thread, because it grows with a campaign. */
export const views = {
  campaignList,
  campaign,
  chart,
  sharedExport,
  editForm,
  dealForm,
  shareLinks,
  importPreview,
};

/** @typedef {typeof views} Views */
