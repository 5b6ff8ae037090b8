import { randomUUID } from 'node:crypto';
import type { WebhookProvider } from '../core/provider.js';
import { cleanSecret } from './keys.js';

export interface SignOptions {
  /** Default: the provider's own secret, or the first of its list. For a public-key sender, the private key as PEM. */
  secret?: string;
  /** The time to sign at. Default: now. */
  now?: Date | number;
  /** For senders that put the event's id in a header. Default: a random one. */
  id?: string;
  /** For senders that put the event's type in a header. */
  type?: string;
  /** For senders that sign the URL. Default: the provider's `url`. */
  url?: string;
}

export interface SignedDelivery {
  readonly headers: Record<string, string>;
  readonly body: Buffer;
  /** To add to the URL, without the `?`; empty for most senders. */
  readonly query: string;
}

/** Signs a payload as the provider's sender would. Text and bytes are sent as they are, anything else as JSON. */
export function signDelivery(provider: WebhookProvider, payload: unknown, signing: SignOptions = {}): SignedDelivery {
  const { definition, options } = provider;
  if (!definition.sign) throw new Error(`The provider "${definition.preset}" has no sign function.`);
  const secret: unknown = signing.secret ?? [options.secret].flat()[0];
  if (typeof secret !== 'string') throw new Error(`Pass the secret or private key to sign for "${definition.preset}".`);

  const body = Buffer.isBuffer(payload)
    ? payload
    : Buffer.from(typeof payload === 'string' ? payload : JSON.stringify(payload));
  const url = signing.url ?? options.url?.trim() ?? '';
  const signed = definition.sign({
    body,
    secret: cleanSecret(secret),
    now: Number(signing.now ?? Date.now()),
    id: signing.id ?? randomUUID(),
    type: signing.type ?? 'test',
    url,
    options,
  });
  return {
    headers: { 'content-type': 'application/json', ...signed.headers },
    body: signed.body ?? body,
    query: signed.query ?? (definition.needsUrl ? url.replace(/^[^?]*\??/, '') : ''),
  };
}
