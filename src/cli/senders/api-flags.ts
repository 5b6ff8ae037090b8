import { type Command, Option } from 'commander';
import type { ApiOptions } from '../../core/sender-api.js';
import { parseHttpUrl, parseText } from '../parsers.js';
import { readVariable, variableOf } from './variables.js';

export interface ApiFlags {
  keyEnv?: string;
  apiUrl?: string;
}

export function withApiFlags(command: Command): Command {
  const keyEnv = new Option('--key-env <variable>', 'the variable with the API key (default: <PROVIDER>_API_KEY)');
  const apiUrl = new Option('--api-url <url>', "the API's base URL (default: the sender's own)");
  return command
    .addOption(keyEnv.argParser(parseText).conflicts('module'))
    .addOption(apiUrl.argParser(parseHttpUrl).conflicts('module'));
}

export function apiFrom(provider: string, { keyEnv, apiUrl }: ApiFlags): ApiOptions {
  return { key: readVariable(variableOf(provider, 'API_KEY'), keyEnv), baseUrl: apiUrl };
}
