const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;
const HEX = /^([0-9a-f]{2})+$/i;

// `Buffer.from` skips what it cannot decode, which would turn a mistyped secret into a short or empty key.

export function fromBase64(text: string): Buffer | undefined {
  const bytes = BASE64.test(text) ? Buffer.from(text, 'base64') : undefined;
  return bytes?.length ? bytes : undefined;
}

export function fromHex(text: string): Buffer | undefined {
  return HEX.test(text) ? Buffer.from(text, 'hex') : undefined;
}
