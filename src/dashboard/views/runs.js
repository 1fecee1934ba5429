import { isLate } from '../../deals/bills/bills.js';
import { FORMAT_NAMES, fileFormat } from '../../payables/files/formats.js';
import { partsOf, refusalOfFiles } from '../../payables/files/run-files.js';
import { loadPayoutSettings } from '../../payables/files/settings-commands.js';
import { PAYOUT_SETTINGS, SETTING_ENTRIES } from '../../payables/files/settings.js';
import { reviewRun, showRunOutline, stopsFiles } from '../../payables/run-changes.js';
import { countRuns, listRuns, requireRun } from '../../payables/run-queries.js';
import { render } from '../render.js';
import { linkTo, pageIn } from './pages.js';

/** @import { FormatName } from '../../payables/files/formats.js' */
/** @import { PayoutSettings } from '../../payables/files/settings.js' */
/** @import { ShownRun } from '../../payables/run-changes.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

const PAGE = 50;
const TONES = { open: 'info', paid: 'good', cancelled: '' };

/**
 * @param {Queries} db
 * @param {{ frame: Frame, page?: number }} request
 */
export async function runList(db, { frame, page: wanted }) {
  const page = pageIn(
    { total: await countRuns(db), limit: PAGE, page: wanted },
    '/payables/runs',
    {},
  );
  const runs = (await listRuns(db, page)).map(showRunOutline);
  return render('runs', { frame, page, runs, tones: TONES });
}

/**
 * A format's files, or else what they wait for. One that the run cannot have is left out.
 * @type {(run: ShownRun, format: FormatName, settings: PayoutSettings) => object | never[]}
 */
function filesOnPage(run, format, settings) {
  const { label } = fileFormat(format);
  const refusal = refusalOfFiles(run, format, settings);
  if (refusal?.code === 'payee_incomplete')
    return { label, payees: refusal.extra.creators, payeeCount: refusal.extra.count };
  if (refusal?.code === 'settings_needed') {
    const missing = /** @type {(keyof PayoutSettings)[]} */ (refusal.extra.settings);
    return { label, settings: missing.map((name) => PAYOUT_SETTINGS[name].label) };
  }
  if (refusal) return [];
  const parts = partsOf(run, format);
  const files = parts.map(({ currency, part }) => {
    const alike = parts.filter((other) => other.currency === currency);
    const number = alike.length > 1 && `part ${part - alike[0].part + 1} of ${alike.length}`;
    return {
      name: [label, currency, number].filter(Boolean).join(', '),
      link: linkTo(`/runs/${run.id}/file`, { format, part }),
    };
  });
  return { label, files };
}

/**
 * @param {Queries} db
 * @param {{ frame: Frame, id: string, now: number }} request
 */
export async function runPage(db, { frame, id, now }) {
  const { shown: run, etag } = await reviewRun(db, await requireRun(db, id));
  const settings = await loadPayoutSettings(db);
  const changed = run.bills.filter(({ changes }) => changes.length > 0);
  const lines = [...changed, ...run.bills.filter(({ changes }) => changes.length === 0)];
  return render('run', {
    ...{ frame, run, etag, now },
    tone: TONES[run.state],
    changedCount: changed.length,
    isStopped: run.state === 'open' && changed.some(({ changes }) => changes.some(stopsFiles)),
    formats: FORMAT_NAMES.flatMap((format) => filesOnPage(run, format, settings)),
    lines: lines.map((line) => ({
      ...line,
      isLate: run.state === 'open' && isLate(Date.parse(line.dueAt), now),
      asJson: JSON.stringify({ collection: line.collection, deal: line.deal, key: line.key }),
    })),
  });
}

/**
 * @param {Queries} db
 * @param {{ frame: Frame, run?: string }} request `run` is the one to go back to
 */
export async function payoutSettingsForm(db, { frame, run }) {
  const values = await loadPayoutSettings(db);
  return render('payout-settings', {
    frame,
    back: run ? `/payables/runs/${run}` : '/payables/runs',
    settings: SETTING_ENTRIES.map(([name, setting]) => ({ ...setting, name, value: values[name] })),
  });
}
