import { randomUUID } from 'node:crypto';
import { Argument, type Command } from 'commander';
import { registerBezanbecardEndpoint } from '../../providers/api/register-bezanbecard-endpoint.js';
import { UsageError } from '../errors.js';
import { examples } from '../help.js';
import type { Terminal } from '../output/terminal.js';
import { parseHttpUrl, parseText } from '../parsers.js';
import { type ApiFlags, apiFrom, withApiFlags } from '../senders/api-flags.js';
import { variableOf } from '../senders/variables.js';

interface Flags extends ApiFlags {
  url: string;
  events: string[];
  idempotencyKey?: string;
}

export function addRegister(program: Command, terminal: Terminal): void {
  const command = program
    .command('register')
    .description("add an endpoint to the sender's account, and print its secret as a line of .env")
    .addArgument(new Argument('<provider>', 'the sender').choices(['bezanbecard']))
    .requiredOption('--url <url>', "the public URL of the provider's route", parseHttpUrl)
    .requiredOption('--events <types...>', 'the event types to send there, apart by commas or spaces')
    .option('--idempotency-key <key>', "an earlier call's key, to get its endpoint and not a second one", parseText)
    .addHelpText(
      'after',
      examples('register bezanbecard --url https://shop.example.com/webhooks/bezanbecard --events payment.succeeded'),
    );

  withApiFlags(command).action(async (name: string, flags: Flags) => {
    const { url, idempotencyKey = randomUUID() } = flags;
    const events = flags.events.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
    if (events.length === 0) throw new UsageError('--events names no type.');
    const api = apiFrom(name, flags);
    // Said first, so that an interrupted call can be repeated without making a second endpoint.
    terminal.note(`Registering ${url} with --idempotency-key ${idempotencyKey}`);
    const { id, secret } = await registerBezanbecardEndpoint({ api, url, events, idempotencyKey });
    terminal.note(`Registered${id ? ` as ${id}` : ''}. The API gives the secret only this once.`);
    await terminal.result({ id, secret }, [`${variableOf(name, 'WEBHOOK_SECRET')}=${secret}`]);
  });
}
