// What a file is, from its first bytes, whatever its name says.
#pragma once

#include "base/names.h"

namespace wardcheck {

WARDCHECK_ENUM(FileKind, text, parquet, xlsx, onnx, document, gzip)

// JSON and YAML have no first bytes to know them by.
bool is_named_as_document(std::string_view name);

// A document is JSON or YAML, and gzip is packed text. Refuses a file that is none of these kinds, is not the `wanted`
// kind ("table", "model", "weights", "document", "unpacked" or "any"), or is past its size limit: the message says what
// it is and the way out.
FileKind recognise_file(std::string_view name, std::string_view head, double size, std::string_view wanted);

// Refuses a compressed table that would unpack past the limit.
void check_expanded_size(std::string_view name, std::string_view kind, double bytes);

}  // namespace wardcheck
