import { numeric, type Samples, splitType } from './sample.js';

const ORDER = 'order-1042';

// prettier-ignore
export const COMMERCE_SAMPLES: Samples = {
  adyen: { type: 'AUTHORISATION', body: ({ id, type, iso }) => ({
    live: 'false',
    notificationItems: [{ NotificationRequestItem: {
      pspReference: id, eventCode: type, eventDate: iso, success: 'true', merchantAccountCode: 'TestMerchant',
      merchantReference: ORDER, paymentMethod: 'visa', amount: { value: 4200, currency: 'EUR' } } }] }) },
  bezanbecard: { type: 'payment.succeeded', idPrefix: 'evt_', body: ({ id, type, serial, seconds }) => ({
    id, object: 'event', type, livemode: false, api_version: '2026-10-01', created: seconds,
    data: { object: {
      id: `pay_${serial}`, object: 'payment', amount: 12_500_000, currency: 'irr', reference: ORDER,
      amount_received: receivedOf(12_500_000, type), status: splitType(type)[1] ?? 'succeeded' } },
    request: null }) },
  gocardless: { type: 'payments.confirmed', idPrefix: 'EV', body: ({ id, type, serial, iso }) => {
    const [resources, action] = splitType(type);
    const links = { [resources.replace(/s$/, '')]: `PM${serial}` };
    return { events: [{ id, created_at: iso, resource_type: resources, action, links, details: { origin: 'gocardless' } }] };
  } },
  'lemon-squeezy': { type: 'order_created', body: ({ id, type, iso }) => ({
    meta: { event_name: type, test_mode: true },
    data: { type: 'orders', id, attributes: { order_number: 1042, status: 'paid', total: 4200, currency: 'USD', updated_at: iso } } }) },
  mollie: { type: 'payment-link.paid', idPrefix: 'event_', body: ({ id, type, serial, iso }) => ({
    resource: 'event', id, type, entityId: `pl_${serial}`, createdAt: iso,
    _embedded: { entity: { id: `pl_${serial}`, mode: 'test', amount: { value: '42.00', currency: 'EUR' } } } }) },
  paddle: { type: 'transaction.completed', idPrefix: 'evt_', body: ({ id, type, serial, iso }) => ({
    event_id: id, event_type: type, occurred_at: iso, notification_id: `ntf_${serial}`,
    data: { id: `txn_${serial}`, status: 'completed', currency_code: 'USD', details: { totals: { total: '4200' } } } }) },
  paypal: { type: 'PAYMENT.CAPTURE.COMPLETED', idPrefix: 'WH-', body: ({ id, type, serial, iso }) => ({
    id, event_version: '1.0', event_type: type, create_time: iso, resource_type: 'capture',
    resource: { id: serial, status: 'COMPLETED', invoice_id: ORDER, amount: { value: '42.00', currency_code: 'USD' } } }) },
  paystack: { type: 'charge.success', body: ({ id, type }) => ({
    event: type, data: { id: numeric(id), domain: 'test', status: 'success', reference: ORDER, amount: 420_000, currency: 'NGN' } }) },
  polar: { type: 'order.paid', body: ({ type, serial, iso }) => ({
    type, timestamp: iso, data: { id: serial, status: 'paid', total_amount: 4200, currency: 'usd' } }) },
  razorpay: { type: 'payment.captured', body: ({ type, serial, seconds }) => {
    const [entity] = splitType(type);
    const subject = { id: `pay_${serial}`, entity, amount: 420_000, currency: 'INR', status: 'captured', order_id: `order_${serial}` };
    return { entity: 'event', event: type, contains: [entity], payload: { [entity]: { entity: subject } }, created_at: seconds };
  } },
  shopify: { type: 'orders/paid', body: ({ serial, iso }) => ({
    id: numeric(serial), order_number: 1042, test: true, financial_status: 'paid', total_price: '42.00', currency: 'USD', created_at: iso }) },
  square: { type: 'payment.updated', body: ({ id, type, serial, iso }) => ({
    merchant_id: 'TESTMERCHANT', type, event_id: id, created_at: iso,
    data: { type: 'payment', id: serial, object: {
      payment: { id: serial, status: 'COMPLETED', reference_id: ORDER, amount_money: { amount: 4200, currency: 'USD' } } } } }) },
  stripe: { type: 'payment_intent.succeeded', idPrefix: 'evt_', body: ({ id, type, serial, seconds }) => ({
    id, object: 'event', type, livemode: false, created: seconds, pending_webhooks: 1,
    data: { object: {
      id: `pi_${serial}`, object: type.replace(/\.[^.]*$/, ''), amount: 4200, currency: 'usd', status: 'succeeded', metadata: {} } },
    request: { id: null, idempotency_key: null } }) },
  woocommerce: { type: 'order.created', body: ({ id, iso }) => ({
    id: numeric(id), number: '1042', status: 'processing', total: '42.00', currency: 'USD', date_modified_gmt: iso.slice(0, 19) }) },
};

function receivedOf(amount: number, type: string): number {
  if (type === 'payment.processing') return 0;
  if (type === 'payment.partially_paid') return amount / 2;
  return type === 'payment.overpaid' ? amount * 2 : amount;
}
