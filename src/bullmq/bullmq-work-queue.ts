import type { OnApplicationShutdown } from '@nestjs/common';
import type { Queue } from 'bullmq';
import { closeWithinLimit } from '../dispatch/queue/close-queue.js';
import { JOB_OPTIONS, type QueueJob, type WorkQueue } from '../dispatch/queue/work-queue.js';
import { BullMqWorker } from './bullmq-worker.js';

export class BullMqWorkQueue implements WorkQueue, OnApplicationShutdown {
  private worker?: BullMqWorker;

  constructor(private readonly queue: Queue) {}

  add(job: QueueJob, id?: string): Promise<unknown> {
    return this.queue.add(job.events ? 'events' : 'sweep', job, { ...JOB_OPTIONS, jobId: id });
  }

  countWaiting(): Promise<number> {
    return this.queue.count();
  }

  // A @Processor would start a worker in receivers too, and before the app is ready.
  consume(concurrency: number, handle: (job: unknown) => Promise<void>): void {
    const { name, opts } = this.queue;
    this.worker = new BullMqWorker(name, (job) => handle(job.data), {
      connection: opts.connection,
      prefix: opts.prefix,
      skipVersionCheck: opts.skipVersionCheck,
      concurrency,
    });
    this.worker.on('error', (error) => this.queue.emit('error', error));
  }

  // A forced close is safe: the events of an interrupted job stay in the inbox, and the next poll finds them.
  async stopConsuming(): Promise<void> {
    const { worker } = this;
    if (worker) await closeWithinLimit({ close: () => worker.close(true), disconnect: () => worker.disconnect() });
  }

  onError(listener: (error: Error) => void): void {
    this.queue.on('error', listener);
  }

  onApplicationShutdown(): Promise<void> {
    return closeWithinLimit(this.queue);
  }
}
