import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Delivery } from '../core/delivery.js';
import type { DeliveryWatch, RefusalCause } from '../core/monitor.js';
import type { Reply } from '../core/provider.js';
import type { Sender } from '../providers/sender.js';

/** An Express request, or Fastify's wrapper of one. */
export type HostRequest = (IncomingMessage | { raw: IncomingMessage }) & { rawBody?: unknown };

export interface FastifyReply {
  raw: ServerResponse;
  code(status: number): FastifyReply;
  headers(headers: Record<string, string>): FastifyReply;
  send(body: string | undefined): unknown;
}

export type HostResponse = ServerResponse | FastifyReply;

export const rawRequest = (request: HostRequest): IncomingMessage => ('raw' in request ? request.raw : request);

export const rawResponse = (response: HostResponse): ServerResponse => ('raw' in response ? response.raw : response);

/** What is known about one request to a sender's route, from its first byte to its reply. */
export interface Exchange {
  readonly sender: Sender;
  readonly watch: DeliveryWatch;
  /** Unset where the host read the stream before us. */
  body?: Buffer;
  /** Set by the guard alone, and only when the signature holds. */
  verified?: { readonly delivery: Delivery; readonly tenant: string | undefined; readonly answerBy: number };
  reply?: Reply;
  hiddenHeaders?: IncomingMessage['headers'];
  answered: boolean;
}

const EXCHANGE = Symbol('exchange');

type Carrier = IncomingMessage & { [EXCHANGE]?: Exchange };

export function exchangeOf(request: HostRequest): Exchange | undefined {
  return (rawRequest(request) as Carrier)[EXCHANGE];
}

export function attachExchange(request: HostRequest, exchange: Exchange): Exchange {
  return ((rawRequest(request) as Carrier)[EXCHANGE] = exchange);
}

/** Ends a request early. The filter turns it into the reply and the log line. */
export class DeliveryRefused extends Error {
  constructor(
    readonly reason: RefusalCause,
    detail: string,
  ) {
    super(detail);
  }
}
