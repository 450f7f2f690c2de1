// Adds a recalibration to the user's own ONNX file. Its inputs and outputs keep their names, types and shapes.
import type { GraphUpdate } from "../types.ts";
import { Graph, type GraphFacts, readModel } from "./graph.ts";
import { ATTRIBUTE, ELEMENTS, GRAPH, MODEL, NODE, OPSET, TENSOR } from "./schema.ts";
import { concatenate, field, fieldsOf, integers, part, parts, text, texts, withFields, written } from "./wire.ts";

/** The first operator set in which every node that is added here takes these types and broadcasts. */
const LEAST_OPSET = 9;
const ATTRIBUTE_TYPES = { integer: 2, tensor: 4 };
/** Below this, a float32 is 0 or has lost most of its digits. */
const NEARLY_ZERO = 1e-37;

const wholeField = (tag: number, value: number): Uint8Array => written((writer) => writer.writeVarintField(tag, value));

function attribute(name: string, value: number | Uint8Array): Uint8Array {
  const isWhole = typeof value === "number";
  return concatenate([
    field(ATTRIBUTE.name, name),
    isWhole ? wholeField(ATTRIBUTE.integer, value) : field(ATTRIBUTE.tensor, value),
    wholeField(ATTRIBUTE.type, ATTRIBUTE_TYPES[isWhole ? "integer" : "tensor"]),
  ]);
}

/** One value makes a scalar, which fits an output of any shape. */
function tensorOf(type: string, values: (number | string)[]): Uint8Array {
  return written((writer) => {
    if (values.length > 1) writer.writeVarintField(TENSOR.dims, values.length);
    writer.writeVarintField(TENSOR.type, ELEMENTS.indexOf(type));
    if (type === "float32") writer.writePackedFloat(TENSOR.floats, values.map(Number));
    if (type === "float64") writer.writePackedDouble(TENSOR.doubles, values.map(Number));
    if (type === "int64") writer.writePackedVarint(TENSOR.int64s, values.map(Number));
    if (type === "string") for (const value of values) writer.writeStringField(TENSOR.texts, String(value));
  });
}

/** Writes nodes, and gives each one's result a name that the graph does not have. */
class Nodes {
  readonly #taken: Set<string>;
  readonly #written: Uint8Array[] = [];

  constructor(graph: Graph) {
    this.#taken = new Set([
      ...graph.initializers.keys(),
      ...graph.nodes.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]),
    ]);
  }

  freeName(): string {
    let number = this.#taken.size;
    while (this.#taken.has(`recalibration_${number}`)) number++;
    this.#taken.add(`recalibration_${number}`);
    return `recalibration_${number}`;
  }

  add(operator: string, inputs: string[], attributes: Uint8Array[] = [], output = this.freeName()): string {
    const node = concatenate([
      ...inputs.map((input) => field(NODE.input, input)),
      field(NODE.output, output),
      field(NODE.operator, operator),
      ...attributes.map((one) => field(NODE.attribute, one)),
    ]);
    this.#written.push(field(GRAPH.node, node));
    return output;
  }

  constant(type: string, values: (number | string)[]): string {
    return this.add("Constant", [], [attribute("value", tensorOf(type, values))]);
  }

  cast(value: string, type: string): string {
    return this.add("Cast", [value], [attribute("to", ELEMENTS.indexOf(type))]);
  }

  /** Those that were added since the last time. */
  take(): Uint8Array[] {
    return this.#written.splice(0);
  }
}

interface Risks {
  old: string;
  name: string;
  type: string;
  signs: number[];
}

/** Sigmoid is spelt out, because ONNX Runtime's own loses the digits of a small risk. */
function addRecalibration(nodes: Nodes, { old, name, type, signs }: Risks, update: GraphUpdate): void {
  const constant = (...values: number[]): string => nodes.constant(type, values);
  const one = constant(1);
  const logOf = (risk: string): string => {
    const isZero = nodes.cast(
      nodes.add("Less", [nodes.cast(risk, "float32"), nodes.constant("float32", [NEARLY_ZERO])]),
      type,
    );
    return nodes.add("Log", [nodes.add("Max", [risk, nodes.add("Mul", [isZero, constant(update.risk_for_zero)])])]);
  };
  if (update.link === "cloglog") {
    // This turns a column into the chance of no event, and back again.
    const turned = (values: string, output?: string): string => {
      const signed = nodes.add("Mul", [values, constant(...signs)]);
      return nodes.add("Sub", [constant(...signs.map((sign) => (1 + sign) / 2)), signed], [], output);
    };
    const clippedLog = (value: string): string =>
      nodes.add("Log", [nodes.add("Max", [value, constant(update.risk_for_zero)])]);
    const logHazard = clippedLog(nodes.add("Neg", [clippedLog(turned(old))]));
    const line = nodes.add("Add", [nodes.add("Mul", [logHazard, constant(update.slope)]), constant(update.intercept)]);
    turned(nodes.add("Exp", [nodes.add("Neg", [nodes.add("Exp", [line])])]), name);
    return;
  }
  // The other class's log odds are the event's with their sign changed, so it shifts the other way.
  const shifts = signs.map((sign) => sign * update.intercept);
  const againstOdds = nodes.add("Sub", [logOf(nodes.add("Sub", [one, old])), logOf(old)]);
  const exponent = nodes.add("Sub", [nodes.add("Mul", [againstOdds, constant(update.slope)]), constant(...shifts)]);
  nodes.add("Div", [one, nodes.add("Add", [one, nodes.add("Exp", [exponent])])], [], name);
}

/** A label output names the likelier class, which the update may change. */
function addLabel(nodes: Nodes, label: GraphFacts["outputs"][number], classes: string[], risks: string): void {
  const keeps = attribute("keepdims", label.shape?.length === 2 ? 1 : 0);
  const likelier = nodes.add("ArgMax", [nodes.cast(risks, "float32")], [attribute("axis", 1), keeps]);
  nodes.add("Gather", [nodes.constant(label.type, classes), likelier], [], label.name);
}

function renamed(node: Uint8Array, tag: number, names: Map<string, string>): Uint8Array {
  return withFields(node, tag, (name) => {
    const other = names.get(new TextDecoder().decode(name));
    return other === undefined ? name : new TextEncoder().encode(other);
  });
}

function withLeastOpset(file: Uint8Array): Uint8Array {
  const isDefault = (opset: Uint8Array): boolean => ["", "ai.onnx"].includes(text(opset, OPSET.domain));
  const least = wholeField(OPSET.version, LEAST_OPSET);
  if (!parts(file, MODEL.opset).some(isDefault)) return concatenate([file, field(MODEL.opset, least)]);
  return withFields(file, MODEL.opset, (opset) =>
    isDefault(opset) && (integers(opset, OPSET.version)[0] ?? 0) < LEAST_OPSET ? least : opset,
  );
}

export function recalibratedModel(file: Uint8Array, update: GraphUpdate): Uint8Array {
  const bytes = part(file, MODEL.graph);
  const graph = new Graph(bytes);
  const { facts, outputs } = readModel(file);
  const nodes = new Nodes(graph);
  const { tensors = [] } = outputs.get(update.output) ?? {};
  const risks = tensors.map(
    (name, i): Risks => ({
      old: nodes.freeName(),
      name,
      type: facts.outputs.find((output) => output.name === name)?.type ?? "float32",
      signs: tensors.length > 1 ? update.signs.slice(i, i + 1) : update.signs,
    }),
  );
  const labels = facts.outputs.filter(
    ({ name, type }) =>
      ["int64", "string"].includes(type) && risks[0]?.signs.length === 2 && graph.classesBehind(name).length === 2,
  );
  const oldLabels = new Map(labels.map(({ name }) => [name, nodes.freeName()]));
  const oldOutputs = new Map([...oldLabels, ...risks.map(({ name, old }): [string, string] => [name, old])]);
  // The new nodes come straight after the one that gave the risks, so whatever took those now takes the new ones.
  const fields = [...fieldsOf(bytes)].flatMap(({ tag, value, raw }) => {
    if (tag !== GRAPH.node || typeof value === "number") return [raw];
    for (const own of risks) if (texts(value, NODE.output).includes(own.name)) addRecalibration(nodes, own, update);
    return [field(tag, renamed(renamed(value, NODE.output, oldOutputs), NODE.input, oldLabels)), ...nodes.take()];
  });
  for (const label of labels) addLabel(nodes, label, graph.classesBehind(label.name), tensors[0] ?? "");
  return withLeastOpset(withFields(file, MODEL.graph, () => concatenate([...fields, ...nodes.take()])));
}
