const amend = { query: 'keepSettled=false' };
const lenient = { query: 'strict=false' };
const confirmed = { query: 'accept=columns' };
const noVideos = { fields: { videos: [] } };
const each = (steps, upgrade) => Object.fromEntries(steps.map((step) => [step, upgrade]));

const ENCODED = 'PUT /collections/encoded?dryRun=true';
const inUtf16 = ['LE', 'BE'].flatMap((order) =>
  [ENCODED, 'POST /readings'].map((request) => [
    `a sheet in UTF-16 ${order} without a BOM: ${request}`,
    { query: `charset=utf-16${order.toLowerCase()}` },
  ]),
);

/**
 * The upgrade steps of CHANGELOG.md, by chapter and step. With them, an old program must get the
 * answers that it got before.
 */
export const UPGRADES = {
  // The chapter has run the service on a copy too, from the same folder.
  backups: each(['shorter: retention 14', 'shorter: retention --yes 14', 'longer: retention 60'], {
    env: { DATABASE_URL: 'data/custom.db' },
  }),
  campaign: {
    'forced: PUT /collections/spring?force=true&dryRun=true': noVideos,
    'a longer window reopens: PUT /collections/spring/deals/missed': amend,
  },
  collections: { 'an empty list clears the deals: PUT /collections/edited?dryRun=true': noVideos },
  readings: {
    'remove: DELETE /videos/old0000000A/readings?at=2026-10-23T12:00:00Z': amend,
    'a sheet: POST /readings': { query: 'strict=false&earlier=keep' },
    'answered: POST /readings?dryRun=true&timezone=UTC-8': confirmed,
  },
  sheets: {
    ...each(['changed, added and removed: PUT /collections/agency?dryRun=true'], lenient),
    'create: PUT /collections/agency?name=Agency': { query: 'skipRows=7&accept=columns' },
    'semicolons: PUT /collections/trial?dryRun=true': confirmed,
  },
  encodings: {
    ...Object.fromEntries(inUtf16),
    [`a sheet in windows-1252: ${ENCODED}`]: lenient,
    [`a sheet in windows-1252, called utf-8: ${ENCODED}`]: lenient,
  },
  'import-command': {
    'changes: import typed edited.csv --skip-invalid --force': { flags: ['--no-strict'] },
    ...each(
      [
        'a flag first: import --dry-run typed agency.csv',
        'at an address: import typed agency.csv --url http://127.0.0.1:<port>/',
      ],
      { flags: ['--skip-rows', '7', '--accept', 'columns'] },
    ),
  },
};
