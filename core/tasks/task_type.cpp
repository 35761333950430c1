#include "tasks/task_type.h"

#include <algorithm>

namespace netling {

void TaskType::add_answers(Outcomes& outcomes, const Encoded& encoded) const {
  const std::size_t width = outcomes.predicted.width;
  outcomes.values.resize(outcomes.rows.size() * width);
  for (std::size_t at = 0; at < outcomes.rows.size(); ++at) {
    std::copy_n(&encoded.actual[outcomes.rows[at] * width], width, &outcomes.values[at * width]);
  }
}

const TaskType& task_type(Task task) {
  switch (task) {
    case Task::regression:
      return regression_task();
    case Task::multi_label:
      return multi_label_task();
    case Task::language:
      return language_task();
    case Task::reconstruction:
      return reconstruction_task();
    case Task::classification:
      break;
  }
  return classification_task();
}

}  // namespace netling
