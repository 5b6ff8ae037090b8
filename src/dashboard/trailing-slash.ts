import { Injectable, SetMetadata } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { ROUTE_CONFIG } from '../http/signature.guard.js';

// The few parts of Fastify that are used, so that apps on Express need none of its types.
interface Route {
  method: string;
  url: string;
  config?: { alsoWithSlash?: boolean };
}

interface Fastify {
  initialConfig: { ignoreTrailingSlash?: boolean; routerOptions?: { ignoreTrailingSlash?: boolean } };
  addHook(name: 'onRoute', hook: (route: Route) => void): unknown;
  hasRoute(route: Route): boolean;
  route(route: Route): unknown;
}

export const AlsoWithSlash = (): MethodDecorator => SetMetadata(ROUTE_CONFIG, { alsoWithSlash: true });

/** Express takes a trailing slash by itself. On Fastify it is another route, which Nest cannot declare. */
@Injectable()
export class TrailingSlash {
  constructor(host: HttpAdapterHost) {
    host.init$.subscribe(() => {
      if (host.httpAdapter?.getType() === 'fastify') addTwins(host.httpAdapter.getInstance<Fastify>());
    });
  }
}

function addTwins(fastify: Fastify): void {
  const { ignoreTrailingSlash, routerOptions } = fastify.initialConfig;
  if (ignoreTrailingSlash || routerOptions?.ignoreTrailingSlash) return;
  fastify.addHook('onRoute', (route) => {
    if (!route.config?.alsoWithSlash || route.method !== 'GET' || route.url.endsWith('/')) return;
    const twin = { ...route, url: `${route.url}/` };
    if (!fastify.hasRoute(twin)) fastify.route(twin);
  });
}
