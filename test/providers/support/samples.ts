import * as webhooks from '../../../src/index.js';
import { certifiedPair, ed25519Pair, p256Pair } from './keys.js';

export const NOW = Date.parse('2027-03-01T12:00:00Z');
export const TOPIC = 'arn:aws:sns:us-east-1:123456789012:orders';

const ISO = '2027-03-01T11:59:00.000Z';
const createdAt = new Date(ISO);
const SECONDS = createdAt.getTime() / 1000;

const whsec = (text) => `whsec_${Buffer.from(text.padEnd(32, '.')).toString('base64')}`;
const shared = (secret, wrong) => ({ options: { secret }, secret, wrong });
const plain = shared('the-right-secret', 'a-wrong-secret');
const standard = shared(whsec('right'), whsec('wrong'));
const hex = shared('a1'.repeat(32), 'b2'.repeat(32));
const signingUrl = (name) => ({
  ...plain,
  options: { ...plain.options, url: `https://hooks.example.test/webhooks/${name}` },
});

const [ed, otherEd, ec, otherEc] = [ed25519Pair(), ed25519Pair(), p256Pair(), p256Pair()];
const asymmetric = (publicKey, right, wrong) => ({
  options: { publicKey },
  secret: right.privateKey,
  wrong: wrong.privateKey,
});

export const PAYPAL_KEYS = certifiedPair('messageverificationcerts.paypal.com');
export const SNS_KEYS = certifiedPair('sns.amazonaws.com');
const certified = (options, right, wrong) => ({
  options: { ...options, fetch: async () => new Response(right.certificate) },
  secret: right.privateKey,
  wrong: wrong.privateKey,
});

const standardBody = (n) => ({ type: 'user.created', timestamp: ISO, data: { id: `obj_${n}` } });
const standardEvent = { id: 'evt_1', type: 'user.created', createdAt, objectId: 'obj_1' };

export const adyenItem = (fields = {}) => ({
  pspReference: 'obj_1',
  merchantAccountCode: 'Shop',
  merchantReference: 'order-7',
  amount: { value: 4200, currency: 'EUR' },
  eventCode: 'AUTHORISATION',
  eventDate: ISO,
  success: 'true',
  ...fields,
});
export const adyenBatch = (...items) => ({
  live: 'true',
  notificationItems: items.map((item) => ({ NotificationRequestItem: item })),
});

/**
 * For each scheme: its keys, the body of its n-th event, and what the inbox must make of the first one.
 * Every body has `obj_<n>` in a signed place. `window` is in seconds; `null` means a signed time with no window.
 */
// prettier-ignore
const ROWS = {
  adyen: { ...hex, body: (n) => adyenBatch(adyenItem({ pspReference: `obj_${n}` })), reply: [200, '[accepted]'],
    event: { type: 'AUTHORISATION', createdAt, objectId: 'obj_1', reference: 'order-7' } },
  'adyen (header)': { ...hex, reply: [200, '[accepted]'],
    body: (n) => ({ type: 'balancePlatform.transfer.created', timestamp: ISO, data: { id: `obj_${n}` } }),
    event: { type: 'balancePlatform.transfer.created', createdAt, objectId: 'obj_1' } },
  bezanbecard: { ...standard, window: 300,
    body: (n) => ({ id: `evt_${n}`, type: 'payment.succeeded', created: SECONDS, data: { object: { id: `obj_${n}`, reference: 'order-7' } } }),
    event: { id: 'evt_1', type: 'payment.succeeded', createdAt, objectId: 'obj_1', reference: 'order-7' } },
  clerk: { ...standard, window: 300, body: (n) => ({ ...standardBody(n), timestamp: SECONDS * 1000 }), event: standardEvent },
  discord: { ...asymmetric(ed.raw.toString('hex'), ed, otherEd), window: null, reply: [204, ''], refusal: 401,
    body: (n) => ({ type: 1, event: { type: 'ENTITLEMENT_CREATE', timestamp: ISO.slice(0, -1), data: { id: `obj_${n}` } } }),
    event: { type: 'ENTITLEMENT_CREATE', createdAt, objectId: 'obj_1' } },
  github: { ...plain, body: (n) => ({ action: 'opened', pull_request: { id: `obj_${n}` }, repository: { full_name: 'acme/shop' } }),
    event: { id: 'evt_1', type: 'pull_request.opened', objectId: 'obj_1', reference: 'acme/shop' } },
  gitlab: { ...standard, window: null, body: (n) => ({ object_kind: 'merge_request', object_attributes: { id: `obj_${n}` } }),
    event: { id: 'evt_1', type: 'merge_request', objectId: 'obj_1' } },
  'gitlab (token)': { ...plain, signsNothing: true, body: (n) => ({ object_kind: 'issue', object_attributes: { id: `obj_${n}` } }),
    event: { id: 'evt_1', type: 'issue', objectId: 'obj_1' } },
  gocardless: { ...plain,
    body: (n) => ({ events: [{ id: `evt_${n}`, created_at: ISO, resource_type: 'payments', action: 'confirmed', links: { payment: `obj_${n}` } }] }),
    event: { id: 'evt_1', type: 'payments.confirmed', createdAt, objectId: 'obj_1' } },
  hubspot: { ...signingUrl('hubspot'), window: 300,
    body: (n) => [{ eventId: n, portalId: 5, subscriptionType: 'contact.creation', occurredAt: SECONDS * 1000, attemptNumber: 0, objectId: `obj_${n}` }],
    event: { id: '1', type: 'contact.creation', createdAt, objectId: 'obj_1' } },
  irnoti: { ...standard, window: 300,
    body: (n) => ({ id: `${n}`, event: 'message.delivered', createdAt: ISO, data: { messageId: `obj_${n}` } }),
    event: { id: '1', type: 'message.delivered', createdAt, objectId: 'obj_1' } },
  lemonSqueezy: { ...plain, body: (n) => ({ meta: { event_name: 'order_created' }, data: { id: `obj_${n}`, attributes: { updated_at: ISO } } }),
    event: { type: 'order_created', createdAt, objectId: 'obj_1' } },
  linear: { ...plain, window: 60, body: (n) => ({ type: 'Issue', action: 'create', createdAt: ISO, data: { id: `obj_${n}`, identifier: 'ENG-7' } }),
    event: { id: 'evt_1', type: 'Issue.create', createdAt, objectId: 'obj_1', reference: 'ENG-7' } },
  meta: { ...plain, body: (n) => ({ object: 'page', entry: [{ id: `obj_${n}`, time: SECONDS, changes: [{ field: 'feed', value: { verb: 'add' } }] }] }),
    event: { type: 'page.feed', createdAt, objectId: 'obj_1' } },
  mollie: { ...plain, body: (n) => ({ id: `evt_${n}`, type: 'payment-link.paid', entityId: `obj_${n}`, createdAt: ISO }),
    event: { id: 'evt_1', type: 'payment-link.paid', createdAt, objectId: 'obj_1' } },
  openai: { ...standard, window: 300, body: (n) => ({ id: `body_${n}`, type: 'response.completed', created_at: SECONDS, data: { id: `obj_${n}` } }),
    event: { ...standardEvent, type: 'response.completed' } },
  paddle: { ...plain, window: 5,
    body: (n) => ({ event_id: `evt_${n}`, notification_id: 'ntf_1', event_type: 'transaction.paid', occurred_at: ISO, data: { id: `obj_${n}` } }),
    event: { id: 'evt_1', type: 'transaction.paid', createdAt, objectId: 'obj_1' } },
  paypal: { ...certified({ webhookId: 'WH123' }, PAYPAL_KEYS, SNS_KEYS), window: null,
    body: (n) => ({ id: `WH-${n}`, event_type: 'PAYMENT.CAPTURE.COMPLETED', create_time: ISO, resource: { id: `obj_${n}`, invoice_id: 'order-7' } }),
    event: { id: 'WH-1', type: 'PAYMENT.CAPTURE.COMPLETED', createdAt, objectId: 'obj_1', reference: 'order-7' } },
  paystack: { ...plain, body: (n) => ({ event: 'charge.success', data: { id: `obj_${n}`, reference: 'order-7' } }),
    event: { type: 'charge.success', objectId: 'obj_1', reference: 'order-7' } },
  polar: { ...standard, window: 300, body: standardBody, event: standardEvent },
  razorpay: { ...plain,
    body: (n) => ({ event: 'payment.captured', created_at: SECONDS, payload: { payment: { entity: { id: `obj_${n}`, order_id: 'order-7' } } } }),
    event: { id: 'evt_1', type: 'payment.captured', createdAt, objectId: 'obj_1', reference: 'order-7' } },
  replicate: { ...standard, window: 300, body: (n) => ({ id: `obj_${n}`, status: 'succeeded', completed_at: ISO }),
    event: { ...standardEvent, type: 'prediction.succeeded' } },
  resend: { ...standard, window: 300, body: (n) => ({ type: 'email.sent', created_at: ISO, data: { email_id: `obj_${n}` } }),
    event: { ...standardEvent, type: 'email.sent' } },
  sendgrid: { ...asymmetric(ec.spki, ec, otherEc), window: null,
    body: (n) => [{ sg_event_id: `evt_${n}`, event: 'delivered', timestamp: SECONDS, sg_message_id: `obj_${n}` }],
    event: { id: 'evt_1', type: 'delivered', createdAt, objectId: 'obj_1' } },
  sentry: { ...plain, body: (n) => ({ action: 'created', data: { issue: { id: `obj_${n}` } } }),
    event: { type: 'issue.created', objectId: 'obj_1' } },
  shopify: { ...plain, refusal: 401, body: (n) => ({ id: `obj_${n}`, order_number: 7 }),
    event: { id: 'evt_1', type: 'orders/create', objectId: 'obj_1', reference: '7' } },
  slack: { ...plain, window: 300,
    body: (n) => ({ type: 'event_callback', event_id: `evt_${n}`, event_time: SECONDS, event: { type: 'app_mention', ts: `obj_${n}` } }),
    event: { id: 'evt_1', type: 'app_mention', createdAt, objectId: 'obj_1' } },
  sns: { ...certified({ topics: [TOPIC] }, SNS_KEYS, PAYPAL_KEYS), body: (n) => ({ Message: `obj_${n}`, Timestamp: ISO }),
    event: { id: 'evt_1', type: 'Notification', createdAt, reference: TOPIC } },
  square: { ...signingUrl('square'),
    body: (n) => ({ event_id: `evt_${n}`, type: 'payment.updated', created_at: ISO, data: { type: 'payment', id: `obj_${n}`, object: { payment: { reference_id: 'order-7' } } } }),
    event: { id: 'evt_1', type: 'payment.updated', createdAt, objectId: 'obj_1', reference: 'order-7' } },
  standardWebhooks: { ...standard, window: 300, body: standardBody, event: standardEvent },
  'standardWebhooks (v1a)': { ...asymmetric(`whpk_${ed.raw.toString('base64')}`, ed, otherEd), window: 300, body: standardBody, event: standardEvent },
  stripe: { ...standard, window: 300,
    body: (n) => ({ id: `evt_${n}`, object: 'event', type: 'checkout.session.completed', created: SECONDS, data: { object: { id: `obj_${n}`, client_reference_id: 'order-7' } } }),
    event: { id: 'evt_1', type: 'checkout.session.completed', createdAt, objectId: 'obj_1', reference: 'order-7' } },
  svix: { ...standard, window: 300, body: standardBody, event: standardEvent },
  telegram: { ...plain, signsNothing: true, body: (n) => ({ update_id: n, message: { message_id: `obj_${n}`, date: SECONDS } }),
    event: { id: '1', type: 'message', createdAt, objectId: 'obj_1' } },
  twilio: { ...signingUrl('twilio'), reply: [200, '<Response/>'], body: (n) => `MessageSid=obj_${n}&MessageStatus=delivered`,
    event: { type: 'message.delivered', objectId: 'obj_1', payload: { MessageSid: 'obj_1', MessageStatus: 'delivered' } } },
  'twilio (JSON)': { ...signingUrl('twilio'), reply: [200, '<Response/>'], body: (n) => ({ CallSid: `obj_${n}`, CallStatus: 'completed' }),
    event: { type: 'call.completed', objectId: 'obj_1' } },
  twitch: { ...plain, window: 600, body: (n) => ({ subscription: { type: 'stream.online' }, event: { id: `obj_${n}` } }),
    event: { id: 'evt_1', type: 'stream.online', createdAt: new Date(NOW), objectId: 'obj_1' } },
  typeform: { ...plain, body: (n) => ({ event_id: `evt_${n}`, event_type: 'form_response', form_response: { token: `obj_${n}`, submitted_at: ISO } }),
    event: { id: 'evt_1', type: 'form_response', createdAt, objectId: 'obj_1' } },
  woocommerce: { ...plain, body: (n) => ({ id: `obj_${n}`, number: '7', date_modified_gmt: ISO.slice(0, 19) }),
    event: { type: 'order.created', createdAt, objectId: 'obj_1', reference: '7' } },
  zoom: { ...plain, window: null, body: (n) => ({ event: 'meeting.started', event_ts: SECONDS * 1000, payload: { object: { id: `obj_${n}` } } }),
    event: { type: 'meeting.started', createdAt, objectId: 'obj_1' } },
};

export const SAMPLES = Object.entries(ROWS).map(([name, row]) => {
  const preset = webhooks[name.split(' ')[0]];
  const provider = preset(row.options);
  return {
    name,
    reply: [200, '{"received":true}'],
    refusal: 400,
    ...row,
    preset,
    provider,
    path: `/webhooks/${preset.definition.preset}`,
    /** The n-th event, as its sender would send it. */
    signed: (n, signing = {}, body = row.body(n)) =>
      webhooks.signDelivery(provider, body, {
        secret: row.secret,
        now: NOW,
        id: `evt_${n}`,
        type: row.event.type,
        ...signing,
      }),
  };
});

export const sample = (name) => SAMPLES.find((each) => each.name === name);
