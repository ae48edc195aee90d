// Keys and certificates that a server can parse. The same seed gives the same text, so a project's files do not change.
import { checkPrimeSync, createHash, createPrivateKey, createPublicKey, type KeyObject, sign } from "node:crypto";
import type { GeneratedKind } from "../config/test-settings.js";
import { memoize } from "../shared/memoize.js";

/** 2024-01-01, in seconds. A server refuses a key from the future. */
const CREATED = 1_704_067_200;

const MAKERS: Record<GeneratedKind, (seed: string, holder?: string) => string> = {
  ssh_public_key: sshKey,
  gpg_public_key: gpgKey,
  certificate,
  private_key: (seed) => String(rsaKey(seed).export({ type: "pkcs8", format: "pem" })),
  public_key: (seed) => String(createPublicKey(rsaKey(seed)).export({ type: "spki", format: "pem" })),
};

/** The certificate and the PEM keys of one seed and holder belong together. */
export function generatedText(kind: GeneratedKind, seed: string, holder?: string): string {
  return MAKERS[kind](`${seed} ${holder ?? ""}`, holder);
}

const hash = (seed: string, outputLength: number) => createHash("shake256", { outputLength }).update(seed).digest();
const bytes = (...parts: (Uint8Array | number[] | string)[]) => Buffer.concat(parts.map((one) => Buffer.from(one)));
const hex = (digits: string) => Buffer.from(digits, "hex");
const bigEndian = (value: number | bigint, size = Math.ceil(value.toString(16).length / 2)) =>
  hex(value.toString(16).padStart(size * 2, "0"));

/** It would let its holder log in, so it is a hash, whose private half nobody has. */
function sshKey(seed: string): string {
  return `ssh-ed25519 ${bytes("\0\0\0\x0bssh-ed25519\0\0\0\x20", hash(seed, 32)).toString("base64")}`;
}

/** Node draws no key from a seed. RSA is what every server takes, and its signatures need no random number. */
const rsaKey = memoize((seed): KeyObject => {
  const e = 65_537n;
  const [p, q] = ["p", "q"].map((name) => {
    let candidate = BigInt(`0x${hash(seed + name, 128).toString("hex")}`) | (3n << 1022n) | 1n;
    while (candidate % e === 1n || !checkPrimeSync(candidate)) candidate += 2n;
    return candidate;
  }) as [bigint, bigint];
  const d = inverse(e, (p - 1n) * (q - 1n));
  const numbers = { n: p * q, e, d, p, q, dp: d % (p - 1n), dq: d % (q - 1n), qi: inverse(q, p) };
  const parts = Object.entries(numbers).map(([name, value]) => [name, bigEndian(value).toString("base64url")]);
  return createPrivateKey({ key: { kty: "RSA", ...Object.fromEntries(parts) }, format: "jwk" });
});

function inverse(value: bigint, modulus: bigint): bigint {
  let [a, b, x, y] = [value, modulus, 1n, 0n];
  while (b > 0n) [a, b, x, y] = [b, a % b, y, x - (a / b) * y];
  return (x + modulus) % modulus;
}

function armored(label: string, content: Buffer, headers = ""): string {
  const lines = content.toString("base64").replace(/.{1,64}/g, "$&\n");
  return `-----BEGIN ${label}-----\n${headers}${lines}-----END ${label}-----\n`;
}

/** A self-signed certificate for one host, as RFC 5280 has it. */
function certificate(seed: string, host = "tfacc.example.com"): string {
  const der = (tag: number, ...parts: Parameters<typeof bytes>) => {
    const content = bytes(...parts);
    const size = bigEndian(content.length);
    return bytes([tag], content.length < 128 ? [] : [0x80 + size.length], size, content);
  };
  const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
  const [version3, sha256WithRsa] = [hex("a003020102"), hex("300d06092a864886f70d01010b0500")];
  const [commonName, subjectAltName] = [hex("0603550403"), hex("0603551d11")];
  const name = sequence(der(0x31, sequence(commonName, der(0x0c, host))));
  const signed = sequence(
    version3,
    der(0x02, [1], hash(seed, 15)),
    sha256WithRsa,
    name,
    sequence(der(0x17, "240101000000Z"), der(0x17, "491231235959Z")),
    name,
    createPublicKey(rsaKey(seed)).export({ type: "spki", format: "der" }),
    der(0xa3, sequence(sequence(subjectAltName, der(0x04, sequence(der(0x82, host)))))),
  );
  return armored("CERTIFICATE", sequence(signed, sha256WithRsa, der(0x03, [0], sign("sha256", signed, rsaKey(seed)))));
}

/** A key with one self-signed identity, as RFC 4880 has it. */
function gpgKey(seed: string, address = "tfacc@example.com"): string {
  const sized = (size: number, content: Buffer) => bytes(bigEndian(content.length, size), content);
  const packet = (tag: number, content: Buffer) => bytes([0x81 | (tag << 2)], sized(2, content));
  const integer = (content: Buffer) => {
    const value = BigInt(`0x${content.toString("hex")}`);
    return bytes(bigEndian(value.toString(2).length, 2), bigEndian(value));
  };
  const { n = "", e = "" } = rsaKey(seed).export({ format: "jwk" });
  const key = bytes([4], bigEndian(CREATED, 4), [1], ...[n, e].map((one) => integer(Buffer.from(one, "base64url"))));
  const identity = bytes(`tfacc <${address}>`);
  const [createdAt, maySign] = [bytes([5, 2], bigEndian(CREATED, 4)), [2, 27, 3]];
  const issuer = bytes([9, 16], createHash("sha1").update(packet(6, key)).digest().subarray(-8));
  const head = bytes([4, 0x13, 1, 8], sized(2, bytes(createdAt, maySign, issuer)));
  const signed = bytes(packet(6, key), [0xb4], sized(4, identity), head, [4, 0xff], bigEndian(head.length, 4));
  const check = createHash("sha256").update(signed).digest().subarray(0, 2);
  const signature = bytes(head, [0, 0], check, integer(sign("sha256", signed, rsaKey(seed))));
  return armored("PGP PUBLIC KEY BLOCK", bytes(packet(6, key), packet(13, identity), packet(2, signature)), "\n");
}
