import { OPTIONAL_SUITES } from './suites.js';

export default function announceSuites() {
  const leftOut = Object.entries(OPTIONAL_SUITES)
    .filter(([, { variable }]) => !process.env[variable])
    .map(([suite, { variable, example }]) => `  ${suite.padEnd(9)} ${variable}=${example}`);
  if (leftOut.length === 0) return;

  const note = `These suites were left out. To turn one on, set its variable:\n${leftOut.join('\n')}\n`;
  if (process.env.TEST_REQUIRE_ALL) throw new Error(note);
  return () => console.log(note);
}
