#pragma once

#include <vector>

#include "data/encoding/row_encoder.h"
#include "model/decoding.h"
#include "model/model.h"

namespace netling {

/// Answers one row at a time, with the bits of Model::predict(), and allocates nothing to do so.
class RowPredictor {
 public:
  /// The model must outlive it, and RowEncoder must suit its encoder.
  explicit RowPredictor(Model& model);

  /// Holds the row.
  [[nodiscard]] RowEncoder& row() { return row_; }

  /// The answer, until the next call. Null for a row that Model::predict() has to answer or refuse.
  const Predictions* predict();

 private:
  struct Member {
    Executor executor;
    Value last;
    int outputs;
  };

  RowEncoder row_;
  const TaskType& task_;
  Decision decision_;
  Decoding decoding_;
  ThreadPool pool_{1};
  Pass pass_;
  std::vector<Member> members_;
  Predictions answer_;
  Predictions own_;  // of each member after the first
};

}  // namespace netling
