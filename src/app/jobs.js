/**
 * Where a job's function is. Its module is loaded on first use, to keep a thread's start quick.
 * @typedef {object} Job
 * @property {'reads a page' | 'reads everything' | 'reads a body'} kind the first two are given a
 *   snapshot of the store. The second goes through all of the collection `id`, or of all collections
 * @property {() => Promise<unknown>} load
 */

/**
 * Makes jobs of a module's functions. They are typed as those functions, for their callers' sake.
 * @template Module
 * @template {keyof Module} Name
 * @param {Job['kind']} kind
 * @param {() => Promise<Module>} load
 * @param {Name[]} names
 */
function jobsOf(kind, load, names) {
  return /** @type {Pick<Module, Name>} */ (
    Object.fromEntries(names.map((name) => [name, { kind, load }]))
  );
}

/** All the work that is too long for an event loop. It runs in a worker's job threads. */
export const jobList = {
  ...jobsOf('reads everything', () => import('../collections/collection-queries.js'), [
    'loadContents',
  ]),
  ...jobsOf('reads everything', () => import('../collections/collection-plans.js'), ['planEdit']),
  ...jobsOf('reads a page', () => import('../collections/one-deal-commands.js'), [
    'loadDealWithTag',
  ]),
  ...jobsOf('reads a page', () => import('../deals/deal-parts.js'), ['prepareParts']),
  ...jobsOf('reads a page', () => import('../deals/record-pages.js'), [
    'settlementsPage',
    'paymentsPage',
  ]),
  ...jobsOf('reads a page', () => import('../events/trail-page.js'), ['trailPage']),
  ...jobsOf('reads a page', () => import('../reports/all-deals.js'), ['allDealsPage']),
  ...jobsOf('reads a page', () => import('../reports/all-creators.js'), [
    'allCreatorsPage',
    'creatorWithTag',
  ]),
  ...jobsOf('reads a page', () => import('../payables/lists.js'), ['billsPage', 'allPaymentsPage']),
  ...jobsOf('reads everything', () => import('../payables/exports.js'), [
    'exportBills',
    'exportPayments',
  ]),
  ...jobsOf('reads a page', () => import('../payables/run-pages.js'), [
    'runsPage',
    'runWithTag',
    'runFile',
  ]),
  ...jobsOf('reads a page', () => import('../tracking/status.js'), ['statusOf']),
  ...jobsOf('reads a page', () => import('../reports/summary.js'), ['loadSummary']),
  ...jobsOf('reads a page', () => import('../reports/lists.js'), [
    'videosPage',
    'creatorsPage',
    'dealsPage',
  ]),
  ...jobsOf('reads everything', () => import('../reports/exports.js'), [
    'exportReport',
    'exportDeals',
  ]),
  ...jobsOf('reads everything', () => import('../reports/history.js'), [
    'collectionHistory',
    'videoHistory',
  ]),
  ...jobsOf('reads a page', () => import('../dashboard/views/views.js'), [
    'homePage',
    'campaignList',
    'countsPage',
    'creatorList',
    'creatorPage',
    'teamPage',
    'frozenChart',
    'campaignPage',
    'clientReport',
    'brandForm',
    'editForm',
    'newCampaignForm',
    'dealForm',
    'sharesPage',
    'statementPage',
    'creatorsStatement',
    'payablesPage',
    'paymentList',
    'runList',
    'runPage',
    'payoutSettingsForm',
    'importPreview',
    'readingsForm',
    'readingsPreview',
    'ordersForm',
    'ordersPreview',
    'readField',
    'estimatePage',
  ]),
  ...jobsOf('reads everything', () => import('../dashboard/views/views.js'), [
    'freezeReport',
    'frozenExport',
    'chartData',
  ]),
  ...jobsOf('reads a body', () => import('../collections/collection-input.js'), [
    'readCollection',
    'readVideos',
    'readDeal',
  ]),
  ...jobsOf('reads a body', () => import('../access/guessable.js'), ['isGuessable']),
  ...jobsOf('reads a body', () => import('../sales/order-input.js'), ['readOrders']),
  ...jobsOf('reads a body', () => import('../tracking/past-reading-input.js'), ['readReadings']),
  ...jobsOf('reads everything', () => import('../sheets/uploads.js'), ['planSheet']),
  ...jobsOf('reads a page', () => import('../sheets/uploads.js'), ['readReadingsUpload']),
  ...jobsOf('reads a page', () => import('../sales/order-upload.js'), ['readOrdersUpload']),
};

/**
 * @param {string} name
 * @returns {Job}
 */
export function jobNamed(name) {
  return Object(jobList)[name];
}
