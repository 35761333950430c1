#include "training/handover.h"

#include <algorithm>

#include "data/encoding/state.h"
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

Model& with_intervals(Training& training) {
  Model& model = training.model();
  if (!model.extras().intervals) model.extras().intervals = fit_intervals(training);
  return model;
}

Handover::Handover(Training& training)
    : report(make_report(training)), lineage(lineage_of(training)) {
  with_background(training);
  extras = with_intervals(training).extras();
  report_intervals(training, report);
  extras.overview = std::make_shared<Overview>(make_overview(training, report));
}

void Handover::take_up_refit(Training& training) {
  lineage = lineage_of(training);
  extras.background = with_background(training).extras().background;
  const std::shared_ptr<const Intervals> own = with_intervals(training).extras().intervals;
  if (own) extras.intervals = own;
}

void Handover::give_to(Model& model) const {
  model.set_report(as_json(report));
  model.set_lineage(as_json(lineage));
  model.extras() = extras;
}

}  // namespace netling
