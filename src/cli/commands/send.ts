import type { Command } from 'commander';
import { examples } from '../help.js';
import { readInput } from '../input.js';
import { fields } from '../output/format.js';
import type { Terminal } from '../output/terminal.js';
import { parseHttpUrl, parseText } from '../parsers.js';
import { destinationOf, post } from '../send/post.js';
import { signTestEvent } from '../send/test-event.js';
import { accountFor, type AccountFlags, withAccountFlags } from '../senders/account.js';
import { PRESET_HELP } from '../senders/presets.js';

interface Flags extends AccountFlags {
  to?: string;
  id?: string;
  type?: string;
  payload?: string;
}

export function addSend(program: Command, terminal: Terminal): void {
  const command = program
    .command('send')
    .description('send a signed test event to an app')
    .argument('<provider>', "a preset, or the provider's name in the app")
    .option('--to <url>', 'the endpoint, or only its origin (default: http://localhost:$PORT, or 3000)', parseHttpUrl)
    .option('--id <id>', "the event's id, or its object's where the sender has none (default: random)", parseText)
    .option('-t, --type <type>', "the event's type", parseText)
    .option('--payload <file>', 'send these bytes in place of the sample event; - is standard input', parseText)
    .addHelpText(
      'after',
      examples(
        'send bezanbecard --env-file .env',
        'send stripe --type invoice.paid --id evt_1 --to http://localhost:4000',
        'send github --type push --payload push.json',
      ) + PRESET_HELP,
    );

  withAccountFlags(command).action(async (name: string, flags: Flags) => {
    const to = destinationOf(flags.to, name, flags.tenant);
    const account = await accountFor(name, flags, 'sign', terminal);
    const payload = flags.payload === undefined ? undefined : await readInput(flags.payload);
    const { request, event } = signTestEvent(account, { id: flags.id, type: flags.type, payload, to });
    const reply = await post(to, request);

    const body = terminal.redactor.redact(reply.body);
    const result = { url: to.href, id: event.id, type: event.type, status: reply.status, reply: body };
    await terminal.result(
      result,
      fields({ To: to.href, Id: event.id, Type: event.type, Cause: event.cause, Reply: `${reply.status} ${body}` }),
    );
    if (reply.problem) throw new Error(reply.problem);
  });
}
