import type { BezanbecardEvent, BezanbecardPayment, BezanbecardPaymentType } from '../providers/presets/bezanbecard.js';
import type { IrnotiEvent, IrnotiMessage } from '../providers/presets/irnoti.js';

/**
 * For each provider's name, its payloads by event type. The key `*` stands for the types that are not listed.
 * Add your own with `declare module 'nestjs-webhook-inbox'`.
 */
export interface WebhookPayloads {
  bezanbecard: { [Type in BezanbecardPaymentType]: BezanbecardEvent<BezanbecardPayment, Type> } & {
    '*': BezanbecardEvent;
  };
  irnoti: {
    // Unlike the interface itself, a mapped copy also fits a handler that takes any `IrnotiEvent`.
    'message.delivered': IrnotiEvent<Pick<IrnotiMessage, keyof IrnotiMessage>, 'message.delivered'>;
    '*': IrnotiEvent;
  };
}

/** Makes an entry of `WebhookPayloads` from a union of events that each have a `type`, such as `Stripe.Event`. */
export type PayloadsByType<Event extends { type: string }> = { [Each in Event as Each['type']]: Each };

/** The payload of a provider's events of a type or pattern; `never` where `WebhookPayloads` does not say. */
export type WebhookPayload<Provider extends string, Type extends string> = Provider extends keyof WebhookPayloads
  ? Lookup<WebhookPayloads[Provider], Type>
  : never;

type Lookup<Payloads, Type extends string> = Type extends keyof Payloads
  ? Payloads[Type]
  : [Matching<Payloads, Type>] extends [never]
    ? Payloads['*' & keyof Payloads]
    : Payloads[Matching<Payloads, Type>];

type Matching<Payloads, Pattern> = Pattern extends `${infer Prefix}*`
  ? Extract<keyof Payloads, `${Prefix}${string}`>
  : never;
