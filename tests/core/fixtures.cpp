#include "fixtures.h"

#include <fstream>
#include <nlohmann/json.hpp>

namespace wardcheck::test {

std::string fixture_bytes(std::string_view path) {
  std::ifstream file(concat(WARDCHECK_FIXTURES "/", path), std::ios::binary);
  if (!file) throw std::runtime_error(concat("There is no fixture ", path));
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string json_string(std::string_view text) { return json_text(text); }

Fixture Fixture::expected(std::string_view file) { return parse(fixture_bytes(concat("expected/", file))); }

Fixture Fixture::parse(std::string_view text) { return Fixture(std::make_shared<Json>(Json::parse(text))); }

Fixture Fixture::operator[](const std::string& key) const { return Fixture({json_, &json_->at(key)}); }

Fixture Fixture::at(std::string_view path) const {
  const Json* here = json_.get();
  for (const auto& key : split(path, '.')) here = here->is_array() ? &here->at(std::stoul(key)) : &here->at(key);
  return Fixture({json_, here});
}

bool Fixture::has(const std::string& key) const { return json_->contains(key) && !json_->at(key).is_null(); }

Strings Fixture::keys() const {
  Strings keys;
  for (const auto& item : json_->items()) keys.push_back(item.key());
  return keys;
}

std::vector<Fixture> Fixture::items() const {
  if (!json_->is_array() || json_->empty()) throw std::runtime_error("A fixture's list is absent or empty");
  std::vector<Fixture> items;
  for (const Json& item : *json_) items.push_back(Fixture({json_, &item}));
  return items;
}

std::string Fixture::text() const { return json_->get<std::string>(); }

double Fixture::number() const { return json_->is_null() ? kMissing : json_->get<double>(); }

bool Fixture::is_true() const { return json_->get<bool>(); }

std::string Fixture::dump() const { return json_text(*json_); }

Strings Fixture::each(std::string_view path) const {
  Strings texts;
  for (const Json& item : *json_) texts.push_back(Fixture({json_, &item}).text(path));
  return texts;
}

Doubles Fixture::numbers() const {
  Doubles values;
  for (const Fixture& item : items()) values.push_back(item.number());
  return values;
}

Columns Fixture::columns() const {
  Columns columns;
  for (const Fixture& item : items()) columns.push_back(item.numbers());
  return columns;
}

}  // namespace wardcheck::test
