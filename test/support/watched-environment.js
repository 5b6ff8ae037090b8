import { Worker } from 'node:worker_threads';
import { TestEnvironment } from 'jest-environment-node';

/** Runs each test file under `watchdog.js`. */
export default class WatchedEnvironment extends TestEnvironment {
  #watchdog;

  constructor(config, context) {
    super(config, context);
    const workerData = { file: context.testPath, limitMs: config.projectConfig.testEnvironmentOptions.fileLimitMs };
    this.#watchdog = new Worker(new URL('watchdog.js', import.meta.url), { workerData });
    this.#watchdog.unref();
  }

  handleTestEvent({ name, test }) {
    if (name === 'test_start') this.#watchdog.postMessage({ started: test.name });
    if (name === 'test_done' && test.errors.length > 0) this.#watchdog.postMessage({ failed: test.name });
  }

  async teardown() {
    await super.teardown();
    await this.#watchdog.terminate();
  }
}
