const refusedAs = (code, more) => ({ status: 400, body: { code, ...more } });
const withoutId = ({ id, ...event }) => event;
const SHARES = 'POST /collections/strict/shares';

const wrongMethod = { status: 405, body: { code: 'method_not_allowed' } };
const reworded = ({ body: { detail, ...body }, ...reply }) => ({ ...reply, body });
const anyCookie = ({ headers, ...reply }) => ({
  ...reply,
  headers: { location: headers.location },
});
const each = (steps, correction) => Object.fromEntries(steps.map((step) => [step, correction]));

const EVENTS = 'every type: GET /collections/spring/events';

/**
 * The recorded answers that this checkout gives differently on purpose, by release and chapter.
 * Each is what the step must answer now, or a function that makes that of the recorded answer.
 */
export const CORRECTIONS = {
  c27a615: {
    campaign: {
      // Events of later types take ids too.
      [EVENTS]: ({ body, ...reply }) => ({
        ...reply,
        body: { ...body, items: body.items.map(withoutId) },
      }),
      // Chat tools made a link of a title's domain, which a zero-width space now splits.
      webhooks: (sent) =>
        sent.map(({ body, ...webhook }) => ({
          ...webhook,
          body: { ...withoutId(body), text: body.text.replace('x.example', 'x.\u200bexample') },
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
};

const wasKnown = ({ type }) => type !== 'deal.amended' && type !== 'deal.flagged';

/**
 * The lists that have gained items, by release and chapter. Each function takes those out of this
 * checkout's answer, as a program that does not know them would.
 */
export const ADDITIONS = {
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
