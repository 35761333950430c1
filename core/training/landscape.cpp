#include "training/landscape.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "common/error.h"
#include "common/limits.h"
#include "common/schema.h"
#include "network/neurons.h"
#include "training/sampling.h"

namespace netling {
namespace {

Json landscape_schema() {
  Json schema =
      parse_shallow_json(R"({"type": "object", "required": ["x", "y", "size"], "properties": {
    "size": {"type": "integer", "minimum": 2, "maximum": 1e6},
    "x": {"type": "object", "required": ["to", "min", "max"], "properties": {
      "from": {"type": "string"}, "to": {"type": "string"},
      "min": {"type": "number", "minimum": -1e30, "maximum": 1e30},
      "max": {"type": "number", "minimum": -1e30, "maximum": 1e30}}}}})");
  const Json side = schema["properties"]["x"];
  schema["properties"]["y"] = side;
  return schema;
}

/// Moves one weight or bias along its side of the grid, and puts it back in the end.
class SweptWeight {
 public:
  SweptWeight(Neurons& neurons, const Json& side, int size)
      : neurons_(neurons),
        from_(side.value("from", "")),
        to_(side.at("to").get<std::string>()),
        min_(side.at("min").get<double>()),
        stride_((side.at("max").get<double>() - min_) / (size - 1)),
        before_(from_.empty() ? neurons.bias(to_) : neurons.weight(from_, to_)) {}
  SweptWeight(const SweptWeight&) = delete;
  SweptWeight& operator=(const SweptWeight&) = delete;
  ~SweptWeight() { set(before_); }

  [[nodiscard]] bool is_same(const SweptWeight& other) const {
    return from_ == other.from_ && to_ == other.to_;
  }
  void move_to(int point) { set(static_cast<float>(min_ + point * stride_)); }

 private:
  void set(float value) {
    if (from_.empty()) return neurons_.set_bias(to_, value);
    neurons_.set_weight(from_, to_, value);
  }

  Neurons& neurons_;
  std::string from_;
  std::string to_;
  double min_;
  double stride_;
  float before_;
};

}  // namespace

std::vector<float> loss_landscape(Training& training, const Json& request) {
  const Json checked = resolve(request, landscape_schema(), "request");
  const int size = checked.at("size").get<int>();
  const TrainingData& data = training.data();
  Network& network = training.model().network();
  if (!network.is_finite()) refuse(code::bad_argument, {"The weights are not all finite."});

  const double cost = row_cost(network.graph().plan);
  const auto most = std::min(limits::landscape_side,
                             static_cast<std::int64_t>(std::sqrt(limits::landscape_work / cost)));
  if (size > most) {
    refuse(code::over_limit,
           {"A landscape of size ", size, " is past the limit of ", most, " for this network."},
           {"Ask for a smaller one."}, {"request.size"});
  }
  // As many multiply-adds as a view can wait for.
  const double affordable = 3e8 / (cost * size * size);
  const std::vector<Row> rows =
      spread_sample(data.setup.split.train, std::clamp(affordable, 32.0, 512.0));

  Neurons neurons(network);
  SweptWeight x(neurons, checked.at("x"), size);
  SweptWeight y(neurons, checked.at("y"), size);
  if (x.is_same(y)) refuse(code::bad_argument, {"x and y are the same weight."}, {"Choose two."});
  std::vector<float> outputs(rows.size() * network.output_size());
  std::vector<float> losses;
  for (int row = 0; row < size; ++row) {
    y.move_to(row);
    for (int column = 0; column < size; ++column) {
      x.move_to(column);
      losses.push_back(static_cast<float>(network.evaluate(data.examples, rows, outputs)));
    }
  }
  return losses;
}

}  // namespace netling
