import { createPrivateKey, verify } from 'node:crypto';
import { github, signDelivery } from '../../src/index.js';
import { rsaPair } from '../providers/support/keys.js';
import { startApp } from '../support/app.js';
import { sqliteFile } from '../support/databases.js';
import { handler, SECRET } from '../support/deliveries.js';
import { KEY, pageOf, serveApi } from './fake-api.js';
import { OTHER_HOST } from './listing-senders.js';
import { FIRST_BOOT, MINUTE } from './shop.js';

export const APP_KEY = createPrivateKey(rsaPair().privateKey).export({ type: 'pkcs1', format: 'pem' });

export const HOOKS = {
  repository: { api: { repository: 'acme/shop', webhookId: 7 }, path: '/repos/acme/shop/hooks/7' },
  organization: { api: { organization: 'acme', webhookId: '7' }, path: '/orgs/acme/hooks/7' },
  app: { api: { appId: 42, key: APP_KEY.replaceAll('\n', '\\n') }, path: '/app/hook' },
};

function isOfApp(token) {
  const [head, claims = '', signature = ''] = token.split('.');
  if (!verify('sha256', Buffer.from(`${head}.${claims}`), APP_KEY, Buffer.from(signature, 'base64url'))) return false;
  const { iss, iat, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const now = Date.now() / 1000;
  return iss === 42 && iat <= now && exp > now && exp <= now + 600;
}

/** GitHub with one webhook, after its OpenAPI description, and an app. A redelivery waits in `asked` for `flush`. */
export async function githubWorld({
  hook = HOOKS.repository,
  dataSource = sqliteFile(),
  max = 100,
  refetch = false,
} = {}) {
  const [attempts, asked, handled, fetched] = [[], [], [], []];
  const clock = { now: FIRST_BOOT };

  const fake = await serveApi(({ method, path, query, headers }, { objects, linkHost = OTHER_HOST }) => {
    const token = headers.authorization.replace(/^\w+ /, '');
    const isAllowed = path.startsWith('/app/') ? isOfApp(token) : [KEY, 'installation-token'].includes(token);
    if (!isAllowed) return { status: 401, body: { message: 'Bad credentials' } };
    if (method === 'POST' && path === '/app/installations/5/access_tokens') {
      return { status: 201, body: { token: 'installation-token' } };
    }
    if (path === `${hook.path}/deliveries`) {
      const { page, hasMore } = pageOf(attempts.toReversed(), ({ id }) => `v1_${id}` === query.cursor);
      const link = `<${linkHost}${path}?per_page=${query.per_page}&cursor=v1_${page.at(-1)?.id}>; rel="next"`;
      // The ids are numbers beyond 2^53.
      const body = JSON.stringify(page.map(({ body, ...item }) => item)).replace(/"id":"(\d+)"/g, '"id":$1');
      return { body, headers: hasMore ? { link } : {} };
    }
    const attempt = method === 'POST' && attempts.find(({ id }) => path === `${hook.path}/deliveries/${id}/attempts`);
    if (attempt) return (asked.push(attempt), { status: 202, body: '' });
    return objects[path] ? { body: objects[path] } : { status: 404, body: { message: 'Not Found' } };
  });

  const { definition, options } = github({ secret: SECRET, api: { ...fake.api, ...hook.api } });
  const unpaced = (...given) => ({ ...definition.api(...given), pace: { max, pauseMs: 0 } });
  const handle = async (event, context) => {
    handled.push(event);
    if (refetch) fetched.push(await context.refetch());
  };
  const start = (more = {}) =>
    startApp({
      webhooks: {
        providers: [{ definition: { ...definition, api: unpaced }, options: { ...options, ...more } }],
        dataSource,
        clock: () => clock.now,
      },
      handlers: [handler('h', handle, { types: ['issues.*', 'push'], provider: 'github' })],
    });
  const app = await start();

  const post = async ({ guid, event, body }) =>
    (await app.post('/webhooks/github', signDelivery({ definition, options }, body, { id: guid, type: event }))).status;

  /** Records an attempt with that status, by default a minute from now. */
  function record(delivery, status, { redelivery = false, time = (clock.now += MINUTE) } = {}) {
    const id = String(2n ** 61n + BigInt(attempts.length));
    const attempt = { ...delivery, id, redelivery, status_code: status, delivered_at: new Date(time).toISOString() };
    attempts.push(attempt);
    return attempt;
  }

  return {
    ...app,
    ...{ fake, clock, handled, fetched, start, post, record },
    asked: () => asked.map(({ guid }) => guid),
    /** Makes the redeliveries, which fail where `status` is given. */
    async flush(status = undefined) {
      for (const attempt of asked.splice(0)) record(attempt, status ?? (await post(attempt)), { redelivery: true });
    },
    catchUp: (options = {}) => app.service.catchUp('github', options),
    async ran() {
      await app.settled();
      return handled.map(({ id }) => id).sort();
    },
  };
}

/** Its bytes are not those that `JSON.stringify` would write. */
export const delivery = (guid, event = 'issues', action = 'opened') => ({
  guid,
  event,
  action,
  body: `{ "action": ${JSON.stringify(action)}, "issue": { "number": 3, "title": "\\u003cb\\u003e" }, "installation": { "id": 5 }, "repository": { "full_name": "acme/shop" } }`,
});
