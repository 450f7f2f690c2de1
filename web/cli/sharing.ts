// verify, keygen, sign and aggregate.
import { basename } from "node:path";
import type { Command } from "commander";
import { type NamedText, type OpenStudy, Refusal, type Trust } from "../../wasm/engine/node.ts";
import { pooledHtml } from "../report/html.tsx";
import { isTrend, pooledGrid, sitesGrid, trendGrid } from "../report/sections/pooled.tsx";
import { collect } from "./flags.ts";
import { identity, inputsOf, json } from "./output.ts";
import { drawingDocument } from "./results.ts";
import { plainTable } from "./summary.ts";
import { EXIT, say, showNotices, warn, withStudy } from "./terminal.ts";
import { Transaction, writeAll } from "./transaction.ts";

const OWNER_ONLY = 0o600;

interface TrustFlags {
  trustStore?: string[];
  requireTrustedSigner?: boolean;
}

interface AggregateFlags extends TrustFlags {
  site?: string[];
  time?: string[];
  expectSite?: string[];
  assumeDisjointSites?: boolean;
  out: string;
}

function addTrustFlags(command: Command): Command {
  return command
    .option(
      "--trust-store <file>",
      "The public keys of the signers whom you trust. Repeat the flag for several.",
      collect,
    )
    .option("--require-trusted-signer", "Fail a receipt that no trusted key has signed.");
}

async function trustFrom(study: OpenStudy, flags: TrustFlags): Promise<Trust> {
  return {
    trust_store: flags.trustStore && (await Promise.all(flags.trustStore.map((path) => study.readDocument(path)))),
    require_trusted_signer: flags.requireTrustedSigner ?? false,
  };
}

async function namedText(study: OpenStudy, path: string): Promise<NamedText> {
  return { name: path, text: await study.readText(path) };
}

async function verify(study: OpenStudy, file: string, flags: TrustFlags & { json?: boolean }): Promise<void> {
  const verdict = await study.verify(await namedText(study, file), await trustFrom(study, flags));
  if (flags.json) process.stdout.write(json(verdict));
  else
    (verdict.valid ? say : warn)(
      `${verdict.valid ? "Valid" : `Not valid (${verdict.reason})`}. ${verdict.explanation}${verdict.signer_id && ` The signer is ${verdict.signer_id}.`}`,
    );
  process.exitCode = verdict.valid ? EXIT.done : EXIT.failed;
}

async function keygen(study: OpenStudy, name: string): Promise<void> {
  const [privateFile, publicFile] = [`${name}.private.pem`, `${name}.public.pem`];
  for (const path of [privateFile, publicFile]) {
    if (await identity(path))
      throw new Refusal(`${path} exists already, and a key is never written over. Choose another name.`);
  }
  const keys = await study.keygen();
  await Transaction.run([], async (files) => {
    await files.write(privateFile, keys.privatePem, OWNER_ONLY);
    await files.write(publicFile, keys.publicPem);
  });
  warn(`Wrote ${privateFile} (keep it secret) and ${publicFile}. A trust store's "keys" takes this entry:`);
  process.stdout.write(json({ [basename(name)]: { signer_id: basename(name), public_key: keys.publicKey } }));
}

async function sign(
  study: OpenStudy,
  file: string,
  flags: { privateKey: string; signerId: string; keyId: string; out: string },
): Promise<void> {
  const signer = { privatePem: await study.readText(flags.privateKey), signer_id: flags.signerId, key_id: flags.keyId };
  await writeAll(new Map([[flags.out, await study.sign(await namedText(study, file), signer)]]), await inputsOf(study));
  say(`Wrote ${flags.out}.`);
}

async function aggregate(study: OpenStudy, files: string[], flags: AggregateFlags): Promise<void> {
  const receipts: NamedText[] = [];
  for (const file of files) receipts.push(await namedText(study, file));
  const result = await study.aggregate(receipts, {
    sites: flags.site ?? [],
    times: flags.time ?? [],
    expected_sites: flags.expectSite ?? [],
    assume_disjoint_sites: flags.assumeDisjointSites ?? false,
    ...(await trustFrom(study, flags)),
  });
  showNotices(result.notices);
  const view = `${flags.out.replace(/\.json$/i, "")}.html`;
  const written = new Map([
    [flags.out, json(result)],
    [view, pooledHtml(result, drawingDocument())],
  ]);
  await writeAll(written, await inputsOf(study));
  const grid = isTrend(result) ? trendGrid(result, "") : pooledGrid(result, "");
  say(`${plainTable(sitesGrid(result))}\n\n${plainTable(grid)}\n\nWrote ${flags.out} and ${view}.`);
}

export function addSharingCommands(program: Command): void {
  addTrustFlags(
    program
      .command("verify")
      .description("Check a receipt's hash, and its signature if it has one.")
      .argument("<receipt>"),
  )
    .option("--json", "Print the verdict as JSON.")
    .action((file, flags) => withStudy(".", (study) => verify(study, file, flags)));
  program
    .command("keygen")
    .description("Make an Ed25519 key pair for signing receipts.")
    .requiredOption("--out <name>", "Writes NAME.private.pem and NAME.public.pem.")
    .action(({ out }) => withStudy(".", (study) => keygen(study, out)));
  program
    .command("sign")
    .description("Sign a receipt.")
    .argument("<receipt>")
    .requiredOption("--private-key <file>", "The private key.")
    .requiredOption("--signer-id <name>", "Who signs.")
    .requiredOption("--key-id <name>", "The key's name in trust stores.")
    .requiredOption("--out <file>", "The signed receipt.")
    .action((file, flags) => withStudy(".", (study) => sign(study, file, flags)));
  addTrustFlags(
    program
      .command("aggregate")
      .description("Pool several sites' releases, or follow one site over time.")
      .argument("<receipt...>"),
  )
    .option("--site <name>", "The site of each receipt, in order. Repeat the flag.", collect)
    .option("--time <date...>", "The date of each receipt, for a trend: 2025-03-31, 2025-03, 2025-Q1 or 2025.")
    .option("--expect-site <name>", "A site that should be present. Repeat the flag.", collect)
    .option("--assume-disjoint-sites", "Declare that no patient is counted at two sites, which pooling needs.")
    .option("--out <file>", "The result. Its view goes beside it, as HTML.", "aggregate.json")
    .action((files, flags) => withStudy(".", (study) => aggregate(study, files, flags)));
}
