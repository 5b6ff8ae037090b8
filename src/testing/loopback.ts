import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { SignedDelivery } from '../providers/sign-delivery.js';

export interface HttpReply {
  readonly status: number;
  readonly text: string;
}

export interface LoopbackServer {
  readonly url: string;
  close(): void;
}

export async function serveOnLoopback(listener: RequestListener, port = 0): Promise<LoopbackServer> {
  const server = createServer(listener).listen(port, '127.0.0.1').unref();
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Follows no redirect. Not `fetch`, which the app's own tests often replace. */
export async function post(url: string, delivery: SignedDelivery, signal?: AbortSignal): Promise<HttpReply> {
  const { headers, body, query } = delivery;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: 'POST', headers, signal, agent: false };
    request(query ? `${url}?${query}` : url, options, resolve)
      .on('error', reject)
      .end(body);
  });
  return { status: response.statusCode as number, text: await text(response) };
}
