import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../..", import.meta.url);

test("the server of scripts/run gives the page, even with no terminal", { timeout: 120_000 }, async (t) => {
  const server = spawn(process.execPath, ["scripts/serve.ts"], {
    cwd: root,
    env: { ...process.env, PORT: "0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => server.kill());
  const [address] = /http:\S+\//.exec(await once(server.stdout, "data"));
  assert.ok((await (await fetch(address)).text()) === readFileSync(new URL("dist/site/index.html", root), "utf8"));
});
