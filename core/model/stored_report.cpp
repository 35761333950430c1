#include "model/stored_report.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "common/limits.h"
#include "model/extras.h"

namespace netling {
namespace {

std::vector<Json*> confusions_in(Json& report) {
  std::vector<Json*> found;
  for (const char* part : {"train", "validation", "test"}) {
    if (report.contains(part) && report[part].contains("confusion"))
      found.push_back(&report[part]["confusion"]);
  }
  return found;
}

}  // namespace

Json pack_report(Json report) {
  constexpr std::size_t most_plain_classes = 100;
  for (Json* const matrix : confusions_in(report)) {
    if (matrix->size() <= most_plain_classes) continue;
    Json cells = Json::array();
    for (std::size_t actual = 0; actual < matrix->size(); ++actual) {
      const Json& row = (*matrix)[actual];
      for (std::size_t predicted = 0; predicted < row.size(); ++predicted) {
        if (row[predicted].get<double>() != 0) cells.push_back({actual, predicted, row[predicted]});
      }
    }
    *matrix = {{"size", matrix->size()}, {"cells", std::move(cells)}};
  }
  return report;
}

Json unpack_report(Json stored) {
  for (Json* const matrix : confusions_in(stored)) {
    if (!matrix->is_object()) continue;
    const auto index_below = [](const Json& index, std::size_t end) {
      expect_in_part(index.is_number_unsigned() && index.get<double>() < static_cast<double>(end),
                     "report");
      return index.get<std::size_t>();
    };
    const std::size_t size = index_below(matrix->at("size"), limits::categories + 1);
    Json rows(size, Json(size, Json(0)));
    for (const Json& cell : matrix->at("cells")) {
      rows[index_below(cell.at(0), size)][index_below(cell.at(1), size)] = cell.at(2);
    }
    *matrix = std::move(rows);
  }
  return stored;
}

}  // namespace netling
