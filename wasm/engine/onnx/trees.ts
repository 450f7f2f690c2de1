// Hands a graph's nodes to a worker's own core, which scores them if they are trees that it understands.
import { PbfReader } from "pbf";
import type { MainModule, Trees } from "../../../build/wasm/core.js";
import { type ScoreJob, unwrap } from "../core.ts";
import { Graph, type RunnableModel } from "./graph.ts";
import { ATTRIBUTE, MODEL, NODE } from "./schema.ts";
import { part, parts } from "./wire.ts";

function readAttribute(bytes: Uint8Array): { name: string; numbers: Float64Array; texts: string; isOther: boolean } {
  const [numbers, texts]: [number[], string[]] = [[], []];
  let [name, isOther] = ["", false];
  const reader = new PbfReader(bytes);
  reader.readFields((tag) => {
    if (tag === ATTRIBUTE.name) name = reader.readString();
    else if (tag === ATTRIBUTE.float || tag === ATTRIBUTE.floats) reader.readPackedFloat(numbers);
    else if (tag === ATTRIBUTE.integer || tag === ATTRIBUTE.integers) reader.readPackedVarint(numbers, true);
    else if (tag === ATTRIBUTE.text || tag === ATTRIBUTE.texts) texts.push(reader.readString());
    else if (tag !== ATTRIBUTE.type) isOther = true;
  }, null);
  return { name, numbers: new Float64Array(numbers), texts: texts.join("\0"), isOther };
}

export class OwnTrees {
  readonly #trees: Trees;
  readonly #model: RunnableModel;
  #loadedFor = "";

  constructor(core: MainModule, model: RunnableModel) {
    this.#trees = new core.Trees();
    this.#model = model;
  }

  release(): void {
    this.#trees.delete();
  }

  #load(input: string, output: string, width: number): void {
    const nodes = new Graph(part(this.#model.bytes, MODEL.graph)).nodes.map(({ operator, inputs, outputs, bytes }) => ({
      operator,
      inputs: inputs.join("\0"),
      outputs: outputs.join("\0"),
      attributes: parts(bytes, NODE.attribute).map(readAttribute),
    }));
    const tensors = this.#model.outputs.get(output)?.tensors ?? [];
    unwrap(this.#trees.load(nodes, input, tensors.join("\0"), width));
  }

  /** The core sends trees only jobs that have one input, of float32. */
  score({ output, tensors: [tensor] }: ScoreJob): Float64Array {
    const { name, width, data } = tensor as ScoreJob["tensors"][number] & { data: Uint8Array };
    if (this.#loadedFor !== `${width} ${output}`) this.#load(name, output, width);
    this.#loadedFor = `${width} ${output}`;
    return unwrap(this.#trees.score(new Float32Array(data.buffer, data.byteOffset, data.length / 4)));
  }
}
