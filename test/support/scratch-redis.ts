import { onTestFinished } from './cleanup.js';
import { redisServer } from './redis-server.js';
import { setting } from './suites.js';

/** A Redis of the running test's own, which is stopped when the test ends. */
export async function scratchRedis({ isUp = true } = {}) {
  const redis = await redisServer(setting('redis'));
  onTestFinished(redis.stop);
  if (isUp) await redis.start();
  return redis;
}
