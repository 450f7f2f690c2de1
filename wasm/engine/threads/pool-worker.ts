// What runs in a pool worker: it holds the model runtime and a core of its own, and never the table.
import type { MainModule, Resamples } from "../../../build/wasm/core.js";
import { instantiate, type ResampleJob, type ScoreJob, unwrap } from "../core.ts";
import { sha256 } from "../crypto.ts";
import { release } from "../memory.ts";
import type { RunnableModel } from "../onnx/graph.ts";
import { LoadedModel, startRuntime } from "../onnx/runtime.ts";
import { OwnTrees } from "../onnx/trees.ts";
import { type Port, serve } from "./channel.ts";

export class PoolWorker {
  readonly #models = new Map<string, LoadedModel>();
  readonly #trees = new Map<string, OwnTrees>();
  #core: MainModule | undefined;
  #resamples: Resamples | undefined;

  async digest(file: Blob): Promise<string> {
    const content = await file.arrayBuffer();
    return sha256(content).finally(() => release(content));
  }

  startRuntime(binary: Uint8Array): Promise<void> {
    return startRuntime(binary);
  }

  async loadModel(path: string, model: RunnableModel): Promise<void> {
    await this.#models.get(path)?.release();
    this.#models.delete(path);
    this.#models.set(path, await LoadedModel.load(model));
  }

  async loadTrees(core: WebAssembly.Module, path: string, model: RunnableModel): Promise<void> {
    this.#core ??= await instantiate(core);
    this.#trees.get(path)?.release();
    this.#trees.set(path, new OwnTrees(this.#core, model));
  }

  async unloadModel(path: string): Promise<void> {
    this.#trees.get(path)?.release();
    this.#trees.delete(path);
    await this.#models.get(path)?.release();
    this.#models.delete(path);
  }

  async score(job: ScoreJob): Promise<Float64Array> {
    const scorer = (job.byTrees ? this.#trees : this.#models).get(job.model) as OwnTrees | LoadedModel;
    const answer = await scorer.score(job);
    if (answer.byteLength > job.parcel.byteLength) return answer;
    const packed = new Float64Array(job.parcel, 0, answer.length);
    packed.set(answer);
    return packed;
  }

  /** Gives the piece back, to be filled again. */
  async loadPlan(core: WebAssembly.Module, size: number, first: number, piece: Uint8Array): Promise<Uint8Array> {
    this.#core ??= await instantiate(core);
    this.#resamples ??= new this.#core.Resamples();
    unwrap(this.#resamples.loadPlan(size, first, piece));
    return piece;
  }

  resample({ first, last }: ResampleJob): Float64Array {
    return unwrap((this.#resamples as Resamples).replicate(first, last));
  }
}

export function servePool(port: Port): void {
  const worker = new PoolWorker();
  let previous: Promise<unknown> = Promise.resolve();
  // One call at a time, in the order sent, so that a job may follow its model or plan without waiting for a reply.
  serve(port, (method, args) => {
    const result = previous.then(() => Reflect.apply(worker[method as keyof PoolWorker], worker, args));
    previous = result.catch(() => {});
    return result;
  });
}
