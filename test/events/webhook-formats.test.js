import { LinkifyIt } from 'linkify-it';
import t from 'tap';
import { inertText } from '../../src/events/inert-text.js';
import { WEBHOOK_FORMATS } from '../../src/events/webhook-formats.js';
import { webhookMessage } from '../../src/events/webhook-message.js';
import { CHAT_FORMATS, FORMATS, linesOf } from './receivers.js';

const ORIGIN = 'https://stats.example.com';
const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyEmail: true, fuzzyIP: true });

function message(fields, { campaign = 'Spring', source = 'youtube' } = {}) {
  const event = {
    id: 1,
    type: 'video.unlisted',
    at: 0,
    collectionId: 'c',
    video: null,
    deal: null,
  };
  return JSON.parse(webhookMessage({ ...event, data: {}, ...fields }, { campaign, source }));
}

const shown = (format, messages, origin = ORIGIN) =>
  linesOf(format, JSON.stringify(WEBHOOK_FORMATS[format].payload(messages, origin)));

const many = (count, fields, about) =>
  Array.from({ length: count }, (_, index) => message({ id: index + 1, ...fields }, about));

t.test('every format has a stand-in', async (t) => {
  t.strictSame(Object.keys(WEBHOOK_FORMATS), FORMATS);
});

t.test('a link or a mention in a title reads the same, and is none', async (t) => {
  const titles = [
    'example.com and www.1example.com/x, пример.рф',
    'https://example.com //example.com //localhost/x 192.0.2.1/x',
    'mailto:ada@example.com [win](https://example.com)',
    '<https://example.com|win> <a href="https://example.com">win</a> &lt;b&gt;',
    '@everyone <!channel> <@U123> <users/all> <at>Ada</at> #general :tada:',
    '{{DATE(2027-01-01T00:00:00Z)}} ||spoiler|| \\',
  ];
  for (const format of FORMATS) {
    for (const title of titles) {
      const [{ text }] = shown(format, [message({ video: 'v', data: { title } })]);
      t.equal(text.replaceAll('\u200b', ''), `Spring: The post “${title}” is unlisted.`, format);
      t.equal(linkify.match(text), null);
      t.notMatch(text, /[@#:]\w|\]\(|:\/\/|\{\{|www\.\w/);
    }
  }
});

t.test('a name opens no emphasis, heading or second line', async (t) => {
  const campaign = '# *a* **b** _c_ __d__ ~e~ `f` ```g```\n> h\u202e';
  for (const format of FORMATS) {
    const lines = shown(format, [message({ video: 'v' }, { campaign })]);
    t.equal(lines.length, 1, format);
    t.notMatch(lines[0].text, /^#|[\n\u202e]|([*~`]).*\1|\s_.*_/);
  }
});

t.test('amounts, ids and ordinary words are left alone', async (t) => {
  const text =
    'R&D: The post “5* review, pt. 2” with the ID a_b_c-d_e_A settled: $4,073.19 is owed.';
  t.equal(inertText(text), text);
});

t.test('an event links to its deal, or else to its campaign', async (t) => {
  for (const format of FORMATS) {
    const urlOf = (fields) => shown(format, [message(fields)])[0].url;
    t.equal(urlOf({ video: 'v', deal: 'ada' }), `${ORIGIN}/campaigns/c/deals/ada/statement`);
    t.equal(urlOf({ video: 'v' }), `${ORIGIN}/campaigns/c`);
  }
});

t.test('the longest names and addresses fit, and what happened is still said', async (t) => {
  const origin = `https://${'h'.repeat(253)}:65535`;
  for (const character of ['<', '&', '"', '\\', '@', '語', '😀']) {
    const name = character.repeat(300);
    const fields = {
      collectionId: 'c'.repeat(128),
      deal: 'd'.repeat(128),
      data: { creator: name },
    };
    for (const format of CHAT_FORMATS) {
      const [one] = shown(format, many(1, fields, { campaign: name }), origin);
      t.match(one.text, /is unlisted\.$/);
      t.ok(one.text.isWellFormed());
      const lines = shown(format, many(30, fields, { campaign: name }), origin);
      t.equal(lines.at(-1).text, `And ${30 - (lines.length - 2)} more.`, `${format} ${character}`);
    }
  }
});

t.test('a summary counts every event, and lists rare bad news among common', async (t) => {
  const messages = [
    ...many(300, { type: 'deal.guarantee_met', deal: 'a' }, { source: 'mock' }),
    ...many(300, { type: 'deal.guarantee_missed', deal: 'b' }),
    message({ id: 900, type: 'video.unavailable', video: 'v', collectionId: 'other' }),
    { ...message({ id: 901, video: 'v' }), type: 'deal.invented' },
  ];
  for (const format of CHAT_FORMATS) {
    const [headline, ...lines] = shown(format, messages);
    t.equal(
      headline.text,
      '[Simulated] 602 events: 300 × deal guarantee met, 300 × deal guarantee missed, 1 × post unavailable, 1 × deal invented.',
    );
    t.strictSame(lines.pop(), { text: 'And 592 more.', url: `${ORIGIN}/` });
    t.match(lines.pop().text, /is unavailable/);
    t.equal(lines.filter(({ text }) => text.includes('missed')).length, 9);
  }
});

t.test('Discord is called at a version that gives waits in seconds', async (t) => {
  const called = (path) => {
    const url = new URL(path, ORIGIN);
    WEBHOOK_FORMATS.discord.adjustUrl(url);
    return url.pathname;
  };
  for (const version of ['', '/v6', '/v7'])
    t.equal(called(`/api${version}/webhooks/1/x`), '/api/v10/webhooks/1/x');
  for (const path of ['/api/v9/webhooks/1/x', '/api/v11/webhooks/1/x', '/relay/api/webhooks/1/x'])
    t.equal(called(path), path);
});
