import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../core/errors.js';
import { parseJson, textAt } from '../../core/json.js';
import { printable } from '../../core/text.js';
import { SenderApiError } from './sender-api-error.js';

const TIME_LIMIT_MS = 15_000;
const BACKOFF_MS = [250, 1000, 4000];
const MAX_RETRY_AFTER_MS = 30_000;
// `fetch` quotes a header value that it cannot send.
const KEY_FORM = /^[\x21-\x7e]+$/;

export interface ApiCall {
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  /** Makes the call a POST. It is retried too, so it needs an idempotency key. */
  readonly body?: unknown;
  readonly signal?: AbortSignal | undefined;
}

interface Failure {
  readonly problem: string;
  readonly mayPass: boolean;
  readonly status?: number;
  readonly code?: string | undefined;
  readonly retryAfterMs?: number | undefined;
}

/** Calls a JSON API with a bearer key: within a time limit, with a few retries, and never through a redirect. */
export class ApiClient {
  readonly #key: string;
  private readonly baseUrl: string;

  constructor(
    private readonly sender: string,
    key: string,
    baseUrl: string,
  ) {
    if (!KEY_FORM.test(key))
      throw new SenderApiError(`The API key for ${sender} has spaces or other stray characters.`);
    if (!/^https?:\/\/[^@?#]+$/i.test(baseUrl) || !URL.canParse(baseUrl)) {
      throw new SenderApiError(`The baseUrl for ${sender} must be an http or https URL with no credentials or query.`);
    }
    this.#key = key;
    this.baseUrl = baseUrl.replace(/\/+$/, '');
  }

  /** Gives the reply's JSON. */
  async call(call: ApiCall): Promise<unknown> {
    for (let retries = 0; ; retries++) {
      const outcome = await this.attempt(call);
      if ('json' in outcome) return outcome.json;
      const waitMs = Math.max(BACKOFF_MS[retries] ?? Infinity, outcome.retryAfterMs ?? 0);
      if (!outcome.mayPass || waitMs > MAX_RETRY_AFTER_MS) {
        throw new SenderApiError(this.describe(call, outcome.problem), outcome.status, outcome.code);
      }
      await delay(waitMs, undefined, { signal: call.signal }).catch(() => call.signal?.throwIfAborted());
    }
  }

  /** For a successful reply that is not what the call should give. */
  wrongShape(call: ApiCall, problem: string): SenderApiError {
    return new SenderApiError(this.describe(call, `its reply ${problem}`));
  }

  private async attempt({ path, query, headers, body, signal }: ApiCall): Promise<{ json: unknown } | Failure> {
    const timeLimit = new AbortController();
    const timer = setTimeout(() => timeLimit.abort(), TIME_LIMIT_MS);
    try {
      const response = await fetch(this.baseUrl + path + (query ? `?${String(new URLSearchParams(query))}` : ''), {
        ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
        headers: {
          ...headers,
          ...(body !== undefined && { 'content-type': 'application/json' }),
          accept: 'application/json',
          authorization: `Bearer ${this.#key}`,
        },
        redirect: 'manual',
        signal: AbortSignal.any(signal ? [signal, timeLimit.signal] : [timeLimit.signal]),
      });
      const json = jsonIfAny(await response.text());
      if (!response.ok) return this.refusal(response, json);
      return json === undefined ? { problem: 'its reply is not JSON', mayPass: false } : { json };
    } catch (error) {
      signal?.throwIfAborted();
      if (timeLimit.signal.aborted) return { problem: `no reply within ${TIME_LIMIT_MS / 1000} s`, mayPass: true };
      return { problem: this.quote(messageOf((error as Error).cause ?? error)), mayPass: true };
    } finally {
      clearTimeout(timer);
    }
  }

  private refusal({ status, headers }: Response, json: unknown): Failure {
    if (status < 400) return { problem: `${status}, a redirect, which is not followed`, mayPass: false, status };
    const [code, message] = ['code', 'message'].map((field) => this.quote(textAt(json, 'error', field) ?? ''));
    const retryAfterMs = retryAfter(headers.get('retry-after'));
    const wait = retryAfterMs ? `(retry after ${Math.ceil(retryAfterMs / 1000)} s)` : '';
    const problem = [status, code, message, wait].filter(Boolean).join(' ');
    return { problem, mayPass: status === 429 || status >= 500, status, code: code || undefined, retryAfterMs };
  }

  // Senders repeat a wrong key in their message.
  private quote(text: string): string {
    return printable(text.replaceAll(this.#key, '[secret]'), 300);
  }

  private describe({ path, body }: ApiCall, problem: string): string {
    return `${body === undefined ? 'GET' : 'POST'} ${printable(path)} at ${this.sender} failed: ${problem}`;
  }
}

// A parser's own message quotes the text, which can hold a secret.
function jsonIfAny(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The header holds seconds or a date. */
function retryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return ms > 0 ? ms : undefined;
}
