import { createHmac } from 'node:crypto';
import { Agent, request } from 'node:http';
import { setTimeout } from 'node:timers/promises';

const CONNECTIONS = 48;
/** Bezanbecard's 11 attempts, with its days shrunk to seconds. */
const RETRY_DELAYS_MS = [100, 200, 400, 800, 1600, 3200, 5000, 5000, 5000, 5000];
const REPLY_DEADLINE_MS = 2000;
const MAX_WAITING_RETRIES = 500;

/** Sends each delivery until it gets a 2xx or gives up, signing every attempt afresh and trying the next instance. */
export function startSending(deliveries, ports, secret) {
  const agent = new Agent({ keepAlive: true });
  const state = { started: 0, attempts: 0, abandoned: 0, acknowledged: new Set() };
  const retrying = new Set();
  let allowed = 0;

  function attempt(event) {
    const body = JSON.stringify(event);
    const time = Math.floor(Date.now() / 1000);
    const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
    const headers = { 'content-type': 'application/json', 'bezanbecard-signature': `t=${time},v1=${signature}` };
    const target = { host: '127.0.0.1', port: ports[state.attempts++ % ports.length], path: '/webhooks/bezanbecard' };
    return new Promise((resolve) => {
      const call = request({ ...target, method: 'POST', headers, agent, timeout: REPLY_DEADLINE_MS }, (response) => {
        if (response.statusCode === 200) state.acknowledged.add(event.id);
        response.on('error', () => {}).resume();
        resolve(response.statusCode === 200);
      });
      call.on('timeout', () => call.destroy()).on('error', () => resolve(false));
      call.end(body);
    });
  }

  async function retry(event) {
    for (const delay of RETRY_DELAYS_MS) {
      await setTimeout(delay);
      if (await attempt(event)) return;
    }
    state.abandoned++;
  }

  async function connection() {
    while (state.started < deliveries.length) {
      if (state.started >= allowed || retrying.size > MAX_WAITING_RETRIES) {
        await setTimeout(10);
        continue;
      }
      const event = deliveries[state.started++];
      if (!(await attempt(event))) {
        const later = retry(event).then(() => retrying.delete(later));
        retrying.add(later);
      }
    }
  }

  const finished = Promise.all(Array.from({ length: CONNECTIONS }, connection))
    .then(() => Promise.all(retrying))
    .then(() => agent.destroy());
  return { state, finished, allow: (count) => (allowed = count) };
}
