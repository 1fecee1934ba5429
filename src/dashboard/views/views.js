// What the dashboard makes in a job thread, because it grows with a campaign.

export { homePage } from './home.js';
export { countsPage } from './counts.js';
export { creatorList } from './creator-list.js';
export { creatorPage } from './creator.js';
export { estimatePage } from './estimate.js';
export { teamPage } from './team.js';
export { freezeReport, frozenChart, frozenExport } from './frozen.js';
export { campaignList } from './campaign-list.js';
export { campaignPage } from './campaign.js';
export { chartData } from './chart.js';
export { clientReport } from './client-report.js';
export { dealForm } from './deal-form.js';
export { editForm, newCampaignForm } from './forms.js';
export { brandForm, sharesPage } from './shares.js';
export { readingsForm } from './imports.js';
export { payablesPage, paymentList } from './payables.js';
export { payoutSettingsForm, runList, runPage } from './runs.js';
export { creatorsStatement } from './creators-statement.js';
export { statementPage } from './statement.js';
export { importPreview } from './import-preview.js';
export { readingsPreview } from './readings-preview.js';
export { ordersForm, ordersPreview } from './orders-import.js';
export { readField } from './fields.js';
