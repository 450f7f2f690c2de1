import type { Core, ResampleJob, ScoreJob, Step } from "../core.ts";
import type { RunnableModel } from "../onnx/graph.ts";
import type { Work } from "../work.ts";
import { Client, type Thread } from "./channel.ts";
import type { PoolWorker } from "./pool-worker.ts";

/** What differs between a browser and Node. */
export interface Platform {
  core: WebAssembly.Module;
  runtime(): Promise<Uint8Array>;
  spawn(): Thread;
  /** A file's SHA-256 in hexadecimal, if the platform can hash a stream. */
  digest?(file: Blob): Promise<string>;
  cores: number;
}

const MOST_WORKERS = 8;
const BYTES_FOR_MODEL_COPIES = 300e6;
/** About as long as the runtime takes to start. Shorter work is left to the one worker that has it. */
const RUNTIME_STARTS_MS = 300;
const STUCK_AFTER_MS = 3000;
// Each worker is sent a second job, so that it stays busy while this thread takes in the answer to the first.
const JOBS_IN_HAND = 2;
/** A plan goes in pieces through one buffer, for the reason that a job's numbers do. */
const PLAN_PIECE_BYTES = 1 << 22;

type Loaded = Map<string, { model: RunnableModel; loaded: Promise<unknown> }>;

class Member {
  readonly client: Client;
  runtime: Promise<unknown> | undefined;
  readonly models: Loaded = new Map();
  readonly trees: Loaded = new Map();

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

  #load(member: Member, path: string, byTrees = false): Promise<unknown> {
    const model = this.#models.get(path) as RunnableModel;
    const held = byTrees ? member.trees : member.models;
    let entry = held.get(path);
    if (entry?.model !== model) {
      const loaded = byTrees
        ? member.call("loadTrees", this.#platform.core, path, model)
        : this.#startRuntime(member).then(() => member.call("loadModel", path, model));
      entry = { model, loaded };
      held.set(path, entry);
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

  /** WebCrypto copies the whole file before it hashes, so that is done by a worker that loads no model yet. */
  digest(file: Blob): Promise<string> {
    return this.#platform.digest?.(file) ?? this.#member(1).call("digest", file);
  }

  startWorkers(): Member[] {
    return Array.from({ length: Math.min(2, this.#size) }, (_, i) => this.#member(i));
  }

  /** Starts the runtime while the tables are still being read. A failure shows when it is needed. */
  warmUp(): void {
    this.#startRuntime(this.startWorkers()[0] as Member).catch(() => {});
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
  }

  removeModel(path: string): void {
    this.#models.delete(path);
    for (const member of this.#members) {
      if (member && [member.models, member.trees].filter((held) => held.delete(path)).length > 0)
        member.call("unloadModel", path).catch(() => {});
    }
  }

  async #run(free: Member, job: ScoreJob | ResampleJob, since: number): Promise<Float64Array> {
    if (job.kind === "resample") return free.call("resample", job);
    const isWorthRuntime = free.runtime || performance.now() - since > RUNTIME_STARTS_MS;
    const member = job.byTrees || isWorthRuntime ? free : this.#member(0);
    return this.#orReplace(
      member,
      this.#load(member, job.model, job.byTrees).then(() =>
        member.client.call<Float64Array>("score", [job], {}, [job.parcel]),
      ),
    );
  }

  async #sendPlan(core: Core, member: Member, size: number): Promise<void> {
    let piece = new Uint8Array(Math.min(size, PLAN_PIECE_BYTES));
    for (let first = 0; first < size; first += PLAN_PIECE_BYTES) {
      piece = piece.subarray(0, size - first);
      core.copyPlan(first, piece);
      piece = await member.client.call("loadPlan", [this.#platform.core, size, first, piece], {}, [piece.buffer]);
    }
  }

  async runJobs(core: Core, step: Step, work: Work): Promise<void> {
    const { jobs, checks, planBytes } = step;
    // Checks need the runtime, which the first worker has already.
    if (checks > 0) await this.#share(core, { ...step, jobs: checks }, 0, 1, work.part(0, 0));
    const workers = Math.min(planBytes > 0 ? this.#size : this.#scoringSize, Math.ceil((jobs - checks) / JOBS_IN_HAND));
    await this.#share(core, step, checks, workers, work);
  }

  async #share(
    core: Core,
    { jobs, planBytes, label }: Step,
    first: number,
    workers: number,
    work: Work,
  ): Promise<void> {
    const members = Array.from({ length: workers }, (_, i) => this.#member(i));
    const answers = new Map<number, Float64Array>();
    const spares: ArrayBuffer[] = [];
    const since = performance.now();
    let sent = first;
    let accepted = first;
    let stopped = false;
    const lane = async (member: Member, ready: unknown): Promise<void> => {
      await ready;
      while (!stopped && sent < jobs) {
        const index = sent++;
        answers.set(index, await this.#run(member, core.job(index, spares.pop()), since));
        for (let next = answers.get(accepted); next && !stopped; next = answers.get(accepted)) {
          answers.delete(accepted);
          core.accept(accepted++, next);
          spares.push(next.buffer as ArrayBuffer);
        }
        await work.breathe(label, accepted / jobs);
      }
    };
    const lanes = members.flatMap((member) => {
      const ready = this.#sendPlan(core, member, planBytes);
      return Array.from({ length: JOBS_IN_HAND }, () => lane(member, ready));
    });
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
