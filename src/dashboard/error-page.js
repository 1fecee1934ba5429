import { headOfProblem } from '../platform/http/errors.js';
import { PAGE_HEADERS, sendHtml } from './html-replies.js';
import { inPlainWords } from './plain-words.js';
import { render } from './render.js';

/** @import { FastifyReply } from 'fastify' */
/** @import { Problem } from '../platform/problems.js' */

/**
 * @param {FastifyReply} reply
 * @param {Problem} problem
 */
export function sendErrorPage(reply, problem) {
  // A client has no home page to go to.
  const frame = { source: null, home: !reply.request.url.startsWith('/share/') };
  const page = render('error', { ...inPlainWords(problem), frame });
  void sendHtml(headOfProblem(reply, problem).headers(PAGE_HEADERS), page);
}
