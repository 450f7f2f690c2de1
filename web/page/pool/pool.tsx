// A coordinator pools sites' results here. The screen stays mounted when hidden, so that leaving it loses nothing.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../wasm/engine/refusal.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Aggregate, NamedText, Trust } from "../../../wasm/engine/types.ts";
import { pooledHtml } from "../../report/html.tsx";
import { Pooled } from "../../report/sections/pooled.tsx";
import { Download, jsonText } from "../parts/download.tsx";
import { type Chosen, DropZone, freeName } from "../parts/drop-zone.tsx";
import { Field } from "../parts/field.tsx";
import { useAction, useAnswer } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { readLoose } from "../parts/yaml-field.tsx";
import { exampleReceipts } from "./example.ts";
import { Keys } from "./keys.tsx";
import { Template } from "./template.tsx";

interface Entry extends NamedText {
  site: string;
  /** This is asked for only if the receipts form a trend. */
  date: string;
}

interface Form {
  entries: Entry[];
  trustStores: { name: string; content: unknown }[];
  trend?: boolean;
  disjoint?: boolean;
  requireSigner?: boolean;
  expected?: string[];
}

/** The core checks the store when it is used. This only tells two stores of one name apart. */
function signersIn(store: unknown): string {
  const keys = Object.values((store as { keys?: Record<string, { signer_id?: unknown } | null> } | null)?.keys ?? {});
  const signers = new Set(keys.flatMap((key) => (key?.signer_id ? [String(key.signer_id)] : [])));
  return signers.size > 0 ? ` for ${[...signers].join(", ")}` : "";
}

const trustOf = ({ trustStores, requireSigner = false }: Form): Trust => ({
  trust_store: trustStores.length > 0 ? trustStores.map(({ content }) => content) : undefined,
  require_trusted_signer: requireSigner,
});

/** Sites' files often have the same name, so each entry gets a name and a site that no other has. */
async function entryFor(study: OpenStudy, receipt: NamedText, others: Entry[]): Promise<Entry> {
  const { site, claimed_signer } = await study.verify(receipt, {});
  const isFree = (label: string): boolean => label !== "" && others.every((other) => other.site !== label);
  const name = freeName(receipt.name, (taken) => others.some((other) => other.name === taken));
  return { name, text: receipt.text, site: [site, claimed_signer].find(isFree) ?? "", date: "" };
}

async function withFiles(study: OpenStudy, form: Form, chosen: Chosen, refused: string[]): Promise<Form> {
  const changed = { ...form, entries: [...form.entries], trustStores: [...form.trustStores] };
  for (const [name, file] of chosen) {
    try {
      const text = (await readLoose(study, name, file, "readText")) as string;
      if (text.includes("receipt-trust-store/"))
        changed.trustStores.push({ name, content: await readLoose(study, name, file) });
      else changed.entries.push(await entryFor(study, { name, text }, changed.entries));
    } catch (error) {
      refused.push(messageOf(error));
    }
  }
  return changed;
}

function Verdict({ study, receipt, form }: { study: OpenStudy; receipt: NamedText; form: Form }): JSX.Element {
  const { value, problem } = useAnswer(
    () => study.verify({ name: receipt.name, text: receipt.text }, trustOf(form)),
    [receipt.text, form.trustStores, form.requireSigner],
  );
  if (!value) return <Problem message={problem} />;
  return (
    <small class="verdict" role="status">
      <b class={value.valid ? "tone-good" : "tone-bad"}>{value.valid ? "Valid." : "Not valid."}</b> {value.explanation}
      {value.signer_id && ` The signer is ${value.signer_id}.`}
    </small>
  );
}

function Receipts({
  study,
  form,
  change,
}: {
  study: OpenStudy;
  form: Form;
  change(changed: Partial<Form>): void;
}): JSX.Element {
  const { entries, trustStores, trend } = form;
  const asked = trend ? "date" : "site";
  const toggle = (key: "trend" | "disjoint" | "requireSigner", label: string, help: string): JSX.Element => (
    <Field
      setting={{ path: `pool.${key}`, type: "switch", label, help }}
      value={form[key]}
      onChange={(value) => change({ [key]: value })}
    />
  );
  return (
    <>
      <ul class="files">
        {entries.map((entry, i) => (
          <li key={i}>
            <b>{entry.name}</b>
            <input
              type="text"
              aria-label={`${trend ? "Date" : "Site"} of receipt ${i + 1}`}
              placeholder={trend ? "Date, such as 2025-03-31" : "The site's name"}
              value={entry[asked]}
              onInput={({ currentTarget }) =>
                change({ entries: entries.with(i, { ...entry, [asked]: currentTarget.value }) })
              }
            />
            <button
              type="button"
              class="link"
              aria-label={`Remove receipt ${i + 1}`}
              onClick={() => change({ entries: entries.toSpliced(i, 1) })}
            >
              Remove
            </button>
            <Verdict study={study} receipt={entry} form={form} />
          </li>
        ))}
        {trustStores.map(({ name, content }, i) => (
          <li key={`trust ${i}`}>
            <b>{name}</b>
            <span class="muted">Trust store{signersIn(content)}</span>
            <button
              type="button"
              class="link"
              aria-label={`Remove trust store ${i + 1}`}
              onClick={() => change({ trustStores: trustStores.toSpliced(i, 1) })}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
      <div class="fields">
        {!trend &&
          toggle("disjoint", "No patient is counted at two sites", "Pooling needs this, and receipts cannot show it.")}
        {toggle("trend", "These are one site over time", "Give each its date, and see the trend.")}
        {toggle("requireSigner", "Require a trusted signer", "Add each site's trust store with the receipts.")}
        {!trend && (
          <Field
            setting={{
              path: "pool.expected",
              type: "list",
              label: "Sites expected",
              help: "Optional. Any that sent nothing is named in the result.",
            }}
            value={form.expected}
            onChange={(value) => change({ expected: value as string[] })}
          />
        )}
      </div>
    </>
  );
}

export function Pool({ study, shown }: { study: OpenStudy; shown: boolean }): JSX.Element | null {
  const [form, setForm] = useState<Form>({ entries: [], trustStores: [] });
  const [result, setResult] = useState<Aggregate>();
  const { busy, problem, attempt } = useAction();
  const [wasShown, setWasShown] = useState(false);
  useEffect(() => setWasShown(wasShown || shown), [shown]);
  if (!shown && !wasShown) return null;

  const change = (changed: Partial<Form>): void => {
    setResult(undefined);
    setForm({ ...form, ...changed });
  };
  const add = (chosen: Chosen): Promise<void> =>
    attempt(async () => {
      const refused: string[] = [];
      change(await withFiles(study, form, chosen, refused));
      if (refused.length > 0) throw new Error(refused.join(" "));
    });
  const pool = async (given: Form): Promise<void> => {
    const labels = given.entries.map(({ site, date }, i) =>
      given.trend ? date.trim() : site.trim() || `Site ${i + 1}`,
    );
    const how = given.trend
      ? { times: labels }
      : { sites: labels, expected_sites: given.expected ?? [], assume_disjoint_sites: given.disjoint ?? false };
    setResult(
      await study.aggregate(
        given.entries.map(({ name, text }) => ({ name, text })),
        { ...how, ...trustOf(given) },
      ),
    );
  };
  const showExample = async (): Promise<void> => {
    const example: Form = { entries: [], trustStores: [], disjoint: true };
    for (const receipt of await exampleReceipts())
      example.entries.push(await entryFor(study, receipt, example.entries));
    setForm(example);
    await pool(example);
  };
  const isEmpty = form.entries.length === 0 && form.trustStores.length === 0;
  return (
    <div class="pool" hidden={!shown}>
      <h1>Pool results from several sites</h1>
      <p class="lede">
        Each site checks the model on its own patients and sends you a small approved release. Drop those here to verify
        and pool them.
      </p>
      <DropZone large={isEmpty} onChosen={add}>
        <b>Drop the sites' releases here</b>
        {isEmpty && (
          <p class="muted">
            Each is a file such as evaluation_receipt.shareable.json. One receipt alone is verified. Add the sites'
            trust stores to check signatures.
          </p>
        )}
      </DropZone>
      {isEmpty ? (
        <div class="examples">
          <button type="button" aria-busy={busy} onClick={() => attempt(showExample)}>
            Try an example
          </button>
          <span class="muted" role="status">
            {busy ? "Running the four sites…" : "One score at four simulated hospitals."}
          </span>
        </div>
      ) : (
        <>
          <Receipts study={study} form={form} change={change} />
          <button type="button" class="primary" onClick={() => attempt(() => pool(form))}>
            {form.trend ? "Show the trend" : "Pool"}
          </button>
        </>
      )}
      <Problem message={problem} />
      {result && (
        <section aria-labelledby="pooled-title">
          <div class="heading">
            <h2 id="pooled-title">Results</h2>
            <div class="buttons">
              <Download
                label="Download the report"
                name="aggregate.html"
                holds="release"
                make={() => pooledHtml(result, document)}
              />
              <Download label="As JSON" name="aggregate.json" holds="release" make={() => jsonText(result)} />
            </div>
          </div>
          <Pooled result={result} />
        </section>
      )}
      <section class="tools">
        <h2>Before the sites start</h2>
        <Template study={study} />
        <Keys study={study} />
      </section>
    </div>
  );
}
