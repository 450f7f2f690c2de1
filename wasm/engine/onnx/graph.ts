// Reads an ONNX file's graph, and rewrites its outputs, since the web runtime cannot return ZipMap or sequences.
import { ATTRIBUTE, ELEMENTS, GRAPH, MODEL, NODE, TENSOR, TYPE, VALUE } from "./schema.ts";
import { concatenate, field, fieldsOf, float, integers, part, parts, text, texts, withFields } from "./wire.ts";

interface ValueFacts {
  name: string;
  type: string;
  /** Null for a dimension that is not fixed. */
  shape: (number | null)[] | null;
  classes?: string[];
  parts?: number;
  joins_outputs?: boolean;
}

interface NodeFacts {
  operator: string;
  inputs: string[];
  outputs: string[];
  routes_missing: boolean;
  /** False for an imputer that replaces some other value than NaN. */
  fills_nan: boolean;
  /** Those that an encoder knows. */
  categories: string[];
  /** Whether an encoder fails on any other. */
  refuses_others: boolean;
  /** The columns of its first input that it selects. */
  picks?: number[];
}

/** What the core is told of a model. */
export interface GraphFacts {
  producer: string;
  inputs: ValueFacts[];
  outputs: ValueFacts[];
  nodes: NodeFacts[];
}

/** What a pool worker is given. */
export interface RunnableModel {
  name: string;
  bytes: Uint8Array;
  sideFiles: { path: string; data: Uint8Array }[];
  size: number;
  takesDoubles: boolean;
  /** For each of the file's outputs, the tensors that now stand for it. */
  outputs: Map<string, { tensors: string[]; labelsFirst: boolean }>;
}

interface Node {
  bytes: Uint8Array;
  operator: string;
  inputs: string[];
  outputs: string[];
}

function readValue(value: Uint8Array): ValueFacts {
  const tensor = part(part(value, VALUE.type), TYPE.tensor);
  const shape = parts(tensor, TYPE.shape)[0];
  return {
    name: text(value, VALUE.name),
    type: tensor.length === 0 ? "sequence or map" : (ELEMENTS[integers(tensor, TYPE.element)[0] ?? 0] ?? "unknown"),
    shape: shape
      ? parts(shape, TYPE.dimension).map((dimension) => integers(dimension, TYPE.size).find((size) => size > 0) ?? null)
      : null,
  };
}

function attributes(node: Node, prefix: string): Uint8Array[] {
  return parts(node.bytes, NODE.attribute).filter((attribute) => text(attribute, ATTRIBUTE.name).startsWith(prefix));
}

function listed(node: Node, prefix: string): string[] {
  return attributes(node, prefix).flatMap((labels) => [
    ...texts(labels, ATTRIBUTE.texts),
    ...integers(labels, ATTRIBUTE.integers).map(String),
  ]);
}

const classLabels = (node: Node): string[] => listed(node, "classlabels_");

function tensorIntegers(tensor: Uint8Array): number[] {
  const type = ELEMENTS[integers(tensor, TENSOR.type)[0] ?? 0];
  // The copy is aligned, as a typed array must be.
  const { buffer } = Uint8Array.from(part(tensor, TENSOR.raw));
  if (buffer.byteLength > 0 && type === "int64") return Array.from(new BigInt64Array(buffer), Number);
  if (buffer.byteLength > 0 && type === "int32") return Array.from(new Int32Array(buffer));
  return [...integers(tensor, TENSOR.int32s), ...integers(tensor, TENSOR.int64s)];
}

export class Graph {
  readonly nodes: Node[];
  readonly initializers: Map<string, Uint8Array>;
  readonly #makers = new Map<string, Node>();

  constructor(bytes: Uint8Array) {
    this.nodes = parts(bytes, GRAPH.node).map((node) => ({
      bytes: node,
      operator: text(node, NODE.operator),
      inputs: texts(node, NODE.input),
      outputs: texts(node, NODE.output),
    }));
    this.initializers = new Map(parts(bytes, GRAPH.initializer).map((tensor) => [text(tensor, TENSOR.name), tensor]));
    for (const node of this.nodes) for (const output of node.outputs) this.#makers.set(output, node);
  }

  /** The nodes back from a value, through `passing` operators, up to and including the first other one. */
  trail(value: string, passing: string[]): Node[] {
    const trail: Node[] = [];
    for (
      let node = this.#makers.get(value);
      node && !trail.includes(node);
      node = this.#makers.get(node.inputs[0] ?? "")
    ) {
      trail.push(node);
      if (!passing.includes(node.operator)) break;
    }
    return trail;
  }

  /** The tensors behind a ZipMap or a sequence, with the nodes that wrap them. */
  unwrap(value: string, depth = 0): { tensors: string[]; wrappers: Node[]; classes: string[] } {
    const wrappers = this.trail(value, ["Identity"]);
    const last = wrappers.at(-1);
    if (last?.operator === "ZipMap") return { tensors: last.inputs.slice(0, 1), wrappers, classes: classLabels(last) };
    if (last?.operator !== "SequenceConstruct" || depth > 0) return { tensors: [value], wrappers: [], classes: [] };
    const members = last.inputs.map((input) => this.unwrap(input, 1));
    return {
      tensors: members.flatMap((member) => member.tensors),
      wrappers: [...wrappers, ...members.flatMap((member) => member.wrappers)],
      classes: [],
    };
  }

  /** The list that a label output picks from: its order is that of the probabilities. */
  classesBehind(label: string): string[] {
    const picker = this.trail(label, ["Identity", "Cast", "Reshape"]).at(-1);
    if (picker?.operator.endsWith("Classifier")) return classLabels(picker);
    const list = picker?.operator === "ArrayFeatureExtractor" && this.initializers.get(picker.inputs[0] ?? "");
    return list ? [...texts(list, TENSOR.texts), ...tensorIntegers(list).map(String)] : [];
  }

  /** The classes of the classifier that gives these probabilities, for a graph with no label output. */
  classesGiving(probabilities: string): string[] {
    const source = this.trail(probabilities, ["Identity", "Cast", "Normalizer", "Softmax"]).at(-1);
    return source?.operator.endsWith("Classifier") ? classLabels(source) : [];
  }

  #constant(name = ""): number[] | undefined {
    const maker = this.#makers.get(name);
    const [value] = maker?.operator === "Constant" ? attributes(maker, "value") : [];
    const tensor = value ? part(value, ATTRIBUTE.tensor) : this.initializers.get(name);
    return tensor && tensorIntegers(tensor);
  }

  #picks(node: Node): number[] | undefined {
    const isAcross = (axis: number | undefined): boolean => axis === 1 || axis === -1;
    const [axis] = attributes(node, "axis").flatMap((value) => integers(value, ATTRIBUTE.integer));
    if (node.operator === "ArrayFeatureExtractor" || (node.operator === "Gather" && isAcross(axis)))
      return this.#constant(node.inputs[1]);
    if (node.operator !== "Slice" || node.inputs.length !== 4) return undefined;
    const [start, end, axes] = node.inputs.slice(1).map((name) => this.#constant(name)?.[0]);
    return start !== undefined && end === start + 1 && isAcross(axes) ? [start] : undefined;
  }

  describe(node: Node): NodeFacts {
    const { operator, inputs, outputs } = node;
    const [replaced] = attributes(node, "replaced_value_float");
    return {
      operator,
      inputs,
      outputs,
      routes_missing: attributes(node, "nodes_missing_value_tracks_true").some((flags) =>
        integers(flags, ATTRIBUTE.integers).some(Boolean),
      ),
      fills_nan: replaced !== undefined && Number.isNaN(float(replaced, ATTRIBUTE.float)),
      categories:
        operator === "OneHotEncoder" ? listed(node, "cats_") : operator === "LabelEncoder" ? listed(node, "keys_") : [],
      refuses_others: attributes(node, "zeros").some((flag) => !integers(flag, ATTRIBUTE.integer)[0]),
      picks: this.#picks(node),
    };
  }

  /** Those of `candidates` that no remaining node takes a value from. */
  unneeded(candidates: Node[]): Node[] {
    const dropped = new Set(candidates);
    const needed = new Set<string>();
    // Nodes are stored in the order that they run.
    for (const node of this.nodes.toReversed()) {
      if (node.outputs.some((output) => needed.has(output))) dropped.delete(node);
      if (!dropped.has(node)) for (const input of node.inputs) needed.add(input);
    }
    return [...dropped];
  }

  sideFiles(): string[] {
    const constants = this.nodes
      .filter((node) => node.operator === "Constant")
      .flatMap((node) => attributes(node, "value").map((value) => part(value, ATTRIBUTE.tensor)));
    const entries = [...this.initializers.values(), ...constants].flatMap((tensor) => parts(tensor, TENSOR.external));
    return [...new Set(entries.filter((entry) => text(entry, 1) === "location").map((entry) => text(entry, 2)))];
  }
}

function rewrite(file: Uint8Array, graph: Uint8Array, dropped: Node[], outputs: Uint8Array[]): Uint8Array {
  const offsets = new Set(dropped.map((node) => node.bytes.byteOffset));
  const kept = [...fieldsOf(graph)].filter(
    ({ tag, value }) =>
      tag !== GRAPH.output &&
      tag !== GRAPH.valueInfo &&
      !(tag === GRAPH.node && offsets.has((value as Uint8Array).byteOffset)),
  );
  const rewritten = concatenate([
    ...kept.map(({ raw }) => raw),
    ...outputs.map((output) => field(GRAPH.output, output)),
  ]);
  return withFields(file, MODEL.graph, () => rewritten);
}

/** Exporters declare wrong shapes for their outputs, and the runtime would refuse the model for that. */
function withoutShape(value: Uint8Array): Uint8Array {
  const tensor = part(part(value, VALUE.type), TYPE.tensor);
  if (tensor.length === 0) return value;
  const element = concatenate([...fieldsOf(tensor)].filter(({ tag }) => tag === TYPE.element).map(({ raw }) => raw));
  return concatenate([field(VALUE.name, part(value, VALUE.name)), field(VALUE.type, field(TYPE.tensor, element))]);
}

/** skl2onnx can give each class an output of its own, named for the class with "s" or "i" before it. */
function joinedOutput(outputs: ValueFacts[], classes: string[]): [ValueFacts, string[]] | undefined {
  const scores = outputs.filter(({ type }) => type.startsWith("float"));
  if (scores.length < 2 || scores.some(({ shape }) => !shape || (shape.length > 1 && shape.at(-1) !== 1)))
    return undefined;
  const names = scores.map(({ name }) => name);
  const classOf = (name: string): string =>
    classes.find((label) => name.slice(1) === label.replace(/\W/g, "_") || name.slice(1) === label) ?? name;
  return [
    { name: names.join(", "), type: "float32", shape: null, classes: names.map(classOf), joins_outputs: true },
    names,
  ];
}

export function readModel(
  file: Uint8Array,
): { facts: GraphFacts; sideFiles: string[] } & Pick<RunnableModel, "bytes" | "outputs"> {
  const bytes = parts(file, MODEL.graph)[0];
  if (!bytes || parts(file, MODEL.opset).length === 0) throw new Error("it has no graph or no operator set");
  const graph = new Graph(bytes);
  const declared = parts(bytes, GRAPH.output).map((value) => ({
    value,
    ...readValue(value),
    ...graph.unwrap(text(value, VALUE.name)),
  }));
  const labelled = declared
    .filter(({ type }) => type === "int64" || type === "string")
    .map(({ name }) => graph.classesBehind(name));

  const outputs: RunnableModel["outputs"] = new Map();
  const written = new Map<string, Uint8Array>();
  const described = declared.map(({ value, name, type, shape, tensors, wrappers, classes }): ValueFacts => {
    // A multi-output forest gives [labels, rows, 2].
    const labelsFirst = shape?.length === 3 && shape[0] !== null && shape[1] === null;
    outputs.set(name, { tensors, labelsFirst });
    // The runtime works out the type of an output that has only a name.
    for (const tensor of tensors)
      written.set(tensor, wrappers.length > 0 ? field(VALUE.name, tensor) : withoutShape(value));
    if (wrappers.length > 0) return { name, type: "float32", shape: null, classes, parts: tensors.length };
    return {
      name,
      type,
      shape,
      classes: labelsFirst ? [] : (labelled.find((list) => list.length > 0) ?? graph.classesGiving(name)),
      parts: (labelsFirst && shape[0]) || 1,
    };
  });
  const wrapping = declared.flatMap(({ wrappers }) => wrappers);
  const [joined, members = []] =
    joinedOutput(
      described,
      described.flatMap(({ classes = [] }) => classes),
    ) ?? [];
  if (joined) outputs.set(joined.name, { tensors: members, labelsFirst: false });
  const producer = text(file, MODEL.producer);
  return {
    facts: {
      producer,
      inputs: parts(bytes, GRAPH.input)
        .map(readValue)
        .filter(({ name }) => !graph.initializers.has(name)),
      outputs: joined ? [...described, joined] : described,
      nodes: graph.nodes.map((node) => graph.describe(node)),
    },
    sideFiles: graph.sideFiles(),
    bytes: rewrite(file, bytes, graph.unneeded(wrapping), [...written.values()]),
    outputs,
  };
}
