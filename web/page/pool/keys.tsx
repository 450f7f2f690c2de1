// Keys are files that the user keeps. The page holds one only while it is open.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { KeyPair, NamedText } from "../../../wasm/engine/types.ts";
import { Dialog } from "../dialogs.tsx";
import { Download, jsonText } from "../parts/download.tsx";
import { type Chosen, FilePicker, only } from "../parts/drop-zone.tsx";
import { Field } from "../parts/field.tsx";
import { useAction } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";

/** A pair keeps the names that it was made under, whatever is typed afterwards. */
type NamedPair = KeyPair & { signer: string; keyId: string };

export function Keys({ study }: { study: OpenStudy }): JSX.Element {
  const [signer, setSigner] = useState("");
  const [keyId, setKeyId] = useState("");
  const [pair, setPair] = useState<NamedPair>();
  const [asksToReplace, setAsksToReplace] = useState(false);
  const [key, setKey] = useState<NamedText>();
  const [receipt, setReceipt] = useState<NamedText>();
  const { problem, attempt } = useAction();
  const named = signer !== "" && keyId !== "";
  const reading =
    (keep: (read: NamedText) => void) =>
    (chosen: Chosen): Promise<void> => {
      const [name, file] = only(chosen);
      return attempt(async () => keep({ name, text: await file.text() }));
    };
  const makePair = (): Promise<void> => {
    setAsksToReplace(false);
    return attempt(async () => setPair({ ...(await study.keygen()), signer, keyId }));
  };
  const trustStore = (made: NamedPair): string =>
    jsonText({
      schema_version: "receipt-trust-store/v1",
      keys: { [made.keyId]: { signer_id: made.signer, public_key: made.publicKey } },
    });
  return (
    <details class="folded">
      <summary>Make a key, or sign a release</summary>
      <p class="muted">
        A signature shows which site a release came from. A site keeps its private key, and gives the coordinator its
        trust store entry by a route that they both trust.
      </p>
      <div class="fields">
        <Field
          setting={{ path: "keys.signer", type: "text", label: "Signer", help: "Public, such as the hospital's name." }}
          value={signer}
          onChange={(value) => setSigner(String(value ?? ""))}
        />
        <Field
          setting={{
            path: "keys.id",
            type: "text",
            label: "Key name",
            help: "Public, such as north-2026. Use the same two names whenever you sign.",
          }}
          value={keyId}
          onChange={(value) => setKeyId(String(value ?? ""))}
        />
      </div>
      <h3>Make a key</h3>
      <div class="buttons">
        <button type="button" disabled={!named} onClick={() => (pair ? setAsksToReplace(true) : makePair())}>
          Make a key pair
        </button>
        {pair && (
          <>
            <span class="muted">
              Key {pair.keyId} of {pair.signer}:
            </span>
            <Download
              label="Save the private key"
              name={`${pair.keyId}.private.pem`}
              holds="secret"
              make={() => pair.privatePem}
            />
            <Download
              label="Save the public key"
              name={`${pair.keyId}.public.pem`}
              holds="public"
              make={() => pair.publicPem}
            />
            <Download
              label="Save a trust store with it"
              name={`${pair.keyId}.trust-store.json`}
              holds="public"
              make={() => trustStore(pair)}
            />
          </>
        )}
      </div>
      {asksToReplace && (
        <Dialog title="Replace the key pair?" closing="Keep this pair" onClose={() => setAsksToReplace(false)}>
          <p>
            The page will forget the pair that it has made. A trust store saved with that pair will not accept the new
            one's signatures.
          </p>
          <button type="button" onClick={makePair}>
            Make a new pair
          </button>{" "}
        </Dialog>
      )}
      <h3>Sign a release</h3>
      <div class="buttons">
        <FilePicker
          label={receipt ? `Receipt: ${receipt.name}` : "Choose the receipt"}
          onChosen={reading(setReceipt)}
        />
        <FilePicker label={key ? `Key: ${key.name}` : "Choose the private key"} onChosen={reading(setKey)} />
        {receipt && key && (
          <Download
            label="Sign and save"
            name={receipt.name.replace(/(\.json)?$/i, ".signed.json")}
            holds={/"scope":\s*"shareable"/.test(receipt.text) ? "release" : "local"}
            disabled={!named}
            make={() => study.sign(receipt, { privatePem: key.text, signer_id: signer, key_id: keyId })}
          />
        )}
      </div>
      <Problem message={problem} />
    </details>
  );
}
