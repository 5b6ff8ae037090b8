import { numeric, type Sample, type Samples, splitType } from './sample.js';

const standard: Sample = {
  type: 'user.created',
  idPrefix: 'msg_',
  body: ({ type, serial, iso }) => ({ type, timestamp: iso, data: { id: `user_${serial}` } }),
};

// prettier-ignore
export const PLATFORM_SAMPLES: Samples = {
  clerk: { ...standard, body: ({ type, serial, ms }) => ({
    object: 'event', type, timestamp: ms,
    data: { id: `user_${serial}`, object: 'user', first_name: 'Sara', email_addresses: [{ email_address: 'sara@example.com' }] } }) },
  github: { type: 'pull_request.opened', body: ({ type }) => {
    const [event, action] = splitType(type);
    const subject = action ? { [event.replace(/^issues$/, 'issue')]: { id: 1, number: 42, title: 'Fix the checkout' } } : { ref: 'refs/heads/main' };
    return { action, ...subject, repository: { id: 1, full_name: 'example/shop' }, sender: { id: 1, login: 'sara' } };
  } },
  gitlab: { type: 'merge_request', body: ({ type, serial }) => ({
    object_kind: type, user: { id: 1, username: 'sara' }, project: { id: 1, path_with_namespace: 'example/shop' },
    object_attributes: { id: numeric(serial), iid: 42, title: 'Fix the checkout', action: 'open' } }) },
  hubspot: { type: 'contact.creation', body: ({ id, type, serial, ms }) => [
    { eventId: numeric(id), subscriptionId: 1, portalId: 1, subscriptionType: type, occurredAt: ms, attemptNumber: 0, objectId: numeric(serial) }] },
  linear: { type: 'Issue.create', body: ({ type, serial, iso }) => {
    const [subject, action] = splitType(type);
    return { type: subject, action, createdAt: iso, data: { id: serial, identifier: 'ENG-42', title: 'Fix the checkout' } };
  } },
  openai: { type: 'response.completed', idPrefix: 'wh_', body: ({ type, serial, seconds }) => ({
    id: `evt_${serial}`, object: 'event', type, created_at: seconds, data: { id: `resp_${serial}` } }) },
  replicate: { type: 'prediction.succeeded', idPrefix: 'msg_', body: ({ type, serial, iso }) => ({
    id: serial, status: splitType(type)[1], created_at: iso, input: { prompt: 'Say hello' }, output: ['Hello'], error: null }) },
  sentry: { type: 'issue.created', body: ({ id, type }) => {
    const [resource, action] = splitType(type);
    return { action, installation: { uuid: 'test-installation' }, data: { [resource]: { id, title: 'TypeError in checkout' } } };
  } },
  'standard-webhooks': standard,
  svix: standard,
  typeform: { type: 'form_response', body: ({ id, type, serial, iso }) => ({
    event_id: id, event_type: type,
    form_response: { form_id: 'test', token: serial, submitted_at: iso, answers: [{ type: 'text', text: 'Hello', field: { id: '1' } }] } }) },
};
