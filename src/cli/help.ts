export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  webhook-inbox ${command}`).join('\n')}`;
}
