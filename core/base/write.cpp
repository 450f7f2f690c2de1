#include "base/write.h"

#include "base/json.h"

namespace wardcheck {

void JsonSlot::set_text(std::string_view text) const { *json_ = text; }
void JsonSlot::set_number(double number) const { *json_ = number; }
void JsonSlot::set_count(uint64_t count) const { *json_ = count; }
void JsonSlot::set_switch(bool on) const { *json_ = on; }
void JsonSlot::set_json(std::string_view text) const { *json_ = Json::parse(text); }
void JsonSlot::make_list() const { *json_ = Json::array(); }
JsonSlot JsonSlot::member(std::string_view key) const { return JsonSlot((*json_)[key]); }
JsonSlot JsonSlot::next_item() const { return JsonSlot(json_->emplace_back()); }

void JsonSlot::make_object() const {
  if (!json_->is_object()) *json_ = Json::object();
}

}  // namespace wardcheck
