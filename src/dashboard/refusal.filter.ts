import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { HostResponse } from '../http/exchange.js';
import { DashboardRefusal } from './refusal.js';
import { DashboardResponder } from './responder.js';

/** Comes before the app's global filters. What the app's own guards throw still reaches those, to redirect to a login. */
@Catch(DashboardRefusal)
export class DashboardRefusalFilter implements ExceptionFilter {
  constructor(private readonly responder: DashboardResponder) {}

  catch(refusal: DashboardRefusal, host: ArgumentsHost): void {
    this.responder.json(host.switchToHttp().getResponse<HostResponse>(), refusal.getResponse(), refusal.getStatus());
  }
}
