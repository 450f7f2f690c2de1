#include <map>

#include "metrics/describe.h"
#include "support.h"

namespace wardcheck::test {

TEST_CASE("A stream's n-th value can be had directly, and its name tells it from others", "[random]") {
  const Random direct(42, "noise", 3);
  Random stepping = direct;
  for (uint64_t position = 0; position < 5; ++position) CHECK(stepping.next_bits() == direct.bits_at(position));
  std::vector<uint64_t> values;
  for (const Random& other :
       {direct, Random(43, "noise", 3), Random(42, "noies", 3), Random(42, "noise", 4), Random(3, "noise", 42)}) {
    for (uint64_t position = 0; position < 100; ++position) values.push_back(other.bits_at(position));
  }
  CHECK(count_distinct(values) == 500);
}

// The tolerances are four standard errors or so.
TEST_CASE("Normal draws have the normal distribution's moments and tails", "[random]") {
  const Random random(1, "normal");
  Doubles values(40'000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = random.normal_at(i);
  CHECK_THAT(moments(values).mean, Near(0, 0.02));
  CHECK_THAT(moments(values).sd(), Near(1, 0.015));
  CHECK_THAT(quantile(sorted_observed(values), 0.975), Near(1.96, 0.03));
  CHECK(Random::open_unit_interval(0) > 0);
  CHECK(Random::open_unit_interval(UINT64_MAX) < 1);
}

TEST_CASE("Every choice of rows is equally likely", "[random]") {
  Random random(1, "choose");
  std::map<Rows, double> counts;
  for (int i = 0; i < 6000; ++i) ++counts[random.choose(2, 4)];
  CHECK(counts.size() == 6);
  for (const auto& [rows, count] : counts) CHECK_THAT(count, Near(1000, 0.12));
  CHECK(random.choose(9, 3) == Rows{0, 1, 2});
}

}  // namespace wardcheck::test
