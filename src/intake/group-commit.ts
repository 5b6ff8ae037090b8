import { DeadlineError } from '../core/deadline.js';

const COMMITS_AT_ONCE = 2;
/** This many are committed at once, so that the database works on them while further requests are read. */
const EARLY_BATCH = 24;
const MAX_BATCH_ROWS = 500;
const MAX_BATCH_BYTES = 4 * 1024 * 1024;
const MAX_WAITING = 10_000;
const MAX_WAITING_BYTES = 128 * 1024 * 1024;

export interface Weight {
  readonly rows: number;
  readonly bytes: number;
}

interface Entry<Item, Result> extends Weight {
  readonly item: Item;
  readonly timer: NodeJS.Timeout;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
  expired: boolean;
}

/** Commits all that is waiting at once. There is no timer: a batch is whatever came while the last one was written. */
export class GroupCommit<Item, Result> {
  private readonly waiting = new Set<Entry<Item, Result>>();
  private waitingBytes = 0;
  private committing = 0;
  private scheduled?: NodeJS.Immediate;

  /** `commit` gives one result for each item. After an error that `mayBeOneItem`, the batch is split and tried again. */
  constructor(
    private readonly commit: (items: readonly Item[]) => Promise<readonly Result[]>,
    private readonly mayBeOneItem: (error: unknown) => boolean,
  ) {}

  /** After a rejection the item may or may not be committed. */
  add(item: Item, { rows, bytes }: Weight, limitMs: number): Promise<Result> {
    if (this.waiting.size >= MAX_WAITING || this.waitingBytes >= MAX_WAITING_BYTES) {
      return Promise.reject(new Error('too many deliveries are waiting for the database'));
    }
    return new Promise((resolve, reject) => {
      const expire = (): void => {
        entry.expired = true;
        this.remove(entry);
        reject(new DeadlineError('the database did not answer in time'));
      };
      const entry = { item, rows, bytes, resolve, reject, expired: false, timer: setTimeout(expire, limitMs) };
      this.waiting.add(entry);
      this.waitingBytes += bytes;
      this.schedule();
    });
  }

  private schedule(): void {
    if (this.committing >= COMMITS_AT_ONCE || this.waiting.size === 0) return;
    if (this.waiting.size >= EARLY_BATCH) return void this.commitBatch();
    // At the end of this turn of the event loop, so that requests which were read together are written together.
    this.scheduled ??= setImmediate(() => void this.commitBatch());
  }

  private async commitBatch(): Promise<void> {
    clearImmediate(this.scheduled);
    this.scheduled = undefined;
    this.committing++;
    const writing = this.write(this.takeBatch());
    this.schedule();
    await writing;
    this.committing--;
    this.schedule();
  }

  private takeBatch(): Entry<Item, Result>[] {
    const batch = [];
    let [rows, bytes] = [0, 0];
    for (const entry of this.waiting) {
      rows += entry.rows;
      bytes += entry.bytes;
      if (batch.length > 0 && (rows > MAX_BATCH_ROWS || bytes > MAX_BATCH_BYTES)) break;
      batch.push(entry);
      this.remove(entry);
    }
    return batch;
  }

  private remove(entry: Entry<Item, Result>): void {
    if (this.waiting.delete(entry)) this.waitingBytes -= entry.bytes;
  }

  private async write(entries: readonly Entry<Item, Result>[]): Promise<void> {
    const batch = entries.filter((entry) => !entry.expired);
    if (batch.length === 0) return;
    try {
      const results = await this.commit(batch.map((entry) => entry.item));
      batch.forEach((entry, index) => entry.resolve(results[index] as Result));
    } catch (error) {
      if (batch.length > 1 && this.mayBeOneItem(error)) {
        const half = batch.length >> 1;
        await this.write(batch.slice(0, half));
        await this.write(batch.slice(half));
      } else for (const entry of batch) entry.reject(error);
    }
    for (const entry of batch) clearTimeout(entry.timer);
  }
}
