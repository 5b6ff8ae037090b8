import { play } from './play.js';
import { openStage } from './stage.js';

const stage = await openStage();
try {
  console.log(`The shop is at ${stage.url}, on SQLite. Its senders are simulated.`);
  const surprises = await play(stage);
  console.log(surprises === 0 ? '\nEverything happened as it should.' : `\n${surprises} thing(s) went wrong.`);
  process.exitCode = surprises === 0 ? 0 : 1;
} finally {
  await stage.close();
}
