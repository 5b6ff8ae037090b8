import { ACTION_HEADER, type Wire } from '../contract.js';
import { type Params, withQuery } from './route.js';

// Built from parts, because `fetch` refuses a URL that has a login in it.
const BASE = `${location.origin}${location.pathname.replace(/\/+$/, '')}/api/`;

/** The server turned the request down. After any other error, an action may have been carried out. */
export class Refused extends Error {}

export const apiUrl = (path: string, params: Params = {}): string => BASE + withQuery(path, params);

export const get = <Result>(url: string, signal?: AbortSignal): Promise<Wire<Result>> => request(url, { signal });

export const post = <Result>(url: string): Promise<Wire<Result>> =>
  request(url, { method: 'POST', headers: { [ACTION_HEADER]: '1' } });

async function request<Result>(url: string, init: RequestInit): Promise<Result> {
  const response = await fetch(url, { ...init, redirect: 'manual' }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  // An app's guard may answer an expired session by sending the browser to its login page.
  if (response.status === 401 || response.type === 'opaqueredirect') {
    throw new Refused('You are not logged in any more. Reload the page.');
  }
  const body = (await response.json().catch(() => undefined)) as { message?: unknown } | undefined;
  if (response.ok && body) return body as Result;
  const message = typeof body?.message === 'string' ? body.message : `Unexpected reply (${response.status}).`;
  throw response.status >= 400 && response.status < 500 ? new Refused(message) : new Error(message);
}
