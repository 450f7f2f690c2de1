// Random small networks, wrapped in every way that the runtime cannot return, against the same sums done here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, csv, open, predictionsOf, runOn, seeded } from "./support.js";

// A writer of its own, so that a fault in the engine's cannot cancel out. Field numbers are from onnx.proto.
function varint(value) {
  const bytes = [];
  for (let rest = BigInt.asUintN(64, BigInt(value)); bytes.length === 0 || rest > 0n; rest >>= 7n)
    bytes.push(Number(rest & 127n) | (rest > 127n ? 128 : 0));
  return Buffer.from(bytes);
}
const integer = (tag, value) => Buffer.concat([varint(tag << 3), varint(value)]);
function message(tag, ...pieces) {
  const body = Buffer.concat(pieces.flat().map((piece) => Buffer.from(piece)));
  return Buffer.concat([varint((tag << 3) | 2), varint(body.length), body]);
}
const [FLOAT, INT64, STRING] = [1, 7, 8];
const tensorType = (element, shape) =>
  message(
    1,
    integer(1, element),
    shape
      ? message(
          2,
          shape.map((size) => message(1, size ? integer(1, size) : [])),
        )
      : [],
  );
const sequenceType = (member) => message(4, message(1, member));
const zipMapType = (key) => sequenceType(message(5, integer(1, key), message(2, tensorType(FLOAT))));
const value = (tag, name, type) => message(tag, message(1, name), message(2, type));

const FEATURES = ["a", "b", "c"];
const ROWS = 7;

class Network {
  nodes = [];
  others = [value(11, "X", tensorType(FLOAT, [0, FEATURES.length]))];

  constructor(generator) {
    this.generator = generator;
  }

  node(operator, inputs, attributes = [], domain = "") {
    const output = `välue ${this.nodes.length}`;
    const fields = [...inputs.map((input) => message(1, input)), message(2, output), message(4, operator)];
    this.nodes.push(message(1, fields, attributes, message(7, domain)));
    return output;
  }

  renamed(name) {
    return this.generator.below(2) ? this.renamed(this.node("Identity", [name])) : name;
  }

  /** Gives the tensor's name, and the same probabilities worked out for a row. */
  softmax(classes) {
    const weights = Float32Array.from({ length: FEATURES.length * classes }, () => 2 * this.generator.random() - 1);
    const name = `weights ${this.others.length}`;
    const shape = [integer(1, FEATURES.length), integer(1, classes)];
    this.others.push(
      message(5, shape, integer(2, FLOAT), message(8, name), message(9, new Uint8Array(weights.buffer))),
    );
    const of = (row) => {
      const odds = Array.from({ length: classes }, (_, k) =>
        Math.exp(row.reduce((sum, x, i) => sum + x * weights[i * classes + k], 0)),
      );
      return odds.map((one) => one / odds.reduce((a, b) => a + b));
    };
    return { tensor: this.renamed(this.node("Softmax", [this.node("MatMul", ["X", name])])), of };
  }

  zipMap(tensor, labels) {
    const numbers = this.generator.below(2) ? message(8, labels.filter(Number.isInteger).map(varint)) : null;
    const list = labels.every(Number.isInteger)
      ? [
          message(1, "classlabels_int64s"),
          integer(20, 7),
          ...(numbers ? [numbers] : labels.map((label) => integer(8, label))),
        ]
      : [message(1, "classlabels_strings"), integer(20, 8), ...labels.map((label) => message(9, label))];
    return this.renamed(this.node("ZipMap", [tensor], [message(5, list)], "ai.onnx.ml"));
  }

  output(name, type) {
    this.others.push(value(12, name, type));
  }

  /** Fields come in any order, among some that the engine does not know. */
  bytes() {
    const { shuffled, below } = this.generator;
    const others = shuffled([...this.others, message(2, "graph"), message(10, "d".repeat(below(20_000)))]);
    const split = below(others.length);
    const graph = message(7, others.slice(0, split), this.nodes, others.slice(split));
    const opsets = [message(8, message(1, ""), integer(2, 15)), message(8, message(1, "ai.onnx.ml"), integer(2, 1))];
    const fixedWidth = [
      Buffer.concat([varint((90 << 3) | 5), Buffer.alloc(4, 0x3a)]),
      Buffer.concat([varint((91 << 3) | 1), Buffer.alloc(8, 0x3a)]),
    ];
    return Buffer.concat([integer(1, 8), ...shuffled([graph, ...opsets, ...fixedWidth, integer(5, -1)])]);
  }
}

function classifier(network) {
  const { shuffled, below } = network.generator;
  const pool = below(2) ? [-1, 0, 3, 300, 2 ** 40] : ["mild", "sévère", "none at all", "10", "z"];
  const labels = shuffled(pool).slice(0, 2 + below(3));
  const { tensor, of } = network.softmax(labels.length);
  network.output(network.zipMap(tensor, labels), zipMapType(Number.isInteger(pool[0]) ? INT64 : STRING));
  // The study lists the classes in another order than the model.
  const listed = shuffled(labels);
  const scored =
    labels.length === 2 ? { model: listed[1] } : Object.fromEntries(labels.map((label) => [`model__${label}`, label]));
  return {
    targets: ["y"],
    outcomes: (i) => [labels[i % labels.length]],
    class_labels: listed,
    expected: (row) => Object.entries(scored).map(([column, label]) => [column, of(row)[labels.indexOf(label)]]),
  };
}

function multilabel(network) {
  const { below } = network.generator;
  const heads = Array.from({ length: 2 + below(3) }, () => network.softmax(2));
  const sequence = network.node(
    "SequenceConstruct",
    heads.map(({ tensor }) => tensor),
  );
  network.output(network.renamed(sequence), sequenceType(tensorType(FLOAT)));
  // Something else may need the sequence too.
  if (below(2)) network.output(network.node("SequenceLength", [sequence]), tensorType(INT64, []));
  return {
    targets: heads.map((_, k) => `y${k}`),
    outcomes: (i) => heads.map((_, k) => (i + k) % 2),
    expected: (row) => heads.map(({ of }, k) => [`model__y${k}`, of(row)[1]]),
  };
}

const study = await open();

for (const make of [classifier, multilabel]) {
  test(`a wrapped ${make.name} network gives its own probabilities, each under the right label`, async () => {
    for (let seed = 1; seed <= 25; seed++) {
      const network = new Network(seeded(seed));
      const { targets, outcomes, class_labels, expected } = make(network);
      const rows = Array.from({ length: ROWS }, () => FEATURES.map(() => network.generator.below(33) / 8 - 2));
      const table = csv([[...FEATURES, ...targets], ...rows.map((row, i) => [...row, ...outcomes(i)])]);
      await runOn(
        study,
        { "model.onnx": network.bytes(), "t.csv": table },
        {
          input: { path: "t.csv", target_column: targets, class_labels },
          models: [{ path: "model.onnx", features: FEATURES }],
        },
      ).catch((error) => assert.fail(`seed ${seed}: ${error.message}`));
      const scored = await predictionsOf(study);
      for (const [i, row] of rows.entries()) {
        for (const [column, score] of expected(row))
          assertNear(Number.parseFloat(scored[i][column]), score, 1e-5, `seed ${seed}, ${column}:`);
      }
    }
  });
}
