const refusedAs = (code, more) => ({ status: 400, body: { code, ...more } });
const withoutId = ({ id, ...event }) => event;
const SHARES = 'POST /collections/strict/shares';

const wrongMethod = { status: 405, body: { code: 'method_not_allowed' } };
const reworded = ({ body: { detail, reason, ...body }, ...reply }) => ({ ...reply, body });
const anyCookie = ({ headers, ...reply }) => ({
  ...reply,
  headers: { location: headers.location },
});
const each = (steps, correction) => Object.fromEntries(steps.map((step) => [step, correction]));

/** Replaces pieces of an answer's JSON. */
const replacing = (pieces) => (answer) =>
  JSON.parse(
    Object.entries(pieces).reduce(
      (json, [old, now]) => json.replaceAll(old, now),
      JSON.stringify(answer),
    ),
  );

/** Gives new values to those of some paths that an answer has. */
const setting = (values) => (released) => {
  const answer = structuredClone(released);
  for (const [path, value] of Object.entries(values)) {
    const names = path.split('/');
    const last = names.pop();
    const parent = names.reduce((part, name) => part?.[name], answer);
    if (parent && last in parent) parent[last] = value;
  }
  return answer;
};

/** Two deals were due from when the service noticed them, and are now due from their windows. */
const [LATE_DUE, DELETED_DUE] = ['2026-11-22T12:00:00.000Z', '2026-12-06T12:00:00.000Z'];
const dueIn = (table, row, [late, deleted]) => ({
  [`body/${table}/Due at/${row}`]: late,
  [`body/${table}/Flags/${row}`]: 'payment_overdue',
  [`body/${table}/Due at/${row + 1}`]: deleted,
});
const AS_SERIALS = [46348.5, 46362.5];

/** In whichever step: refusals that named YouTube alone, and a TikTok's row that is left out on request. */
export const withNetworks = replacing({
  '"not_youtube","reason":"this link is to www.tiktok.com':
    '"left_out","reason":"this link is to www.tiktok.com',
  'this link is to www.tiktok.com, not YouTube': 'it was chosen to be left out',
  'neither a video id nor a YouTube link': 'neither a video id nor a link to a video or a post',
  'videos.example, not YouTube':
    "videos.example, not YouTube, Instagram or TikTok; use the post's own link, as links are never followed",
});

/** In whichever step: deals with no name went by their ids, and now go by their channels. */
export const withChannelsNames = replacing({
  '“deleted”': '“Flo TV”',
  'The deal deleted ': 'The deal with Flo TV ',
  'The deal rounded ': 'The deal with Ada TV ',
  'The deal unpriced ': 'The deal with Bo TV ',
});

/** In whichever step: pages have a font of their own, and show a logo before it is saved. */
export const withOwnAssets = replacing({
  "img-src 'self';": "img-src 'self' data:; font-src 'self';",
});

/** In whichever step: flags' details and events' texts now have the words, money and dates of the pages. */
export const inPagesWords = replacing({
  'of its videos has': 'of its posts has',
  'of its videos is': 'of its posts is',
  'missing from its video.': 'missing from its post.',
  ': Video “': ': The post “',
  '” (draft00000A) is': '” is',
  '” (di00000000A) is': '” is',
  '” (gone000000A) is': '” is',
  ': Video never00000A is': ': The YouTube post with the ID never00000A is',
  'to accept or dismiss': 'to accept or set aside',
  'or its id is wrong.': 'or its ID is wrong.',
  '242.40 USD is owed': '$242.40 is owed',
  '257.71 USD is owed': '$257.71 is owed',
  '484.66 USD is owed': '$484.66 is owed',
  '4,073.19 USD is owed': '$4,073.19 is owed',
  'settled: 101 JPY': 'settled: ¥101',
  '1,449.75 EUR was due on 2026-11-09': '€1,449.75 was due on 9 Nov 2026',
});

const namedInWorkbook = setting({ 'body/Deals/Creator/6': 'Flo TV' });

const TRIAL = 'PUT /collections/trial?dryRun=true';

/** A refusal's columns are what is proposed, where they were what had been settled before it. */
const withProposal = ({ body: { columns, ...body }, ...reply }) => ({ ...reply, body });
const asksOfColumns = refusedAs('ambiguous_sheet', { parameter: 'accept', options: ['columns'] });

/** One question about the columns stands for the warning about each, which came first. A status may also mean proposed. */
const withOneQuestion = ([, status, ...rest]) => [
  { code: 'columns' },
  { ...status, answers: [...status.answers, { parameter: 'proposeStatuses' }] },
  ...rest,
];

const EVENTS = 'every type: GET /collections/spring/events';

/**
 * The recorded answers that this checkout gives differently on purpose, by chapter and by the last
 * release that gave them, oldest first. Each is what the step must answer now, or a function that
 * makes that of the recorded answer.
 */
export const CORRECTIONS = {
  c27a615: {
    campaign: {
      // Chat tools made a link of a title's domain, which a zero-width space now splits.
      webhooks: (sent) =>
        sent.map(({ body, ...webhook }) => ({
          ...webhook,
          body: { ...body, text: body.text.replace('x.example', 'x.\u200bexample') },
        })),
    },
    access: {
      // The refusals also speak of stored tokens and of passwords.
      ...each(
        [
          'a wrong token: GET /collections/private/stats',
          'another scheme: GET /collections/private',
          'no token: PUT /collections/private',
          ...[
            'collections/private/stats',
            '',
            'status',
            'metrics',
            'openapi.json',
            'docs',
            'nothing',
          ].map((path) => `no token: GET /${path}`),
          'a changed cookie: GET /collections/private',
          'the cookie after a week: GET /collections/private',
          'after ten wrong ones: POST /sign-in',
        ],
        reworded,
      ),
      // The cookie's value is random.
      ...each(
        [
          'never on to another site: POST /sign-in?next=https://other.example/',
          'right: POST /sign-in?next=/service',
          'a week later: POST /sign-in',
        ],
        anyCookie,
      ),
      // Back showed this reply after signing out.
      'the cookie: GET /collections/private': ({ headers, ...reply }) => ({
        ...reply,
        headers: { ...headers, 'cache-control': 'no-store' },
      }),
    },
    // These were 404, although the path exists.
    'bad-requests': { 'refused: POST /collections/strict': wrongMethod },
    limits: { 'an unknown method': wrongMethod },
    'bad-bodies': {
      // Every body's faults are listed in one way: pointers are escaped and short, the count stops
      // with the list, and nothing is said of what an unknown field holds.
      'videos in place of readings: POST /readings': refusedAs('invalid_body', {
        errors: [{ pointer: '/readings' }, { pointer: '/videos' }],
      }),
      [`unknown fields: ${SHARES}`]: refusedAs('invalid_body', {
        errors: [{ pointer: '/colour' }, { pointer: '/a~1b~0c' }, { pointer: '/' }],
      }),
      [`over 100 unknown fields: ${SHARES}`]: ({ body }) =>
        refusedAs('invalid_body', { errors: body.errors }),
      [`a long unknown field: ${SHARES}`]: refusedAs('invalid_body', {
        errors: [{ pointer: `/${'x'.repeat(100)}` }],
      }),
    },
    mock: {
      // The refusal lists a video's members, and there are more of them.
      'control: PUT /control/videos/bo00000000A': ({ body, ...reply }) => ({
        ...reply,
        body: {
          ...body,
          message: `${body.message}, description, membersOnly, paidPromotion, regionRestriction`,
        },
      }),
    },
    backups: {
      // This .env was read as UTF-8, and so all its settings were ignored.
      '.env in UTF-16 BE with a BOM: restore <folder>/spring.backup': (released) => ({
        ...released,
        stdout: released.stdout.map((line) => line.replace('data/custom.db', 'café €.db')),
      }),
    },
    encodings: {
      // A share link's settings are decoded as every other JSON body is.
      'JSON in UTF-16 BE with a BOM: POST /collections/encoded/shares': {
        status: 201,
        body: { label: 'Café €' },
      },
      'JSON as UTF-16 with an odd last byte: POST /collections/encoded/shares':
        refusedAs('invalid_json'),
      'JSON as UTF-16 with half a pair: POST /collections/encoded/shares': {
        status: 201,
        body: { label: 'Caf\ufffd €' },
      },
      // Half a character at the end of a file was dropped in silence.
      'a sheet as UTF-16 with an odd last byte: PUT /collections/encoded?dryRun=true': ({
        body,
      }) => ({
        status: 200,
        body: { deals: body.deals, import: { skipped: [{ row: 3 }] } },
      }),
      // The mark was read as part of the first heading, whose column was then lost.
      'a sheet as a UTF-8 BOM before windows-1252: PUT /collections/encoded?dryRun=true': refusedAs(
        'invalid_sheet',
        { errors: [{ row: 2, column: 'C' }] },
      ),
    },
  },
  '1d89a81': {
    access: {
      // A refusal in JSON is no page, and has no need of Swagger UI's policy.
      'no token: GET /docs': ({
        headers: { 'content-security-policy': policy, ...headers },
        ...reply
      }) => ({ ...reply, headers }),
    },
    'bad-bodies': {
      // With its note, a link's body may be 16 kB, so this one is refused for its label.
      [`too large: ${SHARES}`]: refusedAs('invalid_body', { errors: [{ pointer: '/label' }] }),
      // These are not typed as JSON and do not open with a brace, so they are sheets.
      ...each(
        ['empty, with no type', 'behind a comment'].map(
          (label) => `${label}: PUT /collections/strict`,
        ),
        refusedAs('invalid_sheet'),
      ),
    },
    'bad-requests': {
      'refused: POST /collections/strict': wrongMethod,
      // Both its query and its body are wrong, and a small body is checked first.
      [`refused: ${SHARES}?dryRun=true`]: refusedAs('invalid_body'),
      // Readings take ?force.
      'refused: POST /readings?force=true&dates=iso': refusedAs('invalid_request', {
        errors: [{ pointer: '?dates' }],
      }),
    },
    mock: {
      // The refusal lists the known members, of which there are more.
      'control: PUT /control/videos/bo00000000A': replacing({
        'actualStartTime, views': 'actualStartTime, seconds, shape, live, glitch, views',
      }),
    },
    // The method was PATCH, which a collection takes.
    limits: { 'an unknown method': { status: 200 } },
    collections: {
      // A deal with no name and no video got a new id each time that it was sent.
      ...each(
        [
          'and keep them: PUT /collections/edited',
          'deals left out are kept: PUT /collections/edited',
          'dry run: POST /collections/edited/videos?dryRun=true',
          'add: POST /collections/edited/videos',
          'with the deal: GET /collections/edited',
          'its videos stay: GET /collections/edited',
        ],
        replacing({ '"deal-2"': '"deal"' }),
      ),
      'outdated: PUT /collections/guarded/deals/ada': reworded,
      // A deal that does not exist is 404 whatever the precondition, as RFC 9110 has it.
      'outdated: DELETE /collections/guarded/deals/ada': {
        status: 404,
        body: { code: 'deal_not_found' },
      },
    },
    campaign: {
      // One more call refreshes the title of a channel by which a creator goes.
      'day 30: GET /status': setting({
        'body/quota/used': 2,
        'body/quota/left': 9998,
        'body/quota/forecast': 242,
      }),
      // Events of later types and flags take ids too.
      [EVENTS]: ({ body, ...reply }) => ({
        ...reply,
        body: { ...body, items: body.items.map(withoutId) },
      }),
      webhooks: (sent) => sent.map((webhook) => ({ ...webhook, body: withoutId(webhook.body) })),
      'day 30: GET /collections/spring/deals': setting({ 'body/items/5/dueAt': DELETED_DUE }),
      'taking its videos: PUT /collections/spring/deals/capped': reworded,
    },
    readings: {
      ...each(
        ['the deal after the import', 'the deal between two imported readings'],
        setting({ dueAt: LATE_DUE, flags: [{ code: 'payment_overdue' }] }),
      ),
      // Its column of dates is proposed, so the views are what it lacks.
      'no known headings: POST /readings?dryRun=true': refusedAs('invalid_sheet', {
        parameter: 'viewsColumn',
      }),
    },
    records: each(
      [
        'paid: PUT /collections/autumn',
        'kept: PUT /collections/autumn/deals/ended?keepSettled=true',
        'with an old tag: PUT /collections/autumn/deals/ended',
      ],
      reworded,
    ),
    reports: {
      'export: GET /collections/spring/report.csv': setting(
        dueIn('columns', 6, [LATE_DUE, DELETED_DUE]),
      ),
      'export: GET /collections/spring/report.xlsx': setting({
        ...dueIn('Videos', 6, AS_SERIALS),
        ...dueIn('Deals', 5, AS_SERIALS),
        'body/Deals/Creator/6': 'Flo TV',
      }),
      'export: GET /collections/spring/report.xlsx?costs=false': namedInWorkbook,
      'tables: report spring': replacing({
        '2027-01-01 │                  ': '2026-11-22 │ payment_overdue  ',
        '│ deleted │ –              │': '│ deleted │ Flo TV         │',
        '2026-12-08 │ video': '2026-12-06 │ video',
      }),
    },
    shares: { 'without costs: GET /share/<secret>/report.xlsx': namedInWorkbook },
    sheets: {
      [`NUL bytes: ${TRIAL}`]: reworded,
      ...each(
        [
          `no videos: ${TRIAL}`,
          `asks about cpm: ${TRIAL}`,
          `asks about column: ${TRIAL}`,
          `a bad answer: ${TRIAL}&feeColumn=Nowhere`,
        ],
        withProposal,
      ),
      ...each(
        [
          `a bad answer: ${TRIAL}&currency=XXY`,
          `a bad answer: ${TRIAL}&timezone=Moon/Base`,
          'another currency: PUT /collections/agency?dryRun=true',
        ],
        reworded,
      ),
      [`asks about doubtful column: ${TRIAL}`]: asksOfColumns,
      // Naming one of two columns says that the other is not the fee.
      [`answered column: ${TRIAL}&feeColumn=D`]: setting({ 'body/import/warnings': [] }),
      'changed, added and removed: PUT /collections/agency?dryRun=true': setting({
        'body/import/warnings': [{ code: 'missing_column' }],
      }),
    },
    'sheet-answers': {
      'refused: PUT /collections/answered?strict=true': ({ body }) =>
        refusedAs('ambiguous_sheet', { warnings: withOneQuestion(body.warnings) }),
      'stored with warnings: PUT /collections/answered?strict=false': (released) =>
        setting({ 'body/import/warnings': withOneQuestion(released.body.import.warnings) })(
          released,
        ),
      'it would go: PUT /collections/answered?strict=true': reworded,
    },
    'import-command': each(
      [
        'a flag first: import --dry-run typed agency.csv',
        'at an address: import typed agency.csv --url http://127.0.0.1:<port>/',
        'no changes: import typed agency.csv',
      ],
      replacing({ '(ignored)': '(kept as a field), remembered' }),
    ),
    // A date that was answered as its midnight could not be told from that very time.
    watching: each(
      [
        'booked: PUT /collections/watched',
        'found: GET /collections/watched/deals',
        'terms that do not know of it: PUT /collections/watched/deals/cy',
        'accepted: PUT /collections/watched/deals/cy/suggestions/suggested0A',
        'at the end: GET /collections/watched',
      ],
      replacing({ '"2026-12-01T00:00:00.000Z"': '"2026-12-01"' }),
    ),
  },
};

const isNoLaterFlag = ({ data }) =>
  !['breached', 'amended', 'views_jumped', 'video_unlisted'].includes(data.code);
const wasKnown = ({ type }) => type !== 'deal.amended' && type !== 'deal.flagged';

/**
 * The lists that have gained items, by release and chapter. Each function takes those out of this
 * checkout's answer, as a program that does not know them would.
 */
export const ADDITIONS = {
  '1d89a81': {
    campaign: {
      [EVENTS]: ({ body, ...reply }) => ({
        ...reply,
        body: { ...body, items: body.items.filter(isNoLaterFlag) },
      }),
      webhooks: (sent) => sent.filter(({ body }) => isNoLaterFlag(body)),
    },
  },
  c27a615: {
    campaign: {
      [EVENTS]: ({ body, ...reply }) => ({
        ...reply,
        body: { ...body, items: body.items.filter(wasKnown) },
      }),
      webhooks: (sent) => sent.filter(({ body }) => wasKnown(body)),
    },
    reports: {
      'tables: report spring': ({ stdout, ...rest }) => ({
        ...rest,
        stdout: stdout.slice(0, stdout.indexOf('Payments') - 1),
      }),
    },
  },
};
