import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { ScoreJob } from "../core.ts";
import { messageOf, refuseFile } from "../refusal.ts";
import type { RunnableModel } from "./graph.ts";

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int64: BigInt64Array,
  int32: Int32Array,
  bool: Uint8Array,
};

export async function startRuntime(binary: Uint8Array): Promise<void> {
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = binary;
  env.logLevel = "fatal";
  // The runtime compiles itself when its first session is made, even one that fails, so an empty model starts it early.
  await InferenceSession.create(new Uint8Array(1), { logSeverityLevel: 4 }).catch(() => {});
}

// The runtime's message without the names of its own source files and functions, which mean nothing to a user.
function cause(error: unknown): string {
  const message = messageOf(error)
    .replace(/^.*ERROR_MESSAGE: /s, "")
    .replace(/\S*\.(cc|h):\d+ .*?\)( const)? /g, "");
  return message.replace(/\s+/g, " ").trim().replace(/\.$/, "").slice(0, 400);
}

// The runtime gives its reasons only as text. They choose the advice and never the refusal, and the corpus pins each.
function wayOut(reason: string, { takesDoubles }: RunnableModel): string {
  if (/double/.test(reason) || (takesDoubles && /implementation for|Type Error/i.test(reason)))
    return "Export it with float32 inputs and outputs.";
  if (/IR version|opset/i.test(reason)) return "Export it for an older IR version or opset.";
  if (/not a registered|No Op registered|implementation for/i.test(reason))
    return "That operator is not supported: export it with standard ONNX operators, or use a column of its scores.";
  if (/InferenceError|Type Error/.test(reason))
    return "Its exporter wrote a graph that does not hold together: export it with other options, or use a column of its scores.";
  return "It may be cut off or damaged: copy or export it again.";
}

/** `rows` rows from `first` on. A fixed batch is filled up with copies of the job's last row. */
function makeTensor(
  { type, width, flat, data }: ScoreJob["tensors"][number],
  total: number,
  first: number,
  rows: number,
): Tensor {
  const shape = flat ? [rows * width] : [rows, width];
  const sourceRow = (row: number): number => Math.min(first + row, total - 1);
  if (Array.isArray(data))
    return new Tensor(
      "string",
      Array.from(
        { length: rows * width },
        (_, i) => data[sourceRow(Math.floor(i / width)) * width + (i % width)] ?? "",
      ),
      shape,
    );
  let bytes = data;
  if (rows !== total) {
    const size = data.length / total;
    bytes = new Uint8Array(rows * size);
    for (let row = 0; row < rows; row++)
      bytes.set(data.subarray(sourceRow(row) * size, (sourceRow(row) + 1) * size), row * size);
  }
  const values = new ARRAYS[type as keyof typeof ARRAYS](bytes.buffer as ArrayBuffer, bytes.byteOffset, rows * width);
  return new Tensor(type as Tensor.Type, values, shape);
}

/** A run of values for each label, each with its rows first. */
function splitByLabel(tensor: Tensor, rows: number, labelsFirst: boolean): Float32Array[] {
  const values = tensor.data as Float32Array;
  const [first = 1, second] = tensor.dims;
  if (tensor.dims.length === 3 && second === rows && (labelsFirst || first !== rows)) {
    const size = values.length / first;
    return Array.from({ length: first }, (_, label) => values.subarray(label * size, (label + 1) * size));
  }
  if (first !== rows && rows !== 1 && values.length !== rows)
    throw new Error(`it gave an output of shape [${tensor.dims}] for ${rows} rows`);
  return [values];
}

export class LoadedModel {
  readonly #session: InferenceSession;
  readonly #name: string;
  readonly #outputs: RunnableModel["outputs"];

  private constructor(session: InferenceSession, model: RunnableModel) {
    this.#session = session;
    this.#name = model.name;
    this.#outputs = model.outputs;
  }

  static async load(model: RunnableModel): Promise<LoadedModel> {
    try {
      return new LoadedModel(
        await InferenceSession.create(model.bytes, { externalData: model.sideFiles, logSeverityLevel: 4 }),
        model,
      );
    } catch (error) {
      refuseFile(
        "unfit_model",
        model.name,
        `${model.name} cannot be loaded: ${cause(error)}. ${wayOut(cause(error), model)}`,
      );
    }
  }

  release(): Promise<void> {
    return this.#session.release();
  }

  /** Row by row, with each label's values side by side. */
  async score(job: ScoreJob): Promise<Float64Array> {
    const { tensors = [], labelsFirst = false } = this.#outputs.get(job.output) ?? {};
    const batch = job.batch || job.rows;
    let answer: Float64Array | undefined;
    try {
      for (let first = 0; first < job.rows; first += batch) {
        const feeds = Object.fromEntries(
          job.tensors.map((input) => [input.name, makeTensor(input, job.rows, first, batch)]),
        );
        const results = await this.#session.run(feeds, [...new Set(tensors)], { logSeverityLevel: 4 });
        const runs = tensors.flatMap((name) => splitByLabel(results[name] as Tensor, batch, labelsFirst));
        const each = (runs[0]?.length ?? 0) / batch;
        if (!Number.isInteger(each) || runs.some((run) => run.length !== each * batch))
          throw new Error("its outputs do not have the same number of values for each row");
        answer ??= new Float64Array(job.rows * each * runs.length);
        let at = first * each * runs.length;
        for (let row = 0; row < Math.min(batch, job.rows - first); row++) {
          for (const run of runs) for (let i = 0; i < each; i++) answer[at++] = run[row * each + i] as number;
        }
      }
    } catch (error) {
      refuseFile(
        "unfit_model",
        this.#name,
        `${this.#name} failed on these rows: ${cause(error)}. Check that each input has the values and categories that it was trained on. A stress test or the scan also sends missing and noisy ones.`,
      );
    }
    return answer ?? new Float64Array();
  }
}
