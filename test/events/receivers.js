// Local stand-ins for the chat services. Each refuses what breaks its maker's documented shape,
// size or rate, and gives the text and the links that a reader would see.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

const unescapeHtml = (html) =>
  html.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

function readSlack({ text, mrkdwn, blocks }) {
  assert.ok(text.length <= 4000 && blocks.length <= 50);
  assert.equal(mrkdwn, false);
  assert.doesNotMatch(text, /[<>]/);
  return blocks.map(({ type, elements: [section] }) => {
    assert.deepEqual([type, section.type], ['rich_text', 'rich_text_section']);
    const [words, link] = section.elements;
    assert.deepEqual([words.type, link?.type ?? 'link'], ['text', 'link']);
    return { text: words.text.trimEnd(), url: link?.url };
  });
}

function readDiscord({ content, allowed_mentions: mentions }) {
  assert.ok(content.length > 0 && content.length <= 2000, `${content.length} characters`);
  assert.deepEqual(mentions, { parse: [] });
  return content.split('\n').map((line) => {
    const [, words, url] = /^(.*?)(?: \[[\w ]+\]\((\S+)\))?$/.exec(line);
    assert.doesNotMatch(words.replace(/\\./g, ''), /[\\*_~`|[\]<>]/);
    return { text: words.replace(/\\(.)/g, '$1'), url };
  });
}

function readTeams({ type, attachments: [{ contentType, contentUrl, content }] }, body) {
  assert.ok(Buffer.byteLength(body) <= 28_000 && Buffer.byteLength(body, 'utf16le') <= 28_000);
  assert.deepEqual(
    [type, contentType, contentUrl, content.type, content.version],
    ['message', 'application/vnd.microsoft.card.adaptive', null, 'AdaptiveCard', '1.2'],
  );
  return content.body.map(({ type: block, inlines: [words, link] }) => {
    assert.deepEqual([block, words.type], ['RichTextBlock', 'TextRun']);
    if (link) assert.equal(link.selectAction.type, 'Action.OpenUrl');
    return { text: words.text.trimEnd(), url: link?.selectAction.url };
  });
}

function readGoogleChat({ fallbackText, cardsV2: [{ card }], ...unknown }, body) {
  assert.ok(Buffer.byteLength(body) <= 32_000);
  assert.deepEqual(unknown, {});
  assert.doesNotMatch(fallbackText, /<users\//);
  return card.sections[0].widgets.map(({ textParagraph }) => {
    const [, words, url] = /^(.*?)(?: <a href="([^"]+)">[\w ]+<\/a>)?$/.exec(textParagraph.text);
    assert.doesNotMatch(words, /[<>]/);
    return { text: unescapeHtml(words), url };
  });
}

function readJson({ text, url }) {
  assert.doesNotMatch(text, /[<>]/);
  return [{ text: unescapeHtml(text), url }];
}

/** `rate` is so many requests in so many milliseconds. Discord publishes none for a webhook. */
const SERVICES = {
  json: { read: readJson, ok: 204 },
  slack: { read: readSlack, ok: 200, rate: [1, 1000] },
  discord: { read: readDiscord, ok: 200 },
  teams: { read: readTeams, ok: 202, rate: [25, 300_000] },
  'google-chat': { read: readGoogleChat, ok: 200, rate: [1, 1000] },
};

export const FORMATS = Object.keys(SERVICES);
export const CHAT_FORMATS = FORMATS.filter((format) => format !== 'json');

/** The lines of a request's body, as `{ text, url }`. It throws if the service would refuse it. */
export const linesOf = (format, body) => SERVICES[format].read(JSON.parse(body), body);

/**
 * `requests` holds every request, and `messages` the lines of those that were taken. Set `answer`
 * to a function of the body that gives `[status, headers, body]` to refuse one.
 */
export async function startReceiver(t, format, now = Date.now) {
  const { ok, rate: [most, windowMs] = [Infinity, 0] } = SERVICES[format];
  const receiver = { requests: [], messages: [], answer: null };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await readText(request);
    receiver.requests.push({ url, headers, body, at: now() });
    try {
      const recent = receiver.requests.filter(({ at }) => at > now() - windowMs);
      assert.ok(recent.length <= most, 'the rate limit is kept');
      const lines = linesOf(format, body);
      const refusal = receiver.answer?.(body);
      if (!refusal) receiver.messages.push(lines);
      const [status, replyHeaders, reason] = refusal || [ok];
      response.writeHead(status, replyHeaders).end(reason);
    } catch (error) {
      t.error(error);
      response.writeHead(400).end();
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/hook?token=a%3D`;
  return Object.assign(receiver, { env: { WEBHOOK_URL: url, WEBHOOK_FORMAT: format } });
}
