#include "data/reading/row_counter.h"

#include "common/limits.h"
#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

constexpr int wide = 16'000;
constexpr int most_wide_rows = limits::cells / wide;

/// Passes a title, a header of `wide` names and then `rows` short rows, all but three in
/// pieces of seven bytes.
void count_wide(int rows) {
  std::string head = "Survey\nc";
  for (int column = 1; column < wide; ++column) head += join({",c", column});
  for (int row = 0; row < 3; ++row) {
    head += "\n1";
    for (int column = 1; column < wide; ++column) head += ",1";
  }
  std::string rest = "\n";
  for (int row = 3; row < rows; ++row) rest += "\"a\nb\",1\r\n,,\n\n";

  RowCounter counter;
  REQUIRE(counter.take(head + "\n", limits::file_bytes, {}));
  for (std::size_t at = 0; at < rest.size(); at += 7) {
    counter.take(std::string_view(rest).substr(at, 7), limits::file_bytes, {});
  }
}

}  // namespace

TEST_CASE("rows are counted exactly, wherever pieces cut quotes, line ends and empty rows") {
  CHECK(refusal([] { count_wide(most_wide_rows); }) == "accepted");
  CHECK(refusal([] { count_wide(most_wide_rows + 1); }) == Contains("cells"));
}

TEST_CASE("counting stops where it cannot tell, or no limit is near") {
  const auto goes_on = [](const std::string& piece, std::size_t size = limits::file_bytes) {
    return RowCounter().take(piece, size, {});
  };
  CHECK(goes_on("a,b\n1,2\n3,4\n5"));
  CHECK_FALSE(goes_on("a,b\n1,2\n3,4\n5", 1'000'000));
  CHECK_FALSE(goes_on("a,b\n1," + std::string(200, 'x') + "\n5"));
  CHECK_FALSE(goes_on("a,b\n1,\"open\n5"));
  CHECK_FALSE(goes_on("{\n\"a\": 1\n}\n{"));
}

}  // namespace netling::data_test
