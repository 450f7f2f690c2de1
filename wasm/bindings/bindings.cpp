// The core as JavaScript sees it. Every call gives {value}, {refusal} as a JSON list or {fault}, so no exception
// crosses.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "base/json.h"
#include "models/trees/ensemble.h"
#include "session/session.h"

namespace wardcheck {
namespace {

using emscripten::val;

val object(std::initializer_list<std::pair<const char*, val>> members) {
  val made = val::object();
  for (const auto& [name, value] : members) made.set(name, value);
  return made;
}

// It is emptied when the memory next grows.
template <typename T>
val view_of(std::span<const T> values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

template <typename T>
val typed_array(const std::vector<T>& values) {
  return view_of<T>(values).template call<val>("slice");
}

template <typename Call>
val guarded(Call call) {
  const auto refusal = [](const std::vector<Refused>& problems) {
    return object({{"refusal", val(json_text(problems))}});
  };
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return val::object();
    } else {
      return object({{"value", val(call())}});
    }
  } catch (const Refusal& thrown) {
    return refusal(thrown.problems);
  } catch (const std::bad_alloc&) {
    return refusal({{.code = Cause::past_limit,
                     .message = "There is not enough memory for this. Use fewer rows, columns or models."}});
  } catch (const std::exception& fault) {
    return object({{"fault", val(fault.what())}});
  }
}

Doubles doubles(const val& array) { return emscripten::convertJSArrayToNumberVector<double>(array); }

val advance(Session& session) {
  return guarded([&] {
    Steps& steps = session.steps;
    if (!steps.advance()) return val::null();
    const Stage& stage = steps.current_stage();
    return object({{"label", val(steps.label())},
                   {"done", val(steps.share_done())},
                   {"share", val(steps.share_current())},
                   {"jobs", val(stage.jobs.size())},
                   {"checks", val(stage.checks)},
                   {"planBytes", val(stage.plan.size())}});
  });
}

// Fills `piece` with the plan's bytes from `first` on.
val copy_plan(Session& session, size_t first, const val& piece) {
  return guarded([&] {
    const std::span<const uint8_t> plan = session.steps.current_stage().plan;
    piece.call<void>("set", view_of(plan.subspan(first, piece["length"].as<size_t>())));
  });
}

// Each starts at a multiple of 8 bytes, as an array of doubles must.
size_t room_for(const Tensor& tensor) { return (tensor.bytes.size() + 7) / 8 * 8; }

// A batch's numbers go into one buffer, which is `spare` if that is large enough.
val parcel_for(const Batch& batch, const val& spare) {
  size_t size = 0;
  for (const Tensor& tensor : batch.tensors) size += room_for(tensor);
  const bool fits = !spare.isUndefined() && spare["byteLength"].as<size_t>() >= size;
  return fits ? spare : val::global("ArrayBuffer").new_(size);
}

val tagged(const Batch& batch, const val& spare) {
  const val parcel = parcel_for(batch, spare);
  size_t at = 0;
  const auto packed = [&](const Tensor& tensor) {
    val bytes = val::global("Uint8Array").new_(parcel, std::exchange(at, at + room_for(tensor)), tensor.bytes.size());
    bytes.call<void>("set", view_of<uint8_t>(tensor.bytes));
    return bytes;
  };
  val tensors = val::array();
  for (const Tensor& tensor : batch.tensors) {
    tensors.call<void>("push", object({{"name", val(tensor.input)},
                                       {"type", val(tensor.type)},
                                       {"width", val(tensor.width)},
                                       {"flat", val(tensor.flat)},
                                       {"data", tensor.type == "string" ? val::array(tensor.texts) : packed(tensor)}}));
  }
  return object({{"kind", val("score")},
                 {"model", val(batch.model)},
                 {"output", val(batch.output)},
                 {"rows", val(batch.rows)},
                 {"batch", val(batch.fixed_rows)},
                 {"byTrees", val(batch.by_trees)},
                 {"parcel", parcel},
                 {"tensors", tensors}});
}

val tagged(const Replicates& range, const val& /*spare*/) {
  return object({{"kind", val("resample")}, {"first", val(range.first)}, {"last", val(range.last)}});
}

val job(Session& session, size_t index, const val& spare) {
  return guarded([&] {
    return std::visit([&](const auto& order) { return tagged(order, spare); },
                      session.steps.current_stage().jobs.at(index).order());
  });
}

val accept(Session& session, size_t index, const val& values) {
  return guarded([&] { session.steps.current_stage().jobs.at(index).accept(doubles(values)); });
}

// As CSV text, or else as columns.
val take_sheet(Session& session, bool as_csv, bool with_header) {
  return guarded([&] {
    if (session.outbox.empty()) return val::null();
    const Sheet sheet = std::move(session.outbox.front());
    session.outbox.pop_front();
    if (as_csv) return object({{"file", val(sheet.file)}, {"csv", val(csv_text(sheet, with_header))}});
    val columns = val::array();
    for (const SheetColumn& column : sheet.columns) {
      columns.call<void>(
          "push", object({{"name", val(column.name)},
                          {"type", val(std::string(column.type))},
                          {"data", column.type == "text" ? val::array(column.texts) : typed_array(column.numbers)}}));
    }
    return object({{"file", val(sheet.file)}, {"columns", columns}});
  });
}

val ask(Session& session, const std::string& command, const std::string& request) {
  return guarded([&] { return session.ask(command, request); });
}

val start(Session& session, const std::string& command, const std::string& request) {
  return guarded([&] { session.start(command, request); });
}

val add_text(Session& session, const std::string& text) {
  return guarded([&] { session.intake->add_text(text); });
}

val add_text_column(Session& session, const std::string& name, const std::string& cells) {
  return guarded([&] { session.intake->add_text_column(name, cells); });
}

val add_number_column(Session& session, const std::string& name, const val& values, bool from_float32) {
  return guarded([&] { session.intake->add_number_column(name, doubles(values), from_float32); });
}

// A pool worker's part.
struct Resamples {
  std::vector<uint8_t> plan;
  std::unique_ptr<Replicator> replicator;
};

// The pieces of a plan of `size` bytes come in order.
val load_plan(Resamples& resamples, size_t size, size_t first, const val& piece) {
  return guarded([&] {
    resamples.replicator.reset();
    resamples.plan.resize(size);
    view_of<uint8_t>(resamples.plan).call<void>("set", piece, first);
    if (first + piece["length"].as<size_t>() < size) return;
    Plan decoded = decode_plan(std::exchange(resamples.plan, {}));
    resamples.replicator = std::make_unique<Replicator>(std::move(decoded));
  });
}

val replicate(Resamples& resamples, size_t first, size_t last) {
  return guarded([&] { return typed_array(resamples.replicator->run(first, last)); });
}

// A pool worker's own scorer of one model.
struct Trees {
  std::optional<Ensemble> ensemble;
};

// Lists of text are joined by NUL, since a forest has millions of entries.
GraphNode graph_node(const val& node) {
  const auto texts = [](const val& joined) {
    return joined.as<std::string>().empty() ? Strings{} : split(joined.as<std::string>(), '\0');
  };
  GraphNode read{
      .op = node["operator"].as<std::string>(), .inputs = texts(node["inputs"]), .outputs = texts(node["outputs"])};
  for (const val& attribute : emscripten::vecFromJSArray<val>(node["attributes"])) {
    const auto name = attribute["name"].as<std::string>();
    read.numbers.add(name, doubles(attribute["numbers"]));
    read.texts.add(name, texts(attribute["texts"]));
    if (attribute["isOther"].as<bool>()) read.others.push_back(name);
  }
  return read;
}

val load_trees(Trees& trees, const val& nodes, const std::string& input, const std::string& output, size_t inputs) {
  return guarded([&] {
    trees.ensemble = Ensemble::read(collect(emscripten::vecFromJSArray<val>(nodes), graph_node), input, output, inputs);
  });
}

val score_trees(Trees& trees, const val& rows) {
  return guarded([&] {
    return typed_array(trees.ensemble ? trees.ensemble->score(emscripten::convertJSArrayToNumberVector<float>(rows))
                                      : Doubles{});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(core) {
  emscripten::class_<Session>("Session")
      .constructor()
      .function("ask", ask)
      .function("start", start)
      .function("advance", advance)
      .function("copyPlan", copy_plan)
      .function("job", job)
      .function("accept", accept)
      .function("takeSheet", take_sheet)
      .function("addText", add_text)
      .function("addTextColumn", add_text_column)
      .function("addNumberColumn", add_number_column);
  emscripten::class_<Resamples>("Resamples")
      .constructor()
      .function("loadPlan", load_plan)
      .function("replicate", replicate);
  emscripten::class_<Trees>("Trees").constructor().function("load", load_trees).function("score", score_trees);
}

}  // namespace wardcheck
