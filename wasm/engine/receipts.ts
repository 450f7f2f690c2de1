// Carries receipts between the core, which judges them, and WebCrypto. They stay text: JSON.parse would change their
// numbers.
import type { Core } from "./core.ts";
import { sha256, sign, signatureMatches } from "./crypto.ts";
import { refuseFile } from "./refusal.ts";
import type { NamedText, ReceiptRequest, Signer, Trust } from "./types.ts";

/** What the core needs to judge a receipt. */
export async function evidenceFor(core: Core, receipt: NamedText, trust: Trust): Promise<ReceiptRequest> {
  const { payload, signature, public_key } = core.ask("challenge", { ...receipt, ...trust });
  return {
    ...receipt,
    trust_store: trust.trust_store,
    require_trusted_signer: trust.require_trusted_signer ?? false,
    digest: await sha256(payload),
    signature_matches:
      signature !== "" && public_key !== "" && (await signatureMatches(payload, signature, public_key)),
    now: new Date().toISOString(),
  };
}

export async function seal(core: Core, text: string, privatePem?: string): Promise<string> {
  const { payload } = core.ask("challenge", { name: "The receipt", text });
  return core.ask("seal", {
    text,
    digest: await sha256(payload),
    signature: privatePem === undefined ? "" : await sign(payload, privatePem),
  });
}

export async function signReceipt(core: Core, receipt: NamedText, { privatePem, ...signer }: Signer): Promise<string> {
  const checked = core.ask("verify", await evidenceFor(core, receipt, {}));
  if (!checked.valid)
    refuseFile("invalid_receipt", receipt.name, `${receipt.name} cannot be signed. ${checked.explanation}`);
  return seal(
    core,
    core.ask("state_signer", { text: receipt.text, ...signer, now: new Date().toISOString() }),
    privatePem,
  );
}
