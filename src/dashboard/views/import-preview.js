import { findOutline } from '../../collections/collection-queries.js';
import { loadCostSums } from '../../deals/cost-queries.js';
import { costFrom } from '../../deals/cost.js';
import { groupBy } from '../../platform/lists.js';
import { CAMPAIGN_SHEET } from '../../sheets/campaign/proposal.js';
import { CAMPAIGN_COLUMNS, SHEET_CHOICES } from '../../sheets/choices.js';
import { postTitle } from '../../videos/post-title.js';
import { loadVideos } from '../../videos/video-queries.js';
import { date, dealName, money, some } from '../format.js';
import { render } from '../render.js';
import { matchQuestions, storedDeals } from './match-choices.js';
import { MOST_ROWS, controlsOf } from './sheet-controls.js';
import { changesInWords, otherTermsInWords, priceInWords } from './term-words.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Collection } from '../../collections/collection.js' */
/** @import { Cost, CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { PlainProblem } from '../../platform/problems.js' */
/** @import { Changes } from '../../collections/changes.js' */
/** @import { SheetEntry, SheetReport } from '../../sheets/campaign/merge.js' */
/** @import { Choices } from '../../sheets/choices.js' */

/** The skipped rows that can be put back. */
const REVERSIBLE = ['left_out', 'cancelled', 'total'];

const ROLES = Object.fromEntries(CAMPAIGN_COLUMNS.map(({ role, label }) => [role, label]));

/** @typedef {{ json: string, report: string, rows: string, cost: CostSums }} DryRun as `putSheet` gives it */

/**
 * The result or the problem of a sheet's dry run.
 * @typedef {{ id: string, choices: Choices, skipInvalid?: boolean, problem?: PlainProblem } & Partial<DryRun>} Trial
 */

/** @param {Changes['added']} side */
const sizeInWords = ({ videos, deals }) =>
  `${some(videos.length, 'post')} and ${some(deals.length, 'deal')}`;

/** @param {Cost} cost */
function costInWords({ currency, total, complete, booked, proposed, remaining, exposure, paid }) {
  return {
    total: money(total, currency) + (total !== null && !complete ? ', and some unknown' : ''),
    booked: money(booked, currency),
    proposed: money(proposed, currency),
    remaining: money(remaining, currency),
    paid: money(paid, currency),
    exposure: exposure === null ? 'no limit known' : money(exposure, currency),
  };
}

/**
 * The lines of the table of costs, each as its label and its name in `costInWords`.
 * @param {boolean} hasProposals
 * @param {Cost} cost
 */
function costLinesOf(hasProposals, { budget }) {
  return [
    ['Cost so far', 'total'],
    ['Paid', 'paid'],
    ['Booked', 'booked'],
    ...(hasProposals ? [['Proposed, and not counted', 'proposed']] : []),
    ['The most it can cost', 'exposure'],
    ...(budget === null ? [] : [['Left of the budget', 'remaining']]),
  ];
}

/**
 * A row that stands for a stored deal is shown as that will be, which its status may not decide.
 * @param {SheetEntry & { matched?: string }} entry
 * @param {Map<string, boolean>} stages whether each deal will be proposed
 */
function describeRow(entry, stages) {
  const { proposed: saysProposed, ...terms } = entry.terms;
  const proposed = stages.get(entry.matched ?? '') ?? saysProposed;
  const ofDeal = proposed ? 'proposed deal' : terms.videos.length > 0 ? 'deal' : 'booked deal';
  const readAs = entry.kind === 'videos' ? 'video' : ofDeal;
  return { ...entry, terms, readAs, tone: proposed ? 'info' : 'good' };
}

/**
 * What saving would add, change and remove.
 * @type {(db: Queries, changes: Changes, collection: Collection, stored: Outline | null, nameOf?: (id: string) => string) => Promise<object>}
 */
async function describeChanges(
  db,
  { added, changed, removed },
  { deals, currency },
  stored,
  nameOf,
) {
  const { payments = [] } = added;
  const names = new Map(
    [...groupBy(deals, dealName)].flatMap(([name, alike]) =>
      alike.map(({ id }) => [id, alike.length > 1 ? `${name} (ID ${id})` : name]),
    ),
  );
  const leaving = removed.videos.slice(0, MOST_ROWS);
  const titles = await loadVideos(db, leaving);
  return {
    removed: removed.videos.length + removed.deals.length > 0 && {
      size: sizeInWords(removed),
      deals: removed.deals.slice(0, MOST_ROWS).map(({ id }) => nameOf?.(id)),
      videos: leaving.map((id) => ({ id, title: postTitle({ id, title: titles.get(id)?.title }) })),
      hasMore: Math.max(removed.deals.length, removed.videos.length) > MOST_ROWS,
    },
    added: {
      size: sizeInWords(added),
      deals: added.deals.slice(0, MOST_ROWS).map(({ id }) => names.get(id)),
      hasMore: added.deals.length > MOST_ROWS,
      hasVideos: added.videos.length > 0,
    },
    paymentCount: payments.length,
    payments: payments.slice(0, MOST_ROWS).map(({ deal, amount, paidAt }) => ({
      name: names.get(deal),
      text: `${money(amount, currency)}, paid on ${paidAt ? date(paidAt) : 'the day of saving, as the sheet has no date'}`,
    })),
    emailCount: changed.emails?.length ?? 0,
    emails: changed.emails?.slice(0, MOST_ROWS),
    changedCount: changed.deals.length,
    changed: changed.deals.slice(0, MOST_ROWS).map(({ id, terms }) => {
      const words = [
        terms.id && `Deal ID: ${id}`,
        changesInWords(terms, currency, stored?.currency),
      ];
      return { name: names.get(id), text: words.filter(Boolean).join('; ') };
    }),
    currency: changed.currency,
  };
}

/** @type {(db: Queries, dryRun: DryRun, stored: Outline | null) => Promise<object>} */
async function describeDryRun(db, dryRun, stored) {
  /** @type {Collection} */
  const collection = JSON.parse(dryRun.json);
  /** @type {SheetReport & { changes: Changes }} */
  const report = JSON.parse(dryRun.report);
  /** @type {{ first: (SheetEntry & { matched?: string })[], count: number }} */
  const read = JSON.parse(dryRun.rows);
  const skipped = report.skipped
    .slice(0, MOST_ROWS)
    .map(({ row, code, reason }) => ({ rows: [row], reason, chosen: REVERSIBLE.includes(code) }));
  const stages = new Map(collection.deals.map(({ id, proposed }) => [id, Boolean(proposed)]));
  const proposalCount = collection.deals.filter(({ proposed }) => proposed).length;
  const described = read.first.map((entry) => describeRow(entry, stages));
  const rows = [...described, ...skipped].sort((a, b) => a.rows[0] - b.rows[0]);

  const before =
    stored && costFrom(await loadCostSums(db, stored.id), stored.currency, stored.budget);
  const after = costFrom(dryRun.cost, collection.currency, stored?.budget);
  const hasDeals = collection.deals.length > 0 || stored?.dealCount;
  const removed = report.changes.removed.deals.map(({ id }) => id);
  const known = stored?.dealCount
    ? await storedDeals(db, stored, { rowCount: read.first.length, removed })
    : undefined;
  return {
    ...report,
    optionsFor: known?.optionsFor,
    collection,
    rows,
    proposalCount,
    costLines: costLinesOf(proposalCount > 0 || Boolean(before?.proposed), after),
    unlisted: read.count + report.skipped.length - rows.length,
    replaces: stored !== null,
    changes: await describeChanges(db, report.changes, collection, stored, known?.nameOf),
    costs: hasDeals && (before ? [before, after] : [after]).map(costInWords),
  };
}

/**
 * How a sheet was read and what saving it would do, as part of a page.
 * @param {Queries} db
 * @param {Trial} trial
 */
export async function importPreview(db, trial) {
  const { id, skipInvalid, problem } = trial;
  const stored = await findOutline(db, id);
  const matches = /** @type {Parameters<typeof matchQuestions>[0] | undefined} */ (
    problem?.extra.matches
  );
  const read = problem ? {} : await describeDryRun(db, /** @type {DryRun} */ (trial), stored);
  return render('preview', {
    ...read,
    ...controlsOf(SHEET_CHOICES, CAMPAIGN_SHEET, ROLES, { ...trial, ...read }),
    matches: matches && matchQuestions(matches, stored?.currency ?? null),
    id,
    skipInvalid,
    priceInWords,
    otherTermsInWords,
  });
}
