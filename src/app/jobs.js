/**
 * Where a job's function is. Its module is loaded on first use, to keep a thread's start quick.
 * @typedef {object} Job
 * @property {'reads the store' | 'reads a body'} kind the first kind is given a snapshot of the store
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
  ...jobsOf('reads the store', () => import('../collections/collection-queries.js'), [
    'loadContents',
  ]),
  ...jobsOf('reads the store', () => import('../deals/record-pages.js'), [
    'settlementsPage',
    'paymentsPage',
  ]),
  ...jobsOf('reads the store', () => import('../events/trail-page.js'), ['trailPage']),
  ...jobsOf('reads the store', () => import('../reports/all-deals.js'), ['allDealsPage']),
  ...jobsOf('reads the store', () => import('../tracking/status.js'), ['statusOf']),
  ...jobsOf('reads the store', () => import('../reports/summary.js'), ['summaryOf']),
  ...jobsOf('reads the store', () => import('../reports/lists.js'), [
    'videosPage',
    'creatorsPage',
    'dealsPage',
  ]),
  ...jobsOf('reads the store', () => import('../reports/exports.js'), [
    'exportReport',
    'exportDeals',
  ]),
  ...jobsOf('reads the store', () => import('../reports/history.js'), [
    'collectionHistory',
    'videoHistory',
  ]),
  ...jobsOf('reads the store', () => import('../dashboard/views/views.js'), [
    'homePage',
    'campaignList',
    'creatorPage',
    'teamPage',
    'freezeReport',
    'frozenChart',
    'frozenExport',
    'campaignPage',
    'chartData',
    'editForm',
    'dealForm',
    'sharesPage',
    'statementPage',
    'payablesPage',
    'importPreview',
    'readingsForm',
    'readingsPreview',
    'readField',
  ]),
  ...jobsOf('reads a body', () => import('../collections/collection-input.js'), [
    'readCollection',
    'readVideos',
    'readDeal',
  ]),
  ...jobsOf('reads a body', () => import('../tracking/past-reading-input.js'), ['readReadings']),
  ...jobsOf('reads a body', () => import('../sheets/uploads.js'), ['readCampaignUpload']),
  ...jobsOf('reads the store', () => import('../sheets/uploads.js'), ['readReadingsUpload']),
};
