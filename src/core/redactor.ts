const MAX_LOOKED_UP = 1000;
// Shorter ones turn up in ordinary words, where blanking them would spell them out.
const MIN_LENGTH = 6;

/** Removes known secrets from text that is about to be logged or stored, such as a handler's error. */
export class Redactor {
  private readonly configured = new Set<string>();
  private readonly lookedUp = new Set<string>();

  keep(secret: string | undefined): void {
    if (secret && secret.length >= MIN_LENGTH) this.configured.add(secret);
  }

  /** For secrets that functions give. Only the latest are remembered. */
  note(secret: string): void {
    if (secret.length < MIN_LENGTH) return;
    this.lookedUp.delete(secret);
    this.lookedUp.add(secret);
    if (this.lookedUp.size > MAX_LOOKED_UP) this.lookedUp.delete(this.lookedUp.values().next().value as string);
  }

  redact(text: string): string {
    for (const secret of this.configured) text = text.replaceAll(secret, '[secret]');
    for (const secret of this.lookedUp) text = text.replaceAll(secret, '[secret]');
    return text;
  }
}
