// Hashes and signatures, by WebCrypto.
import { refuseFile } from "./refusal.ts";
import type { KeyPair } from "./types.ts";

const ED25519 = "Ed25519";
const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
const toBase64 = (bytes: ArrayBuffer): string => btoa(String.fromCharCode(...new Uint8Array(bytes)));
const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export async function sha256(content: BufferSource | string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", typeof content === "string" ? utf8(content) : content);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Strictly between 0 and 1. */
export function secureUniforms(count: number): number[] {
  return Array.from(crypto.getRandomValues(new BigUint64Array(count)), (bits) => (Number(bits >> 12n) + 0.5) / 2 ** 52);
}

/** Older browsers have WebCrypto without Ed25519. That must not pass for a bad key or a forged signature. */
function refuseIfUnsupported(error: unknown): void {
  if ((error as Error).name !== "NotSupportedError") return;
  refuseFile(
    "invalid_request",
    "",
    "This browser lacks Ed25519, so it cannot make or check signatures. That says nothing against any receipt. Use a current Chrome, Edge, Firefox or Safari, or the command.",
  );
}

export async function makeKeyPair(): Promise<KeyPair> {
  const { privateKey, publicKey } = (await crypto.subtle
    .generateKey(ED25519, true, ["sign", "verify"])
    .catch((error) => {
      refuseIfUnsupported(error);
      throw error;
    })) as CryptoKeyPair;
  const pem = (label: string, bytes: ArrayBuffer): string =>
    `-----BEGIN ${label} KEY-----\n${toBase64(bytes)}\n-----END ${label} KEY-----\n`;
  return {
    privatePem: pem("PRIVATE", await crypto.subtle.exportKey("pkcs8", privateKey)),
    publicPem: pem("PUBLIC", await crypto.subtle.exportKey("spki", publicKey)),
    publicKey: toBase64(await crypto.subtle.exportKey("raw", publicKey)),
  };
}

export async function sign(payload: string, privatePem: string): Promise<string> {
  let key: CryptoKey;
  try {
    const body = /-----BEGIN PRIVATE KEY-----([^-]+)-----END/.exec(privatePem)?.[1] ?? "";
    key = await crypto.subtle.importKey("pkcs8", fromBase64(body), ED25519, false, ["sign"]);
  } catch (error) {
    refuseIfUnsupported(error);
    refuseFile(
      "invalid_document",
      "",
      "The key (--private-key) is not an unencrypted Ed25519 private key in PEM. Use the private file of the pair.",
    );
  }
  return toBase64(await crypto.subtle.sign(ED25519, key, utf8(payload)));
}

/** False, too, for a signature or key that is malformed. */
export async function signatureMatches(payload: string, signature: string, publicKey: string): Promise<boolean> {
  try {
    // A key that was copied from a PEM file has a header before its 32 bytes.
    const bytes = fromBase64(publicKey.replace(/-----[A-Z ]+-----/g, ""));
    const key = await crypto.subtle.importKey(bytes.length === 32 ? "raw" : "spki", bytes, ED25519, false, ["verify"]);
    return await crypto.subtle.verify(ED25519, key, fromBase64(signature), utf8(payload));
  } catch (error) {
    refuseIfUnsupported(error);
    return false;
  }
}
