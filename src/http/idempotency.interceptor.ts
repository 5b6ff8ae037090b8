import { type CallHandler, type ExecutionContext, Inject, Injectable, type NestInterceptor } from '@nestjs/common';
import type { Observable } from 'rxjs';
import { messageOf } from '../core/errors.js';
import type { Reply } from '../core/provider.js';
import { printable } from '../core/text.js';
import { INTAKE } from '../core/tokens.js';
import type { Intake, Receipt } from '../dispatch/intake.js';
import { DeliveryRefused, type Exchange, exchangeOf, type HostRequest } from './exchange.js';
import { jsonReply } from './responder.js';

const RECEIVED = jsonReply(200, { received: true });

/** Commits a verified delivery's events to the inbox, each at most once, before the controller may acknowledge it. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  constructor(@Inject(INTAKE) private readonly intake: Intake) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const exchange = exchangeOf(context.getArgByIndex<HostRequest>(0)) as Exchange;
    const { sender, verified, watch } = exchange;
    if (!verified) return next.handle();

    const { delivery, tenant, answerBy } = verified;
    const limitMs = Math.max(1, Math.round(answerBy - performance.now()));
    try {
      const receipts = await this.intake.accept({ sender, delivery, tenant, trace: watch.trace, limitMs });
      exchange.reply = sender.definition.reply ?? acknowledgement(receipts);
    } catch (error) {
      throw new DeliveryRefused('inbox_unavailable', messageOf(error));
    }
    return next.handle();
  }
}

function acknowledgement(receipts: readonly Receipt[]): Reply {
  const cause = receipts.find(({ event }) => event.outcome === 'unreadable')?.event.cause;
  return cause === undefined ? RECEIVED : jsonReply(200, { received: true, unreadable: printable(cause) });
}
