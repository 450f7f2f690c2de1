// One visit to the built page in a Chromium of its own, watched from inside.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import type { StudySettings } from "../../wasm/engine/types.ts";

/** Times are the page's own, in milliseconds. */
interface Watch {
  chosenAt: number;
  pressedAt: number;
  lastMessageAt: number;
  longestPause: number;
  longestSilence: number;
  /** The time spent under each label of the progress bar. */
  stages: Record<string, number>;
  until(selector: string): Promise<number>;
  press(selector: string): void;
}

declare const watch: Watch;

function installWatch(): void {
  let label = "";
  const own: Watch = {
    ...{ chosenAt: 0, pressedAt: 0, lastMessageAt: 0, longestPause: 0, longestSilence: 0, stages: {} },
    until: (selector) =>
      new Promise((found, refused) => {
        const look = (): void => {
          const problem = document.querySelector(".run-bar .problem");
          if (problem) refused(new Error(problem.textContent));
          else if (document.querySelector(selector)) found(performance.now());
          else return;
          observer.disconnect();
        };
        const observer = new MutationObserver(look);
        observer.observe(document, { childList: true, subtree: true, attributes: true });
        look();
      }),
    press(selector) {
      Object.assign(own, { pressedAt: performance.now(), lastMessageAt: performance.now(), stages: {} });
      document.querySelector<HTMLElement>(selector)?.click();
    },
  };
  addEventListener(
    "change",
    () => Object.assign(own, { chosenAt: performance.now(), lastMessageAt: performance.now(), longestPause: 0 }),
    true,
  );
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) own.longestPause = Math.max(own.longestPause, duration);
  }).observe({ type: "longtask" });
  window.Worker = class extends Worker {
    constructor(address: string | URL) {
      super(address);
      this.addEventListener("message", ({ data }) => {
        const silence = performance.now() - own.lastMessageAt;
        own.lastMessageAt += silence;
        if (own.chosenAt) own.longestSilence = Math.max(own.longestSilence, silence);
        own.stages[label] = (own.stages[label] ?? 0) + silence;
        label = data.progress?.label ?? "Other";
      });
    }
  };
  Object.assign(window, { watch: own });
}

const RUN = ".run-bar button.primary:enabled";
const RESULTS = ".tabs";
/** About the time that a person takes to find their files. */
const CHOOSING_MS = 2000;

export class Visit {
  readonly #browser: Browser;
  readonly #page: Page;
  readonly #folder: string;

  private constructor(browser: Browser, page: Page, folder: string) {
    this.#browser = browser;
    this.#page = page;
    this.#folder = folder;
  }

  static async during<T>(
    folder: string,
    task: (visit: Visit) => Promise<T>,
    built = "dist/wardcheck.html",
  ): Promise<T> {
    const [executablePath] = execFileSync("bash", ["-c", "type -P chromium chromium-browser google-chrome || true"], {
      encoding: "utf8",
    }).split("\n");
    const browser = await chromium.launch({ executablePath });
    try {
      const page = await browser.newPage();
      await page.addInitScript(installWatch);
      // The browser is given time to start, so that its start is not timed as the page's.
      await page.waitForTimeout(CHOOSING_MS);
      await page.goto(pathToFileURL(built).href);
      return await task(new Visit(browser, page, folder));
    } finally {
      await browser.close();
    }
  }

  /** Seconds from the start of the page's loading. */
  example(): Promise<number> {
    return this.#page.evaluate(async (results) => {
      await watch.until(".examples button");
      watch.press(".examples button");
      return (await watch.until(results)) / 1000;
    }, RESULTS);
  }

  async #choose(files: string[], settings: StudySettings): Promise<void> {
    writeFileSync(
      resolve(this.#folder, "study.json"),
      JSON.stringify({ schema_version: "wardcheck-study/v1", ...settings }),
    );
    await this.#page.waitForTimeout(CHOOSING_MS);
    await this.#page
      .getByLabel("Choose files")
      .setInputFiles([...files, "study.json"].map((name) => resolve(this.#folder, name)));
  }

  /** Seconds from choosing a table to its preview, with every column typed. */
  async read(file: string, settings: StudySettings): Promise<number> {
    const shown = this.#page.evaluate(
      () =>
        new Promise<number>((found) =>
          new MutationObserver(() => document.querySelector(".preview") && found(performance.now())).observe(document, {
            childList: true,
            subtree: true,
          }),
        ),
    );
    await this.#choose([file], settings);
    return ((await shown) - (await this.seen()).chosenAt) / 1000;
  }

  /** Seconds from choosing the files to the results, with Run pressed at once. */
  async study(files: string[], settings: StudySettings): Promise<number> {
    const finished = this.#page.evaluate(
      async ([run, results]) => {
        await watch.until(run);
        watch.press(run);
        return ((await watch.until(results)) - watch.chosenAt) / 1000;
      },
      [RUN, RESULTS] as const,
    );
    await this.#choose(files, settings);
    return finished;
  }

  async #backToForm(): Promise<void> {
    await this.#page.getByRole("link", { name: "Change the study" }).click();
    await this.#page.evaluate(() => watch.until("body:has(.outline):not(:has(.working))"));
  }

  /** Seconds from pressing Run to the results, with the files already read. */
  async again(): Promise<number> {
    await this.#backToForm();
    return this.#page.evaluate(
      async ([run, results]) => {
        watch.press(run);
        return ((await watch.until(results)) - watch.pressedAt) / 1000;
      },
      [RUN, RESULTS] as const,
    );
  }

  /**
   * The longest time in seconds from pressing Cancel to the worker's last word, when it is pressed after each delay.
   */
  async cancel(delays: number[]): Promise<number> {
    await this.#backToForm();
    let longest = 0;
    for (const seconds of delays) {
      await this.#page.evaluate((run) => watch.press(run), RUN);
      await this.#page.waitForTimeout(1000 * seconds);
      await this.#page.evaluate(() => watch.press(".run-bar > .buttons > button:not(.primary)"));
      await this.#page.waitForTimeout(4000);
      const { pressedAt, lastMessageAt } = await this.seen();
      longest = Math.max(longest, (lastMessageAt - pressedAt) / 1000);
    }
    return longest;
  }

  seen(): Promise<Omit<Watch, "until" | "press">> {
    return this.#page.evaluate(() => JSON.parse(JSON.stringify(watch)));
  }

  /** Resident megabytes of the process that holds the page and its workers: now, and at the peak. Linux only. */
  async memory(): Promise<{ now: number; peak: number }> {
    const { processInfo } = await (await this.#browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const statuses = processInfo
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
    const most = (key: string): number =>
      Math.max(...statuses.map((status) => (Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6));
    return { now: most("VmRSS"), peak: most("VmHWM") };
  }
}
