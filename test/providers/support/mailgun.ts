import { createHmac } from 'node:crypto';
import { defineProvider, refuse, safeEqual } from '../../../src/index.js';

function bodyOf(delivery) {
  try {
    return delivery.json() ?? {};
  } catch {
    return {};
  }
}

/** Not a preset, because its signature does not cover the event. It shows `defineProvider` at work. */
export const mailgun = defineProvider({
  preset: 'mailgun',
  verify(delivery, { keys }) {
    const { timestamp, token, signature } = bodyOf(delivery).signature ?? {};
    if (![timestamp, token, signature].every((part) => typeof part === 'string')) {
      return refuse('signature_missing', 'the body has no signature');
    }
    const expected = (key) =>
      createHmac('sha256', key)
        .update(timestamp + token)
        .digest('hex');
    if (keys.some((key) => safeEqual(expected(key), signature)))
      return { ok: true, signedAt: Number(timestamp) * 1000 };
    return refuse('signature_mismatch', 'no secret matched');
  },
  read(delivery) {
    const { signature, 'event-data': payload } = bodyOf(delivery);
    // One signature is one event, whatever is put beside it.
    return { id: payload?.id, key: [signature.signature], type: payload?.event, payload };
  },
});
