import type { Core, ResampleJob, ScoreJob, Step } from "../core.ts";
import { release } from "../memory.ts";
import type { RunnableModel } from "../onnx/graph.ts";
import type { Work } from "../work.ts";
import { Client, type Thread } from "./channel.ts";
import type { PoolWorker } from "./pool-worker.ts";

/** What differs between a browser and Node. */
export interface Platform {
  core: WebAssembly.Module;
  runtime(): Promise<Uint8Array>;
  spawn(): Thread;
  /** A file's SHA-256, in hexadecimal. */
  digest(file: Blob): Promise<string>;
  cores: number;
}

const MOST_WORKERS = 8;
const BYTES_FOR_MODEL_COPIES = 300e6;
const STUCK_AFTER_MS = 3000;
// Each worker is sent a second job, so that it stays busy while this thread takes in the answer to the first.
const JOBS_IN_HAND = 2;

class Member {
  readonly client: Client;
  runtime: Promise<unknown> | undefined;
  readonly models = new Map<string, { model: RunnableModel; loaded: Promise<unknown> }>();

  constructor(thread: Thread) {
    this.client = new Client(thread);
  }

  call<Method extends keyof PoolWorker>(
    method: Method,
    ...args: Parameters<PoolWorker[Method]>
  ): Promise<Awaited<ReturnType<PoolWorker[Method]>>> {
    return this.client.call(method, args);
  }
}

/** Runs the jobs that the core plans, and hands the answers back in job order. */
export class Pool {
  readonly #platform: Platform;
  readonly #members: (Member | undefined)[] = [];
  readonly #models = new Map<string, RunnableModel>();
  #admitting: Promise<void> = Promise.resolve();

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  get #size(): number {
    return Math.min(this.#platform.cores, MOST_WORKERS);
  }

  get #scoringSize(): number {
    const bytes = [...this.#models.values()].reduce((sum, model) => sum + model.size, 1);
    return Math.max(1, Math.min(this.#size, Math.floor(BYTES_FOR_MODEL_COPIES / bytes)));
  }

  #member(index: number): Member {
    const existing = this.#members[index];
    const member = existing && !existing.client.ended ? existing : new Member(this.#platform.spawn());
    this.#members[index] = member;
    return member;
  }

  #startRuntime(member: Member): Promise<unknown> {
    member.runtime ??= this.#platform.runtime().then((binary) => member.call("startRuntime", binary));
    return member.runtime;
  }

  #load(member: Member, path: string): Promise<unknown> {
    const model = this.#models.get(path) as RunnableModel;
    let entry = member.models.get(path);
    if (entry?.model !== model) {
      entry = { model, loaded: this.#startRuntime(member).then(() => member.call("loadModel", path, model)) };
      member.models.set(path, entry);
    }
    return entry.loaded;
  }

  // After the runtime has failed its memory cannot be trusted, so the worker is ended and a new one takes its place.
  async #orReplace<T>(member: Member, result: Promise<T>): Promise<T> {
    try {
      return await result;
    } catch (error) {
      member.client.end(error as Error);
      throw error;
    }
  }

  startWorkers(): Member[] {
    return Array.from({ length: Math.min(2, this.#size) }, (_, i) => this.#member(i));
  }

  /** Starts the runtime while the tables are still being read. A failure shows when it is needed. */
  warmUp(): void {
    for (const member of this.startWorkers()) this.#startRuntime(member).catch(() => {});
  }

  /** Refuses a model that the runtime cannot load. */
  addModel(path: string, model: RunnableModel): Promise<void> {
    this.#models.set(path, model);
    // Models are loaded one at a time. A bad one ends its worker, which would also fail a good one that was loading
    // there.
    const admitted = this.#admitting.then(() => this.#admit(path));
    this.#admitting = admitted.catch(() => {});
    return admitted;
  }

  async #admit(path: string): Promise<void> {
    if (!this.#models.has(path)) return;
    const member = this.#member(0);
    await this.#orReplace(member, this.#load(member, path));
    for (const other of this.#members.slice(1, this.#scoringSize)) {
      if (other?.runtime) this.#load(other, path).catch(() => {});
    }
  }

  removeModel(path: string): void {
    this.#models.delete(path);
    for (const member of this.#members) {
      if (member?.models.delete(path)) member.call("unloadModel", path).catch(() => {});
    }
  }

  async #run(member: Member, job: ScoreJob | ResampleJob): Promise<Float64Array> {
    if (job.kind === "resample") return member.call("resample", job);
    const moved = job.tensors.flatMap(({ data }) => (Array.isArray(data) ? [] : [data.buffer as ArrayBuffer]));
    return this.#orReplace(
      member,
      this.#load(member, job.model).then(() => member.client.call<Float64Array>("score", [job], {}, moved)),
    );
  }

  async runJobs(core: Core, { jobs, plan, label }: Step, work: Work): Promise<void> {
    const count = Math.min(plan ? this.#size : this.#scoringSize, Math.ceil(jobs / JOBS_IN_HAND));
    const members = Array.from({ length: count }, (_, i) => this.#member(i));
    const answers = new Map<number, Float64Array>();
    let sent = 0;
    let accepted = 0;
    let stopped = false;
    const lane = async (member: Member, ready: unknown): Promise<void> => {
      await ready;
      while (!stopped && sent < jobs) {
        const index = sent++;
        answers.set(index, await this.#run(member, core.job(index)));
        for (let next = answers.get(accepted); next && !stopped; next = answers.get(accepted)) {
          answers.delete(accepted);
          core.accept(accepted++, next);
          release(next.buffer);
        }
        await work.breathe(label, accepted / jobs);
      }
    };
    const lanes = members.flatMap((member) => {
      const ready = plan && member.call("loadPlan", this.#platform.core, plan);
      return Array.from({ length: JOBS_IN_HAND }, () => lane(member, ready));
    });
    if (plan) release(plan.buffer);
    let cancel = (): void => {};
    const cancelled = new Promise<never>((_, reject) => {
      cancel = () => reject(work.signal?.reason);
    });
    work.signal?.addEventListener("abort", cancel);
    try {
      await Promise.race([Promise.all(lanes), cancelled]);
    } catch (error) {
      stopped = true;
      await this.#settle(lanes, members);
      throw error;
    } finally {
      work.signal?.removeEventListener("abort", cancel);
    }
  }

  // Waits for the jobs in hand. They are short, so a worker that is still busy after a few seconds is stuck, and is
  // ended.
  async #settle(lanes: Promise<void>[], members: Member[]): Promise<void> {
    const timer = setTimeout(() => {
      for (const { client } of members) if (client.busy) client.end();
    }, STUCK_AFTER_MS);
    await Promise.allSettled(lanes);
    clearTimeout(timer);
  }

  close(): void {
    this.#models.clear();
    for (const member of this.#members.splice(0)) member?.client.end();
  }
}
