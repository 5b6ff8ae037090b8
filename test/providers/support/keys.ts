import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

// Encoded at once. Node 20 can deadlock on a generated KeyObject, if garbage is collected while it is exported as a JWK.
function newPair(type, options = {}) {
  const { publicKey, privateKey } = generateKeyPairSync(type, {
    ...options,
    publicKeyEncoding: { format: 'der', type: 'spki' },
    privateKeyEncoding: { format: 'pem', type: 'pkcs8' },
  });
  return { spki: publicKey, privateKey };
}

export const rsaPair = () => newPair('rsa', { modulusLength: 2048 });

export function ed25519Pair() {
  const { spki, privateKey } = newPair('ed25519');
  return { raw: spki.subarray(-32), privateKey };
}

export function p256Pair() {
  const { spki, privateKey } = newPair('ec', { namedCurve: 'P-256' });
  return { spki: spki.toString('base64'), privateKey };
}

function der(tag, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}

const sequence = (...parts) => der(0x30, ...parts);
const SHA256_WITH_RSA = sequence(der(0x06, Buffer.from('2a864886f70d01010b', 'hex')), der(0x05));
const COMMON_NAME = der(0x06, [0x55, 0x04, 0x03]);

/** A self-signed certificate, valid from 2020 to 2099. Node can read certificates, but not make them. */
export function certifiedPair(commonName) {
  const { spki, privateKey } = rsaPair();
  const name = sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, commonName))));
  const validity = sequence(der(0x17, '200101000000Z'), der(0x18, '20990101000000Z'));
  const fields = sequence(der(0x02, [1]), SHA256_WITH_RSA, name, validity, name, spki);
  const signed = sequence(fields, SHA256_WITH_RSA, der(0x03, [0], sign('sha256', fields, privateKey)));
  const lines = signed.toString('base64').replace(/.{1,64}/g, '$&\n');
  return { certificate: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`, privateKey };
}

const ECDSA_WITH_SHA256 = sequence(der(0x06, Buffer.from('2a8648ce3d040302', 'hex')));
const extension = (oid, value) => sequence(der(0x06, Buffer.from(oid, 'hex')), der(0x04, value));

export const EXTENSIONS = {
  authority: extension('551d13', sequence(der(0x01, [0xff]))),
  appleIntermediate: extension('2a864886f76364060201', der(0x05)),
  appStoreSigner: extension('2a864886f76364060b01', der(0x05)),
};

/** A P-256 certificate, valid from 2020 to 2099. Without an issuer it is self-signed. */
export function p256Certificate(commonName, extensions, issuer = undefined) {
  const { spki, privateKey } = p256Pair();
  const name = sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, commonName))));
  const signer = issuer ?? { name, privateKey };
  const validity = sequence(der(0x17, '200101000000Z'), der(0x18, '20990101000000Z'));
  const head = [der(0xa0, der(0x02, [2])), der(0x02, [1]), ECDSA_WITH_SHA256, signer.name, validity, name];
  const fields = sequence(...head, Buffer.from(spki, 'base64'), der(0xa3, sequence(...extensions)));
  const signed = sequence(fields, ECDSA_WITH_SHA256, der(0x03, [0], sign('sha256', fields, signer.privateKey)));
  return { name, privateKey, certificate: new X509Certificate(signed).toString() };
}

/** A chain like the App Store's. `secret` is the PEM that signs with it. */
export function appleChain({
  leaf = [EXTENSIONS.appStoreSigner],
  middle = [EXTENSIONS.appleIntermediate],
  root = p256Certificate('Root', [EXTENSIONS.authority]),
} = {}) {
  const intermediate = p256Certificate('Intermediate', [EXTENSIONS.authority, ...middle], root);
  const signer = p256Certificate('Signer', leaf, intermediate);
  const certificates = signer.certificate + intermediate.certificate + root.certificate;
  return { root, certificates, secret: signer.privateKey + certificates };
}
