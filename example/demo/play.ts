import { type Check, SCENES } from './scenes.js';
import type { Stage } from './stage.js';

const print = (label: string, text: string): void => console.log(`  ${label.padEnd(9)} ${text}`);

/** Plays every scene, and gives how many things did not happen as they should. */
export async function play(stage: Stage): Promise<number> {
  let surprises = 0;
  const check: Check = (label, seen, expected) => {
    print(label, seen);
    if (seen === expected) return;
    surprises++;
    print('WRONG', `it should be: ${expected}`);
  };

  for (const [title, scene] of Object.entries(SCENES)) {
    console.log(`\n${title}`);
    await stage.syncClock();
    try {
      await scene(stage, check);
    } finally {
      for (const line of stage.log.splice(0)) print('log', line);
    }
  }
  return surprises;
}
