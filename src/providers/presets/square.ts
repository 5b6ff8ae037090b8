import { at, textAt } from '../../core/json.js';
import { fromIsoText } from '../event-time.js';
import { hmacProvider } from '../hmac-provider.js';
import { jsonBody } from '../json-body.js';

export const square = hmacProvider({
  preset: 'square',
  header: 'x-square-hmacsha256-signature',
  encoding: 'base64',
  needsUrl: true,
  signed: ({ url, body }) => [url, body],
  read(delivery) {
    const payload = jsonBody(delivery);
    return {
      id: textAt(payload, 'event_id'),
      type: textAt(payload, 'type'),
      payload,
      createdAt: fromIsoText(at(payload, 'created_at')),
      objectId: textAt(payload, 'data', 'id'),
      reference: textAt(payload, 'data', 'object', textAt(payload, 'data', 'type') ?? '', 'reference_id'),
    };
  },
});
