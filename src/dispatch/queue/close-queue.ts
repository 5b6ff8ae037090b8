import { endsWithin, withDeadline } from '../../core/deadline.js';

const CLOSE_MS = 1500;

interface Closable {
  close(): Promise<unknown>;
  disconnect(): Promise<unknown>;
}

/** While Redis is away, a polite close waits for ever or fails, and the client goes on reconnecting. */
export async function closeWithinLimit(connection: Closable): Promise<void> {
  await withDeadline(CLOSE_MS, 'Redis', connection.close()).catch(() => endsWithin(CLOSE_MS, connection.disconnect()));
}
