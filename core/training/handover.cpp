#include "training/handover.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/encoding/state.h"
#include "explanation/mixer.h"
#include "explanation/stand_ins.h"
#include "model/background.h"
#include "training/interval_fit.h"
#include "training/overview_fit.h"
#include "training/reporting.h"
#include "training/sampling.h"

namespace netling {

Model& with_background(Training& training) {
  Model& model = training.model();
  const TrainingData& data = training.data();
  if (model.extras().background || !can_have_background(model.encoder())) return model;
  const auto columns = static_cast<double>(model.encoder().state().features.size());
  const std::vector<Row> sample =
      spread_sample(data.setup.split.train, std::clamp(4e5 / columns, 320.0, 2048.0));
  model.extras().background = std::make_shared<FeatureRows>(
      make_stand_ins(model.encoder(), data.source, data.examples, sample));
  return model;
}

Model& with_typical(Training& training) {
  Model& model = with_background(training);
  if (!model.extras().background || !model.extras().typical.empty()) return model;
  const TrainingData& data = training.data();
  const double cost = model.members() * row_cost(model.network().graph().plan);
  const std::vector<Row> sample =
      spread_sample(data.setup.split.train, std::clamp(1e9 / cost, 1000.0, 10'000.0));
  const Predictions answers = model.evaluate(data.encoded, sample, model.answering()).predicted;
  std::vector<double> means(answers.width);
  for (std::size_t row = 0; row < answers.count; ++row) {
    for (std::size_t output = 0; output < means.size(); ++output) {
      means[output] += answer_at(answers, row, output) / static_cast<double>(answers.count);
    }
  }
  if (std::ranges::all_of(means, [](double mean) { return std::isfinite(mean); })) {
    model.extras().typical = std::move(means);
  }
  return model;
}

Model& with_intervals(Training& training) {
  Model& model = training.model();
  if (!model.extras().intervals) model.extras().intervals = fit_intervals(training);
  return model;
}

Handover::Handover(Training& training)
    : report(make_report(training)), lineage(lineage_of(training)) {
  training.model().extras().typical.clear();  // it may predate the choice of a temperature
  with_typical(training);
  extras = with_intervals(training).extras();
  report_intervals(training, report);
  extras.overview = std::make_shared<Overview>(make_overview(training, report));
}

void Handover::take_up_refit(Training& training) {
  lineage = lineage_of(training);
  extras.background = with_typical(training).extras().background;
  extras.typical = training.model().extras().typical;
  const std::shared_ptr<const Intervals> own = with_intervals(training).extras().intervals;
  if (own) extras.intervals = own;
}

void Handover::give_to(Model& model) const {
  model.set_report(as_json(report));
  model.set_lineage(as_json(lineage));
  model.extras() = extras;
}

}  // namespace netling
