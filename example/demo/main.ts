import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { fillWithBusyDay } from './busy-day.js';
import { play } from './play.js';
import { openStage } from './stage.js';

const { serve } = parseArgs({ options: { serve: { type: 'boolean' } } }).values;
const login = {
  WEBHOOKS_DASHBOARD_USERNAME: 'demo',
  WEBHOOKS_DASHBOARD_PASSWORD: randomBytes(9).toString('base64url'),
};
Object.assign(process.env, login);

const stage = await openStage();
try {
  console.log(`The shop is at ${stage.url}, on SQLite. Its senders are simulated.`);
  const surprises = await play(stage);
  console.log(surprises === 0 ? '\nEverything happened as it should.' : `\n${surprises} thing(s) went wrong.`);
  process.exitCode = surprises === 0 ? 0 : 1;
  if (serve) {
    console.log('\nAdding a day of sales…');
    await fillWithBusyDay(stage);
    console.log(`The dashboard is at ${stage.url}/webhook-inbox`);
    console.log(`Log in as demo, with the password ${login.WEBHOOKS_DASHBOARD_PASSWORD}`);
    console.log('Search for the order B-1053 to see why it did not ship. Ctrl+C ends the demo.');
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  }
} finally {
  await stage.close();
}
