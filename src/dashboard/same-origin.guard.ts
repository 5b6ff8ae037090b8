import type { IncomingHttpHeaders } from 'node:http';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { type HostRequest, rawRequest } from '../http/exchange.js';
import { ACTION_HEADER } from './contract.js';
import { DashboardRefusal } from './refusal.js';

/** Browsers attach an operator's login to the requests of any site. Reads are covered too, as the app may allow CORS. */
@Injectable()
export class SameOriginGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { method, headers } = rawRequest(context.switchToHttp().getRequest<HostRequest>());
    if (isFromElsewhere(headers)) {
      const hint = 'Behind a proxy, serve the dashboard over HTTPS or pass on the Host header.';
      throw new DashboardRefusal(403, `This request came from another site. ${hint}`);
    }
    // No form can set a header, however old the browser.
    if (method === 'POST' && headers[ACTION_HEADER] === undefined) {
      throw new DashboardRefusal(403, `An action needs the header ${ACTION_HEADER}.`);
    }
    return true;
  }
}

function isFromElsewhere({ 'sec-fetch-site': site, origin, host }: IncomingHttpHeaders): boolean {
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  // Over plain HTTP, browsers send only this.
  return origin !== undefined && (!URL.canParse(origin) || new URL(origin).host !== host);
}
