import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { command, download, fileOf, launch, open, press, resultsShown, root, scratch } from "./support.js";

const browser = await launch();
after(() => browser.close());

const site = (name) => readFileSync(join(root, "dist/site", name), "utf8");

async function serve(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const type = url.endsWith(".js") ? "text/javascript" : "text/html";
    response
      .writeHead(url in files ? 200 : 404, { "Content-Type": type, "Access-Control-Allow-Origin": "*" })
      .end(files[url]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  after(stop);
  return { origin: `http://127.0.0.1:${server.address().port}`, asked, stop };
}

const fetchFromWorker = (page, address) =>
  page.evaluate((url) => {
    const source = `fetch(${JSON.stringify(url)}).then(() => postMessage("sent"), () => postMessage("blocked"))`;
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
    });
  }, address);

test("the page's policy blocks a worker's request, which a page without it can make", async () => {
  const { origin, asked } = await serve({ "/control": "", "/leak": "" });
  const control = await open(browser, { url: pathToFileURL(fileOf("plain.html", "<title>No policy</title>")).href });
  assert.equal(await fetchFromWorker(control.page, `${origin}/control`), "sent");
  assert.equal(await fetchFromWorker((await open(browser)).page, `${origin}/leak`), "blocked");
  assert.deepEqual(asked, ["/control"]);
});

const cached = (page) =>
  page.evaluate(async () => {
    const keys = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return keys.flat().map(({ url }) => new URL(url).pathname);
  });

test("the hosted copy works under a sub-path, updates, and runs with the server stopped", async () => {
  const edition = (html, worker) => ({
    "/tools/check/": html,
    "/tools/check/index.html": html,
    "/tools/check/offline.js": worker,
  });
  const files = edition(site("index.html"), site("offline.js"));
  const { origin, asked, stop } = await serve(files);
  const { page } = await open(browser, { url: `${origin}/tools/check/` });
  await page.evaluate(
    () =>
      navigator.serviceWorker.controller ||
      new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", () => resolve())),
  );

  const [published] = site("wardcheck.html.sha256").split(" ");
  const saved = readFileSync(await download(page, "Download this page"));
  assert.equal(createHash("sha256").update(saved).digest("hex"), published);

  Object.assign(
    files,
    edition(
      site("index.html").replace("<title>Wardcheck", "<title>Newer"),
      site("offline.js").replace(published, "newer"),
    ),
  );
  await page.evaluate(async () => {
    const changed = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
    await (await navigator.serviceWorker.ready).update();
    await changed;
  });

  stop();
  await page.reload();
  assert.equal(await page.title(), "Newer");
  await press(page, "Try an example");
  await resultsShown(page);
  assert.deepEqual(await cached(page), ["/tools/check/index.html"]);
  assert.deepEqual([...new Set(asked)].sort(), Object.keys(files).sort());
});

test("a study that the command bakes in is there when the page opens", async () => {
  const title = "Sepsis </script> $& study";
  const study = fileOf("study.json", JSON.stringify({ schema_version: "wardcheck-study/v1", project: title }));
  const out = fileOf("baked.html", "");
  command("page", "--study", study, "--out", out);
  const { page, errors } = await open(browser, { url: pathToFileURL(out).href });
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), title);
  assert.deepEqual(errors, []);
});

test("a hosted page with a study inside opens with the server stopped", async () => {
  const folder = scratch();
  command("page", "--study", fileOf("study.json", JSON.stringify({ project: "Sepsis" })), "--site", folder);
  const [html, worker] = ["index.html", "offline.js"].map((name) => readFileSync(join(folder, name), "utf8"));
  assert.notEqual(worker, site("offline.js"));
  const { origin, stop } = await serve({ "/": html, "/index.html": html, "/offline.js": worker });
  const { page } = await open(browser, { url: `${origin}/` });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  stop();
  await page.reload();
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), "Sepsis");
});
