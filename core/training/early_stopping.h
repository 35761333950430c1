#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "common/json.h"
#include "common/tensor.h"
#include "model/model_file.h"
#include "network/network.h"

namespace netling {

/// Follows the validation loss from epoch to epoch, and keeps the weights that had the lowest.
class EarlyStopping {
 public:
  /// `settings` is a resolved recipe's `earlyStopping` object.
  explicit EarlyStopping(const Json& settings);

  /// The last epoch that observe() was told of, and the best one, which is 0 before the first.
  [[nodiscard]] std::int64_t seen_epoch() const { return seen_epoch_; }
  [[nodiscard]] std::int64_t best_epoch() const { return best_epoch_; }
  [[nodiscard]] bool out_of_patience() const { return seen_epoch_ - gain_epoch_ >= patience_; }

  void observe(std::int64_t epoch, double loss, const Network& network);
  void restore_best(Network& network) const;
  /// Waits its full patience again from `epoch`, and keeps the best weights.
  void renew(std::int64_t epoch);

  /// As `training.earlyStopping`, and tensors named `best.…`.
  void save(ModelFile& file) const;
  void load(const ModelFile& file);

 private:
  std::int64_t patience_;
  double min_delta_;
  std::int64_t seen_epoch_ = 0;
  std::int64_t best_epoch_ = 0;
  std::int64_t gain_epoch_ = 0;  ///< When the loss last fell by more than `min_delta_`.
  double best_loss_ = std::numeric_limits<double>::max();
  double gain_loss_ = std::numeric_limits<double>::max();
  std::vector<Tensor> best_;
};

}  // namespace netling
