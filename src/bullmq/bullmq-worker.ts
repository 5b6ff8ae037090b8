import { setTimeout } from 'node:timers/promises';
import { type Job, Worker } from 'bullmq';

const PAUSE_MS = 1000;

/**
 * A BullMQ worker that pauses after a failed fetch. BullMQ repeats one at once, so a fetch that fails without reaching
 * Redis, as after a refused handshake, would block the app's event loop for good.
 */
export class BullMqWorker extends Worker {
  protected override async moveToActive(...args: Parameters<Worker['moveToActive']>): Promise<Job> {
    try {
      return await super.moveToActive(...args);
    } catch (error) {
      await setTimeout(PAUSE_MS, undefined, { ref: false });
      throw error;
    }
  }
}
