import type { Caller, Role } from './roles.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route. The service does not start with a route that names none. */
    role?: Role | 'anyone';
  }

  interface FastifyRequest {
    /** Not set on a route that is open to anyone. */
    caller: Caller;
  }
}
