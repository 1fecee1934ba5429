import { isForwarded } from '../access/access.js';
import { isNavigation, wantsPage } from '../dashboard/html-replies.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Access } from '../access/access.js' */
/** @import { Caller, Role } from '../access/roles.js' */
/** @import { App } from '../platform/http/fastify.js' */

/**
 * Lets a request through only if its caller has the role that its route names.
 * @param {App} app
 * @param {Access} access
 */
export function guardRoutes(app, access) {
  app.decorateRequest('caller');

  app.addHook('onRoute', (route) => {
    if (!route.config?.role) throw new Error(`${route.method} ${route.url} names no role.`);
  });

  /** @type {(request: FastifyRequest, reply: FastifyReply, caller: Caller | null, role: Role | 'anyone', done: (refusal?: Error) => void) => void} */
  function admit(request, reply, caller, role, done) {
    if (caller) request.caller = caller;
    // Or Back would show fees after signing out.
    if (caller?.via === 'session') reply.header('cache-control', 'no-store');
    const refusal = access.refusalOf(request, caller, role);
    // A form can be posted after its session has ended.
    const isVisit = request.method === 'GET' ? wantsPage : isNavigation;
    if (refusal?.code === 'unauthorized' && isVisit(request))
      void reply.redirect(`/sign-in?${new URLSearchParams({ next: request.url })}`, 303);
    else done(refusal);
  }

  app.addHook('onRequest', (request, reply, done) => {
    // A path with no route has no role. Only a caller is told which paths exist.
    const { role = 'viewer' } = request.routeOptions.config;
    const { headers } = request;
    const caller =
      role === 'anyone'
        ? null
        : access.callerAtOnce(headers.host, headers.authorization, isForwarded(headers));
    if (caller !== undefined) admit(request, reply, caller, role, done);
    else access.lookUp(headers).then((found) => admit(request, reply, found, role, done), done);
  });
}
