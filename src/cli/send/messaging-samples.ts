import { numeric, type SampleFacts, type Samples, splitType } from './sample.js';

const EMAIL = 'customer@example.com';

// prettier-ignore
export const MESSAGING_SAMPLES: Samples = {
  discord: { type: 'ENTITLEMENT_CREATE', body: ({ id, type, serial, iso }) => ({
    version: 1, application_id: '1000000000000000001', type: 1,
    event: { type, timestamp: iso, data: { id, sku_id: serial, user_id: '1000000000000000002' } } }) },
  irnoti: { type: 'message.delivered', body: ({ id, type, serial, iso }) => ({
    id, event: type, createdAt: iso,
    data: {
      messageId: serial, to: '09120000000', status: splitType(type)[1] ?? 'delivered', parts: 1, totalPrice: '980',
      error: null, sentAt: iso, deliveredAt: type === 'message.delivered' ? iso : null } }) },
  meta: { type: 'whatsapp_business_account.messages', body: metaUpdate },
  resend: { type: 'email.delivered', idPrefix: 'msg_', body: ({ type, serial, iso }) => ({
    type, created_at: iso, data: { email_id: serial, from: 'shop@example.com', to: [EMAIL], subject: 'Your order' } }) },
  sendgrid: { type: 'delivered', body: ({ id, type, serial, seconds }) => [
    { email: EMAIL, event: type, timestamp: seconds, sg_event_id: id, sg_message_id: serial }] },
  slack: { type: 'app_mention', idPrefix: 'Ev', body: ({ id, type, seconds }) => ({
    type: 'event_callback', team_id: 'T0001', api_app_id: 'A0001', event_id: id, event_time: seconds,
    event: { type, user: 'U0001', channel: 'C0001', text: 'Hello', ts: `${seconds}.000100` } }) },
  sns: { type: 'Notification', body: () => ({ Subject: 'Order paid', Message: '{"order":"order-1042"}' }) },
  telegram: { type: 'message', body: ({ id, type, seconds }) => ({
    update_id: numeric(id),
    [type]: { message_id: 1, date: seconds, text: 'Hello', chat: { id: 1, type: 'private' }, from: { id: 1, is_bot: false, first_name: 'Sara' } } }) },
  twilio: { type: 'message.delivered', idPrefix: 'SM', body: ({ id, type }) => {
    const [subject, status = ''] = splitType(type);
    const resource = subject.replace(/^./, (initial) => initial.toUpperCase());
    const form = { AccountSid: 'AC0001', From: '+15005550006', To: '+15005550009', [`${resource}Sid`]: id, [`${resource}Status`]: status };
    return new URLSearchParams(form).toString();
  } },
  twitch: { type: 'stream.online', body: ({ type, serial, iso }) => ({
    subscription: { id: serial, type, version: '1', status: 'enabled', condition: { broadcaster_user_id: '1337' } },
    event: { id: serial, broadcaster_user_id: '1337', type: 'live', started_at: iso } }) },
  zoom: { type: 'meeting.started', body: ({ id, type, ms, iso }) => ({
    event: type, event_ts: ms, payload: { account_id: 'test-account', object: { id, topic: 'Weekly call', start_time: iso } } }) },
};

/** WhatsApp's messages and statuses are lists inside a change of the field `messages`. */
function metaUpdate({ id, type, serial, seconds }: SampleFacts): unknown {
  const [object, field] = splitType(type);
  const timestamp = String(seconds);
  if (field !== 'messages' && field !== 'statuses') {
    return { object, entry: [{ id, time: seconds, changes: [{ field, value: { verb: 'add' } }] }] };
  }
  const item =
    field === 'messages'
      ? { id, timestamp, from: '15005550009', type: 'text', text: { body: 'Hello' } }
      : { id, timestamp, recipient_id: '15005550009', status: 'delivered' };
  const value = { messaging_product: 'whatsapp', metadata: { phone_number_id: serial }, [field]: [item] };
  return { object, entry: [{ id: '100000000000001', changes: [{ field: 'messages', value }] }] };
}
