import { isUtf8 } from 'node:buffer';
import { trimTo } from '../core/text.js';
import type { WebhookItem } from '../core/webhook-event.js';
import type { EventContent, EventDetail, EventRow, Excerpt } from './contract.js';

/** More would stall a phone's browser. The whole body can be downloaded. */
const MAX_EXCERPT = 200_000;
const MAX_PROBLEM = 300;

export function toDetail({ payload, rawBody, headers, ...detail }: WebhookItem): EventDetail {
  return detail;
}

export function toRow(item: WebhookItem): EventRow {
  const { runs, cause, ...row } = toDetail(item);
  return { ...row, problem: problemOf(item) };
}

export function toContent({ payload, rawBody, headers }: WebhookItem): EventContent {
  return {
    payload: payload === undefined ? undefined : excerptOf(JSON.stringify(payload)),
    body: { ...excerptOf(rawBody.toString()), bytes: rawBody.length, isUtf8: isUtf8(rawBody) },
    headers,
  };
}

function problemOf({ runs, cause }: WebhookItem): EventRow['problem'] {
  const failing = runs.filter((run) => run.status !== 'done' && run.history.at(-1)?.error !== undefined);
  const run = failing.find(({ status }) => status === 'dead') ?? failing[0];
  const [line] = (run?.history.at(-1)?.error ?? cause)?.split('\n', 1) ?? [];
  return line === undefined ? undefined : { handler: run?.handler, message: trimTo(MAX_PROBLEM, line) };
}

function excerptOf(text: string): Excerpt {
  return { text: text.slice(0, MAX_EXCERPT), cut: text.length > MAX_EXCERPT };
}
