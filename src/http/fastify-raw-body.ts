import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import type { Senders } from '../providers/senders.js';
import { DeliveryRefused, exchangeOf, type FastifyReply, type HostResponse, rawResponse } from './exchange.js';
import type { Platform } from './platform.js';
import { isUnread, readBody } from './read-body.js';
import { type Middleware, receive } from './receive.js';
import type { Responder } from './responder.js';
import { mainRouteClash } from './route-clashes.js';
import type { RouteMatcher } from './route-matcher.js';
import type { AppRoute } from './route-paths.js';

// The few parts of Fastify that are used, so that apps on Express need none of its types.
type Request = { raw: IncomingMessage };
type Hook = (request: Request, reply: FastifyReply, done: () => void) => void;
type ParsingHook = (request: Request, reply: FastifyReply, payload: Readable, done: () => void) => void;

interface Route {
  method: string | string[];
  url: string;
  config?: { webhookProvider?: string };
  preParsing?: ParsingHook | ParsingHook[];
  preValidation?: Hook | Hook[];
}

export interface Fastify {
  initialConfig: { ignoreTrailingSlash?: boolean; routerOptions?: { ignoreTrailingSlash?: boolean } };
  addHook(name: 'onRoute', hook: (route: Route) => void): unknown;
  addHook(name: 'onRequest', hook: Hook): unknown;
  route(route: Route): unknown;
  /** There once Nest has registered middie. */
  use?(middleware: Middleware): unknown;
}

const BODY_HEADERS = ['content-type', 'content-length', 'transfer-encoding'] as const;

/** Reads the bodies of our routes first, and skips parsing on those routes alone, so that the app's others keep it. */
export function installOnFastify(
  fastify: Fastify,
  senders: Senders,
  matcher: RouteMatcher,
  responder: Responder,
): Platform {
  const first = (request: IncomingMessage, response: HostResponse, next: () => void): void => {
    const match = matcher.match(request, rawResponse(response));
    if (match) receive(request, response, match, responder, next);
    else next();
  };
  // All middleware runs in one hook of middie. If that is there already, a hook of ours would come after it.
  if (fastify.use) fastify.use(first);
  else fastify.addHook('onRequest', (request, reply, done) => first(request.raw, reply, done));

  const routes = new RouteList();
  fastify.addHook('onRoute', (route) => {
    routes.add(route);
    const name = route.config?.webhookProvider;
    // Fastify adds a HEAD route for each GET by itself.
    if (name === undefined || route.method === 'HEAD') return;
    const { ignoreTrailingSlash, routerOptions } = fastify.initialConfig;
    if (!route.url.endsWith('/') && !ignoreTrailingSlash && !routerOptions?.ignoreTrailingSlash) {
      fastify.route({ ...route, url: `${route.url}/` });
    }

    const sender = senders.get(name);
    const read: ParsingHook = (request, reply, payload, done) => {
      const exchange = exchangeOf(request) ?? responder.open(request, reply, sender);
      const skipParsers = (): void => {
        exchange.hiddenHeaders = hideBody(request.raw);
        done();
      };
      // Only a spelling of the path that the matcher does not know, such as one with escapes, is still unread.
      if (exchange.body || !isUnread(payload)) return skipParsers();
      readBody(payload, exchange, (body) => {
        if (body instanceof DeliveryRefused) return responder.refuse(reply, exchange, body);
        exchange.body = body;
        skipParsers();
      });
    };
    const restore: Hook = (request, _reply, done) => {
      Object.assign(request.raw.headers, exchangeOf(request)?.hiddenHeaders);
      done();
    };
    route.preParsing = [route.preParsing ?? [], read].flat();
    route.preValidation = [restore, route.preValidation ?? []].flat();
  });

  return {
    appRoutes: () => routes.ofApp,
    addAlias({ sender, path }) {
      for (const route of routes.mainOf(sender.name)) fastify.route({ ...route, url: path.replace(/(?<=.)\/$/, '') });
    },
  };
}

/** The routes as they are registered. It reports a clash before Fastify does, whose error does not give the fix. */
class RouteList {
  readonly ofApp: AppRoute[] = [];
  /** By method and provider, as they were before our hooks were added. */
  private readonly main = new Map<string, Route>();

  add(route: Route): void {
    const provider = route.config?.webhookProvider;
    for (const method of [route.method].flat()) {
      const key = `${method} ${provider}`;
      if (provider === undefined) this.ofApp.push({ method, path: route.url });
      else if (method !== 'HEAD' && !this.main.has(key)) this.main.set(key, { ...route });
    }
    for (const { method, url: path, config } of this.main.values()) {
      const clash = path === route.url && this.ofApp.find((each) => each.method === method && each.path === path);
      if (clash) throw mainRouteClash(config?.webhookProvider as string, clash);
    }
  }

  mainOf(provider: string): Route[] {
    return [...this.main.values()].filter(({ config }) => config?.webhookProvider === provider);
  }
}

// Fastify cannot turn off parsing for one route, but it skips parsing when a request has none of these headers.
function hideBody({ headers }: IncomingMessage): IncomingMessage['headers'] {
  const hidden: IncomingMessage['headers'] = {};
  for (const name of BODY_HEADERS) {
    if (headers[name] === undefined) continue;
    hidden[name] = headers[name];
    headers[name] = undefined;
  }
  return hidden;
}
