// Writes small ONNX files. Field numbers are from onnx.proto.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
const integer = (tag, value) => [tag << 3, ...varint(value)];
function message(tag, ...pieces) {
  const body = pieces.flatMap((piece) => [...Buffer.from(piece)]);
  return [(tag << 3) | 2, ...varint(body.length), ...body];
}
const FLOAT = 1;
const ONE_COLUMN = message(1, integer(1, FLOAT), message(2, message(1), message(1, integer(1, 1))));
const column = (tag, name) => message(tag, message(1, name), message(2, ONE_COLUMN));
const node = (operator, inputs, output) =>
  message(1, ...inputs.map((input) => message(1, input)), message(2, output), message(4, operator));
const scalar = (name, value) =>
  message(5, integer(2, FLOAT), message(8, name), message(9, Float32Array.of(value).buffer));

/** An ONNX model of the weighted sum of its named inputs, passed through the operator `link`. */
export function linearModel(weights, link = "Sigmoid") {
  const inputs = Object.entries(weights).flatMap(([name, weight]) => [
    column(11, name),
    scalar(`${name} weight`, weight),
    node("Mul", [name, `${name} weight`], `${name} term`),
  ]);
  const terms = Object.keys(weights).map((name) => `${name} term`);
  const graph = [...inputs, node("Sum", terms, "sum"), node(link, ["sum"], "score"), column(12, "score")];
  return Buffer.from([...integer(1, 8), ...message(7, message(2, "graph"), ...graph), ...message(8, integer(2, 15))]);
}

const float = (tag, value) => [(tag << 3) | 5, ...new Uint8Array(Float32Array.of(value).buffer)];
const typed = (type) => [0xa0, 1, type];

/** A list under `floats` or `integers` is written as such, and any other value is text or a list of it. */
function attribute([name, value]) {
  const written = () => {
    if (value.floats) return [...value.floats.map((one) => float(7, one)), typed(6)];
    if (value.integers) return [...value.integers.map((one) => integer(8, one)), typed(7)];
    if ("float" in Object(value)) return [float(2, value.float), typed(1)];
    if (typeof value === "number") return [integer(3, value), typed(2)];
    return Array.isArray(value) ? [...value.map((one) => message(9, one)), typed(8)] : [message(4, value), typed(3)];
  };
  return message(5, message(1, name), ...written());
}

/** A chain of `[operator, attributes]` from ai.onnx.ml, which takes rows of `width` floats. */
export function chainModel(width, steps) {
  const nodes = steps.map(([operator, attributes], i) => {
    const outputs = [...(operator.endsWith("Classifier") ? ["label"] : []), `step ${i + 1}`];
    const names = [message(1, `step ${i}`), ...outputs.map((output) => message(2, output))];
    return message(
      1,
      ...names,
      message(4, operator),
      message(7, "ai.onnx.ml"),
      ...Object.entries(attributes).map(attribute),
    );
  });
  const rows = (tag, name, ...size) =>
    message(
      tag,
      message(1, name),
      message(2, message(1, integer(1, FLOAT), message(2, message(1), message(1, ...size)))),
    );
  const graph = [...nodes, rows(11, "step 0", integer(1, width)), rows(12, `step ${steps.length}`)];
  const sets = [message(8, integer(2, 15)), message(8, message(1, "ai.onnx.ml"), integer(2, 3))];
  return Buffer.from([...integer(1, 8), ...message(7, message(2, "graph"), ...graph), ...sets.flat()]);
}

/**
 * A tree is `{input, mode, at, missingIsTrue, yes, no}`, or a leaf `{votes: {output: weight}}`. Without `classes`, the
 * node is a regressor.
 */
export function treesNode(trees, { classes, ...more } = {}) {
  const [splits, votes] = [[], []];
  for (const [tree, root] of trees.entries()) {
    const nodes = [root];
    for (const [id, one] of nodes.entries()) {
      const children = one.votes ? [0, 0] : [nodes.push(one.yes) - 1, nodes.push(one.no) - 1];
      splits.push({ tree, id, input: 0, at: 0, mode: "LEAF", ...one, children });
      for (const [output, weight] of Object.entries(one.votes ?? {}))
        votes.push({ tree, id, output: Number(output), weight });
    }
  }
  const integers = (list, of) => ({ integers: list.map(of) });
  const prefix = classes ? "class" : "target";
  return [
    classes ? "TreeEnsembleClassifier" : "TreeEnsembleRegressor",
    {
      nodes_treeids: integers(splits, ({ tree }) => tree),
      nodes_nodeids: integers(splits, ({ id }) => id),
      nodes_featureids: integers(splits, ({ input }) => input),
      nodes_truenodeids: integers(splits, ({ children }) => children[0]),
      nodes_falsenodeids: integers(splits, ({ children }) => children[1]),
      nodes_missing_value_tracks_true: integers(splits, ({ missingIsTrue }) => Number(missingIsTrue ?? 0)),
      nodes_modes: splits.map(({ mode }) => mode),
      nodes_values: { floats: splits.map(({ at }) => at) },
      [`${prefix}_treeids`]: integers(votes, ({ tree }) => tree),
      [`${prefix}_nodeids`]: integers(votes, ({ id }) => id),
      [`${prefix}_ids`]: integers(votes, ({ output }) => output),
      [`${prefix}_weights`]: { floats: votes.map(({ weight }) => weight) },
      ...(classes ? { classlabels_int64s: { integers: [...Array(classes).keys()] } } : { n_targets: 1 }),
      ...more,
    },
  ];
}
