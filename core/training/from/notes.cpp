#include "training/from/notes.h"

#include <algorithm>

#include "data/wording.h"

namespace netling {

void note_kept_start(Report& report, const Ensemble& ensemble) {
  const auto keeps_start = [](const auto& member) { return member->keeps_start(); };
  if (!std::ranges::all_of(ensemble.members(), keeps_start)) return;
  add_note(report.notes, {"No epoch did better than the earlier model on the rows that it was ",
                          "stopped on, so its weights were kept."});
}

void note_streamed(Report& report, std::int64_t rows) {
  report.edited = true;
  add_note(report.notes, {"The recipe does not reproduce this run, because it also learnt from ",
                          rows, rows == 1 ? " row" : " rows", " one by one.",
                          report.judged_part() == Part::train
                              ? ""
                              : " If any were among the held-out rows, the scores flatter."});
}

}  // namespace netling
