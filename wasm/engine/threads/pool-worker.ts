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
    const answer = await ((job.byTrees ? this.#trees : this.#models).get(job.model) as OwnTrees | LoadedModel).score(
      job,
    );
    for (const { data } of job.tensors) if (!Array.isArray(data)) release(data.buffer);
    return answer;
  }

  async loadPlan(core: WebAssembly.Module, plan: Uint8Array): Promise<void> {
    this.#core ??= await instantiate(core);
    this.#resamples ??= new this.#core.Resamples();
    unwrap(this.#resamples.loadPlan(plan));
    release(plan.buffer);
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
