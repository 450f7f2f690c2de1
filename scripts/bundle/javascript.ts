import { type BuildOptions, build } from "esbuild";

/** The folders of the npm packages that went into any bundle so far. */
export const bundledPackages = new Set<string>();

async function bundle(options: BuildOptions): Promise<string> {
  const result = await build({
    bundle: true,
    metafile: true,
    legalComments: "none",
    logLevel: "warning",
    loader: { ".css": "text" },
    ...options,
  });
  for (const path of Object.keys(result.metafile?.inputs ?? {})) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    if (folder && !folder.startsWith("(disabled)")) bundledPackages.add(folder);
  }
  return result.outputFiles?.[0]?.text ?? "";
}

export async function bundleForNode(entry: string, outfile: string): Promise<void> {
  await bundle({
    entryPoints: [entry],
    outfile,
    platform: "node",
    format: "esm",
    target: "node20",
    minifyWhitespace: true,
    // The WASM-only runtime is published for browsers alone, and runs as well under Node.
    alias: { "onnxruntime-web/wasm": "./node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs" },
    // CommonJS packages call require().
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  });
}

/** A classic script, since a page opened from a file cannot start a module worker. */
export function bundleForBrowser(entry: string): Promise<string> {
  return bundle({
    entryPoints: [entry],
    write: false,
    format: "iife",
    target: "es2023",
    minify: true,
    external: ["module", "node:*", "worker_threads"],
    define: { "import.meta.url": "self.location.href" },
  });
}
