import { headOfProblem } from '../platform/http/errors.js';
import { PAGE_HEADERS, sendHtml } from './html-replies.js';
import { inPlainWords } from './plain-words.js';
import { render } from './render.js';

/** @import { FastifyReply } from 'fastify' */
/** @import { Problem } from '../platform/problems.js' */

/**
 * An address that only has a slash too many leads to its page instead.
 * @param {FastifyReply} reply
 * @param {Problem} problem
 */
export function sendErrorPage(reply, problem) {
  const { server, method, url } = reply.request;
  const unslashed = url.replace(/^(\/\w[^?]*)\/(?=\?|$)/, '$1');
  if (method === 'GET' && unslashed !== url && server.findRoute({ method, url: unslashed }))
    return void reply.redirect(unslashed);
  // A client has no home page to go to.
  const frame = { source: null, home: !url.startsWith('/share/') };
  const [, run] = /^\/runs\/([\w.~-]+)\/file\b/.exec(url) ?? [];
  const page = render('error', { ...inPlainWords(problem), frame, run });
  void sendHtml(headOfProblem(reply, problem).headers(PAGE_HEADERS), page);
}
