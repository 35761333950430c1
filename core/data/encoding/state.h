#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/encoder.h"
#include "data/encoding/array_scale.h"
#include "data/encoding/features.h"
#include "data/reading/lists.h"

namespace netling {

struct StepScale;

struct Encoder::State {
  Task task = Task::classification;
  bool match_case = false;
  Shape shape;

  /// A table's columns. Without any, the inputs are images or arrays, which `array` scales.
  std::vector<Feature> features;
  std::vector<Derived> derived;
  std::vector<ListLength> lists;  ///< Those of the training table.
  ArrayScale array;
  std::shared_ptr<const StepScale> steps;  ///< In place of `array`, for arrays that are sequences.
  /// How pictures are read, before they are scaled to `shape`. Models of version 1 have none.
  std::optional<Frame> picture;

  std::shared_ptr<const FittedBase> base;

  /// Each target's name, type and convention, and for regression its scaling.
  std::vector<Feature> targets;
  std::vector<std::string> target_names;
  std::vector<std::string> labels;

  std::shared_ptr<const Language> language;

  Notes notes;  ///< Of fitting; a model file keeps them in its report.
};

/// The column that holds a target: by name, or else among the answers that came with arrays.
const Column& answer_column(const Table& table, const Encoder::State& state, std::size_t target);

}  // namespace netling
