import { createHmac, timingSafeEqual } from 'node:crypto';
import { SECRET } from '../events.js';

/** Stripe's check, as one writes it by hand. */
export function isAuthentic(header = '', body) {
  const { t, v1 = '' } = Object.fromEntries(header.split(',').map((part) => part.split('=')));
  const expected = createHmac('sha256', SECRET).update(`${t}.`).update(body).digest();
  const given = Buffer.from(v1, 'hex');
  return given.length === expected.length && timingSafeEqual(given, expected) && Math.abs(Date.now() / 1000 - t) <= 300;
}
