#include "common/json.h"

#include "run/support.h"

namespace netling::run_tests {
namespace {

TEST_CASE("an object of many keys is parsed, and refused, as the library does it") {
  std::string text = R"({"a": [1, -2, 0.5, null, true, "é", {}, []], "wide": {)";
  for (int key = 0; key < 300; ++key) text += join({"\"k", key % 290, R"(": {"n": )", key, "},"});
  const std::string whole = text + R"("last": 18446744073709551615}})";
  CHECK(parse_json(whole, code::bad_recipe, "It").dump() == Json::parse(whole).dump());
  for (const auto& [end, words] : {std::pair{"}}", "not valid JSON, at"},
                                   {"", "ends too early"},
                                   {R"("n": 1e999}})", "too large"},
                                   {R"("n": 1}} 2)", "not valid JSON, at"}}) {
    const std::string broken = text + end;
    CHECK(refusal([&] { parse_json(broken, code::bad_recipe, "It"); }).find(words) !=
          std::string::npos);
  }
}

}  // namespace
}  // namespace netling::run_tests
