import { at, textAt } from '../../core/json.js';
import type { ParsedEvent } from '../../core/provider.js';
import { dottedType } from '../event-fields.js';
import { fromUnixMilliseconds, fromUnixSeconds } from '../event-time.js';
import { fieldsAt, listAt } from '../json-body.js';

/** An event whose `part` is what is left of its entry's lists, and whose `identity` is unique within its account. */
interface Update extends Pick<ParsedEvent, 'id' | 'createdAt' | 'objectId'> {
  readonly field: string | undefined;
  readonly part: object;
  readonly identity: readonly unknown[];
}

/** One event per update. Each payload keeps Meta's envelope, with only that update in it. */
export function splitUpdates(body: unknown): ParsedEvent[] {
  const object = textAt(body, 'object');
  return listAt(body, 'entry').flatMap((entry) => {
    const { changes, messaging, standby, ...account } = fieldsAt(entry);
    const updates = [
      ...listAt(changes).flatMap((change) => splitChange(change, account.time)),
      ...listAt(messaging).map((item) => messengerUpdate('messaging', item)),
      ...listAt(standby).map((item) => messengerUpdate('standby', item)),
    ];
    if (updates.length === 0) updates.push({ field: undefined, part: fieldsAt(entry), identity: [entry] });

    return updates.map(({ field, part, identity, id, createdAt, objectId }) => ({
      id,
      key: [object, account.id, field, ...identity],
      type: dottedType(object, field),
      payload: { ...fieldsAt(body), entry: [{ ...account, ...part }] },
      createdAt: createdAt ?? fromUnixSeconds(account.time),
      objectId: objectId ?? textAt(account, 'id'),
    }));
  });
}

// The item has its own time. The entry's is that of the batch, which a retry may change.
function messengerUpdate(list: string, item: unknown): Update {
  return {
    field: list,
    part: { [list]: [item] },
    identity: [item],
    createdAt: fromUnixMilliseconds(at(item, 'timestamp')),
    objectId: textAt(item, 'message', 'mid'),
  };
}

function splitChange(change: unknown, time: unknown): Update[] {
  const field = textAt(change, 'field');
  const { messages, statuses, ...value } = fieldsAt(change, 'value');
  const whatsAppUpdates = (list: string, items: unknown): Update[] =>
    listAt(items).map((item) => ({
      field: list,
      part: { changes: [{ ...fieldsAt(change), value: { ...value, ...contactsFor(item, value), [list]: [item] } }] },
      // A message's statuses all carry its id.
      id: list === 'messages' ? textAt(item, 'id') : undefined,
      identity: [(list === 'messages' && textAt(item, 'id')) || item],
      createdAt: fromUnixSeconds(Number(textAt(item, 'timestamp'))),
      objectId: textAt(item, 'id'),
    }));

  const updates =
    field === 'messages' ? [...whatsAppUpdates('messages', messages), ...whatsAppUpdates('statuses', statuses)] : [];
  // Only the entry's time tells two equal changes apart.
  return updates.length > 0 ? updates : [{ field, part: { changes: [change] }, identity: [time, change] }];
}

/** Handlers read `contacts[0]`, which must be this item's own. */
function contactsFor(item: unknown, value: unknown): { contacts?: unknown[] } {
  const person = at(item, 'from') ?? at(item, 'recipient_id');
  const contacts = listAt(value, 'contacts').filter((contact) => at(contact, 'wa_id') === person);
  return contacts.length > 0 ? { contacts } : {};
}
