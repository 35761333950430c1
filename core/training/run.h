#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "data/dataset.h"
#include "metrics/outcomes.h"
#include "metrics/report.h"
#include "model/model.h"
#include "training/history.h"
#include "training/plan.h"
#include "training/setup.h"

namespace netling {

class Training;

/// One model in training, with JSON in the shapes of bindings/types. How a run is cut into calls of
/// advance() changes none of its results.
class Run {
 public:
  static constexpr std::int64_t all_steps = std::numeric_limits<std::int64_t>::max();
  static constexpr double no_time_limit = std::numeric_limits<double>::infinity();

  /// Splits and encodes the data and builds the network, or refuses the recipe. Where plan() is
  /// provisional so is that network, until advance() has chosen among the candidates. A call that
  /// commits to a network, such as set() or checkpoint(), ends the choice first, and an edit of a
  /// weight keeps the network that it was made to.
  Run(const Dataset& data, const Json& recipe, const RunOptions& options = {});
  /// Goes on from checkpoint() on the same data, with the checkpoint's recipe. `recipe` may raise
  /// `epochs`; its live settings are passed over, and any other that differs is refused.
  static Run resume(const Dataset& data, std::string_view checkpoint,
                    const Json& recipe = Json::object(), const RunOptions& options = {});
  Run(Run&&) noexcept;
  Run& operator=(Run&&) noexcept;
  ~Run();

  /// Trains for at most `steps` steps and about `seconds`. Returns whether there is more to do.
  bool advance(std::int64_t steps = all_steps, double seconds = no_time_limit);
  /// The next step as `Trace` in bindings/types: on `rows` of the data, or else the next batch.
  Json trace(std::span<const Row> rows, bool apply);
  /// Takes one step on each of `rows`, which come with their answers, and keeps the optimiser's
  /// state. Returns the loss on each, from just before its step.
  std::vector<double> learn(const Dataset& rows);
  /// Takes `LiveSettings` of bindings/types. A done or diverged run can then go on. The recipe
  /// keeps what they were in `earlierSettings`, and so still leads to the same weights.
  void set(const Json& settings);
  /// Goes back to the initial weights, to repeat the run with its changes of settings. One that
  /// was set after the last step holds from the start.
  void replay();
  /// Starts again with the last settings and another seed, by default the next. That deals another
  /// split, unless the recipe states `split.seed` or `keep_split` makes it do so.
  void reseed(std::optional<std::int64_t> seed = {}, bool keep_split = false);

  [[nodiscard]] const Json& recipe() const;
  /// The number of rows in each part: `{train, validation, test}`.
  [[nodiscard]] Json rows() const;
  /// `Progress` of bindings/types without its times. `state` is `ready`, `paused`, `done` or
  /// `diverged`.
  [[nodiscard]] Json progress() const;
  [[nodiscard]] std::vector<HistoryPoint> history() const;
  /// Throws the advice of a run that diverged, with the code `diverged`.
  void refuse_if_diverged() const;

  // These judge the weights as they are now, and refuse a part without rows.

  /// With `limit`, an evenly spread sample of at most that many rows.
  Outcomes outcomes(Part part, std::size_t limit = 0);
  /// What the network reads for some of a table's `rows` of outcomes(): [row][input].
  [[nodiscard]] std::vector<float> inputs(Part part, std::span<const Row> rows) const;
  /// `Scores` of bindings/types.
  Json scores(Part part, std::optional<float> threshold = {});
  /// `Curves` for `label` against the rest: by default the positive class, or else the first.
  Json curves(Part part, const std::optional<std::string>& label = {});
  /// `Calibration` for `label`. By default it is for the positive class, or else the likeliest.
  Json calibration(Part part, const std::optional<std::string>& label = {});
  /// `LayerStatistics[]`.
  Json statistics(int member = 0);
  /// `LayerSignals[]`.
  Json signals(int member = 0);
  /// The training loss over the grid of two weights that a `LandscapeRequest` gives: [y][x].
  std::vector<float> landscape(const Json& request);
  /// `Importance[]`, on the validation rows, largest first.
  Json importance();
  /// The name of the score to read first, which follows from the data alone.
  [[nodiscard]] std::string headline() const;
  /// `Report`.
  Json report();

  /// The model in training, to predict with or edit. It has no report, and the reference lasts
  /// until the next call on this run.
  Model& current();
  /// A copy of the model as it is now, with its report and extras.
  Model model();
  /// The same without a copy. The run cannot be used afterwards.
  Model finish() &&;
  /// A model file that resume() can also go on from. Without `with_base` it lacks the weights of a
  /// pretrained base, and serves only for that.
  std::string checkpoint(bool with_base = true);

  /// The same run with types, for the core's own use.
  [[nodiscard]] Training& training() { return *training_; }

 private:
  explicit Run(std::unique_ptr<Training> training);

  std::unique_ptr<Training> training_;
};

}  // namespace netling
