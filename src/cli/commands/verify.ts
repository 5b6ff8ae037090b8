import type { Command } from 'commander';
import { UsageError } from '../errors.js';
import { examples } from '../help.js';
import { readInput } from '../input.js';
import { indent, table } from '../output/format.js';
import type { Terminal } from '../output/terminal.js';
import { parseText, parseTime } from '../parsers.js';
import { accountFor, type AccountFlags, withAccountFlags, withCertificate } from '../senders/account.js';
import { PRESET_HELP } from '../senders/presets.js';
import { readCapture } from '../verify/capture.js';
import { diagnose, type Diagnosis } from '../verify/diagnose.js';

interface Flags extends AccountFlags {
  body?: string;
  at?: Date;
  certificate?: string;
}

export function addVerify(program: Command, terminal: Terminal): void {
  const command = program
    .command('verify')
    .description('check the signature of a captured request, and say why it fails')
    .argument('<provider>', "a preset, or the provider's name in the app")
    .argument('<request>', 'a file with the raw HTTP request, or with --body its headers; - is standard input')
    .option('--body <file>', 'the body, where it was saved apart from the headers', parseText)
    .option('--at <time>', 'when the request arrived: 2h, 2027-03-01T14:30Z or Unix seconds (default: now)', parseTime)
    .option('--certificate <file>', 'for paypal and sns: trust this certificate, and download none', parseText)
    .addHelpText(
      'after',
      examples(
        'verify stripe request.http --env-file .env',
        'verify irnoti headers.txt --body body.json --at 2027-03-01T14:30:05Z',
        'verify square request.http --module dist/app.module.js',
      ) + PRESET_HELP,
    );

  withAccountFlags(command).action(async (name: string, file: string, flags: Flags) => {
    if (file === '-' && flags.body === '-') throw new UsageError('Only one file can be standard input.');
    let account = await accountFor(name, flags, 'verify', terminal);
    if (flags.certificate) account = withCertificate(account, await readInput(flags.certificate));
    const capture = readCapture(await readInput(file), flags.body ? await readInput(flags.body) : undefined);
    const diagnosis = await diagnose(account, capture, flags.at?.getTime() ?? Date.now());
    await terminal.result(diagnosis, describe(diagnosis));
    if (!diagnosis.valid) throw new Error('The app would refuse this request.');
  });
}

function describe({ valid, reason, detail, causes, events, notes }: Diagnosis): string[] {
  return [
    valid ? 'Valid: the signature is right.' : `Refused (${reason}): ${detail}.`,
    ...indent(table(events.map(({ id, type, cause }) => [id, type, cause ?? '']))),
    ...causes.map(({ explanation }) => `Cause: ${explanation}`),
    ...notes.map((note) => `Note: ${note}`),
  ];
}
