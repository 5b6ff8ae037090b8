import { type Guess, guess } from './guess.js';
import type { Capture } from './capture.js';

/** The URL that the request names, without its query. Senders call only https, whatever a proxy made of it. */
export function capturedUrl({ delivery: { headers }, target }: Capture): string | undefined {
  const host = headers['x-forwarded-host'] ?? headers.host ?? headers[':authority'];
  const path = target?.replace(/\?.*/s, '');
  return path?.startsWith('/') ? host && `https://${host}${path}` : path;
}

/** The URLs that a sender may have signed in place of the configured one. */
export function urlGuesses(url: string, capture: Capture): Guess<string>[] {
  const urls = [url, capturedUrl(capture) ?? url]
    .flatMap((each) => ['https:', 'http:'].map((scheme) => each.replace(/^https?:/, scheme)))
    .flatMap((each) => ['', '/'].map((end) => each.replace(/\/$/, '') + end));
  return [...new Set(urls)]
    .filter((other) => other !== url)
    .map((other) => guess(other, 'url', `The sender signed ${other}, not ${url}. Set the provider's url to that.`));
}
