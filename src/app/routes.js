import { peopleRoutes, tokenRoutes } from '../access/people-routes.js';
import { shareRoutes } from '../access/share-routes.js';
import { collectionRoutes } from '../collections/collection-routes.js';
import { dealRoutes } from '../collections/deal-routes.js';
import { suggestionRoutes } from '../collections/suggestion-routes.js';
import { creatorRoutes } from '../creators/creator-routes.js';
import { dashboardRoutes } from '../dashboard/dashboard-routes.js';
import { recordRoutes } from '../deals/record-routes.js';
import { estimateRoutes } from '../estimates/estimate-routes.js';
import { eventRoutes } from '../events/event-routes.js';
import { trailRoutes } from '../events/trail-routes.js';
import { payableRoutes } from '../payables/list-routes.js';
import { runRoutes } from '../payables/run-routes.js';
import { allCreatorsRoutes } from '../reports/all-creators-routes.js';
import { allDealsRoutes } from '../reports/all-deals-routes.js';
import { brandRoutes } from '../reports/brand-routes.js';
import { historyRoutes } from '../reports/history-routes.js';
import { reportRoutes } from '../reports/report-routes.js';
import { orderRoutes } from '../sales/order-routes.js';
import { pastReadingRoutes } from '../tracking/past-reading-routes.js';
import { statusRoutes } from '../tracking/status-routes.js';
import { docsRoutes } from './docs-routes.js';
import { operationRoutes } from './operation-routes.js';

/** Every route there is. Each plugin takes what it needs from the services. */
export const routes = [
  collectionRoutes,
  dealRoutes,
  suggestionRoutes,
  reportRoutes,
  recordRoutes,
  allDealsRoutes,
  payableRoutes,
  runRoutes,
  orderRoutes,
  estimateRoutes,
  allCreatorsRoutes,
  creatorRoutes,
  historyRoutes,
  eventRoutes,
  trailRoutes,
  pastReadingRoutes,
  shareRoutes,
  brandRoutes,
  peopleRoutes,
  tokenRoutes,
  statusRoutes,
  operationRoutes,
  docsRoutes,
  dashboardRoutes,
];
