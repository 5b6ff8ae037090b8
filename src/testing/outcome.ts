import type { WebhookItem } from '../core/webhook-event.js';

const NOT_RUN = ['duplicate', 'skipped', 'unhandled', 'ignored', 'unreadable', 'refused', 'empty'] as const;

/** The reasons why no handler, or not all of one, has run. Each is an error unless the test allows it. */
export type NotRun = (typeof NOT_RUN)[number];

export type Allowed<Reason extends NotRun> = Reason | readonly Reason[];

/** What became of a delivery. `handled` says that it has runs, however they ended. */
export type Outcome = 'handled' | 'handshake' | Exclude<NotRun, 'empty'>;

export interface Finding<Reason extends NotRun = Exclude<NotRun, 'empty'>> {
  readonly reason: Reason;
  readonly problem: string;
}

export const RESET_ADVICE = 'If an earlier test left it, call resetWebhooks(app) between tests.';

export function checkAllowed(allow: Allowed<NotRun> = []): readonly NotRun[] {
  const reasons = [allow].flat();
  if (reasons.every((reason) => NOT_RUN.includes(reason))) return reasons;
  throw new Error(`allow must be one of these, or a list of them: ${NOT_RUN.join(', ')}.`);
}

export function refuseUnlessAllowed(findings: readonly Finding<NotRun>[], allowed: readonly NotRun[]): void {
  const finding = findings.find(({ reason }) => !allowed.includes(reason));
  if (finding) throw new Error(`${finding.problem} If the test means that, pass { allow: '${finding.reason}' }.`);
}

export function alreadyStored({ provider, id }: Pick<WebhookItem, 'provider' | 'id'>): Finding<'duplicate'> {
  return { reason: 'duplicate', problem: `Nothing runs for ${provider} ${id}: the inbox knows it. ${RESET_ADVICE}` };
}

/** For a provider that stores its sender's copy, whose id need not be that of the request. */
export function notFound({ provider, id }: Pick<WebhookItem, 'provider' | 'id'>): Finding<'duplicate'> {
  const problem =
    `The inbox has no ${provider} event ${id}. Either the provider took another from its sender's API, and the test ` +
    'needs its simulator option or settleWebhooks(app), or this one counts as a duplicate.';
  return { reason: 'duplicate', problem };
}

/** Why no handler ran, where that holds for all of the events. Some events of a batch often have no handler. */
export function whyNoneRan(events: readonly WebhookItem[]): Finding<'unhandled' | 'ignored' | 'unreadable'>[] {
  const findings = events.flatMap(({ provider, type, id, status, cause = 'no handler hears it' }) =>
    status === 'unhandled' || status === 'ignored' || status === 'unreadable'
      ? { reason: status, problem: `Nothing ran for ${[provider, type, id].join(' ')}, which is ${status}: ${cause}.` }
      : [],
  );
  return findings.length === events.length ? findings : [];
}
