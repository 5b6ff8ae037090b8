import { at, textAt } from '../../core/json.js';
import { dottedType } from '../event-fields.js';
import { fromIsoText } from '../event-time.js';
import { hmacProvider } from '../hmac-provider.js';
import { jsonBody, listAt } from '../json-body.js';

export const gocardless = hmacProvider({
  preset: 'gocardless',
  header: 'webhook-signature',
  read: (delivery) =>
    listAt(jsonBody(delivery), 'events').map((payload) => {
      const resources = textAt(payload, 'resource_type');
      return {
        id: textAt(payload, 'id'),
        type: dottedType(resources, textAt(payload, 'action')),
        payload,
        createdAt: fromIsoText(at(payload, 'created_at')),
        objectId: resources && textAt(payload, 'links', resources.replace(/s$/, '')),
      };
    }),
});
