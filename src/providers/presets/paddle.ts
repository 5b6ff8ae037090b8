import { at, textAt } from '../../core/json.js';
import { fromIsoText } from '../event-time.js';
import { hmacProvider } from '../hmac-provider.js';
import { timestampedHeader } from '../timestamped-header.js';

/** Paddle Billing. */
export const paddle = hmacProvider({
  preset: 'paddle',
  header: 'paddle-signature',
  format: timestampedHeader({ time: 'ts', signature: 'h1', separator: ';' }),
  signed: ({ timestamp, body }) => [`${timestamp}:`, body],
  secretPrefix: 'pdl_ntfset_',
  // As in Paddle's own SDK.
  toleranceSeconds: 5,
  read(delivery) {
    const payload = delivery.json();
    return {
      id: textAt(payload, 'event_id'),
      type: textAt(payload, 'event_type'),
      payload,
      createdAt: fromIsoText(at(payload, 'occurred_at')),
      objectId: textAt(payload, 'data', 'id'),
      reference: textAt(payload, 'data', 'invoice_number'),
    };
  },
});
