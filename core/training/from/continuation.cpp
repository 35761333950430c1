#include "training/from/continuation.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "common/error.h"
#include "data/problem/splitter.h"
#include "data/row_hashes.h"
#include "data/wording.h"

namespace netling {
namespace {

/// A part for each row of the data that has one yet.
class RowParts {
 public:
  explicit RowParts(std::size_t rows) : parts_(rows) {}

  [[nodiscard]] std::optional<Part> of(Row row) const { return parts_[row]; }
  void set(std::span<const Row> rows, Part part) {
    for (const Row row : rows) parts_[row] = part;
  }
  void set(const Split& split) {
    set(split.train, Part::train);
    set(split.validation, Part::validation);
    set(split.test, Part::test);
  }
  [[nodiscard]] Split split_of(std::span<const Row> rows) const {
    Split split;
    for (const Row row : rows) {
      const Part part = parts_[row].value_or(Part::train);
      (part == Part::train  ? split.train
       : part == Part::test ? split.test
                            : split.validation)
          .push_back(row);
    }
    return split;
  }

 private:
  std::vector<std::optional<Part>> parts_;
};

Splitter with_seed(Splitter splitter, std::int64_t seed) {
  splitter.seed = static_cast<std::uint64_t>(seed);
  return splitter;
}

/// Deals cohorts one after another. A row joins the earlier rows of its group, wherever they are.
class CohortDealer {
 public:
  CohortDealer(const Splitter& splitter, std::size_t rows)
      : parts(rows), splitter_(&splitter), group_parts_(splitter.groups.size()) {}

  Split deal(const Cohort& cohort, std::span<const Row> rows) {
    parts.set(with_seed(*splitter_, cohort.seed).split(rows, cohort.validation, cohort.test));
    for (const Row& row : rows) {
      if (const std::optional<Part> part = of_group(row)) parts.set({&row, 1}, *part);
    }
    return parts.split_of(rows);
  }

  /// Makes the last deal stand, or another in its place.
  void keep(const CohortRows& cohort) {
    parts.set(cohort.dealt);
    for (const Row row : splitter_->groups.empty() ? std::span<const Row>() : cohort.rows) {
      if (splitter_->groups[row] >= 0) group_parts_[splitter_->groups[row]] = parts.of(row);
    }
  }

  [[nodiscard]] std::optional<Part> of_group(Row row) const {
    const bool has_group = !splitter_->groups.empty() && splitter_->groups[row] >= 0;
    return has_group ? group_parts_[splitter_->groups[row]] : std::nullopt;
  }

  RowParts parts;

 private:
  const Splitter* splitter_;
  std::vector<std::optional<Part>> group_parts_;
};

/// Takes the lineage's cohorts out of `rows`, as far as they are there.
std::vector<CohortRows> find_cohorts(const Lineage& lineage, std::span<const std::uint64_t> hashes,
                                     std::vector<Row>& rows) {
  std::vector<CohortRows> found;
  for (std::size_t place = 0; place < lineage.cohorts.size(); ++place) {
    const Cohort& cohort = lineage.cohorts[place];
    if (cohort.rows > std::ssize(rows)) continue;
    const auto count = static_cast<std::ptrdiff_t>(cohort.rows);
    const auto at = find_digest(hashes, rows, count, static_cast<std::uint32_t>(cohort.digest));
    if (!at) continue;
    const auto first = rows.begin() + static_cast<std::ptrdiff_t>(*at);
    found.push_back({cohort, place, {first, first + count}, {}});
    rows.erase(first, first + count);
  }
  return found;
}

/// The rows as a model reads them, as far as hash_rows() needs that.
Encoded encode_for_hashes(const Encoder& encoder, const Dataset& data) {
  if (data.kind() == Dataset::Kind::text) {
    refuse(code::bad_data,
           {"The model to go on from learns from rows, but this data was read as a text."},
           {"Load the file with kind \"table\"."});
  }
  if (data.kind() == Dataset::Kind::table) return encoder.encode_with_answers(data);
  Encoded encoded;
  encoded.notes = data.notes();
  encoder.encode_answers(data, encoded);
  return encoded;
}

/// The latest rows of a forecast are held out as ever, unless they were in an earlier part before.
Split latest_unlearnt(const Problem& problem, RowParts parts) {
  const Split& latest = problem.split();
  parts.set(latest.train, Part::train);
  for (const Part part : {Part::validation, Part::test}) {
    for (const Row& row : part == Part::test ? latest.test : latest.validation) {
      parts.set({&row, 1}, std::min(part, parts.of(row).value_or(part)));
    }
  }
  return parts.split_of(problem.rows());
}

/// A fold tests only on rows that the earlier model had no use of, and learns from all the others.
Split fold_of_unused(const Problem& problem, const CohortDealer& dealer, const Fold& fold) {
  std::vector<Row> unused;
  std::ranges::copy_if(problem.rows(), std::back_inserter(unused), [&](Row row) {
    return dealer.parts.of(row).value_or(dealer.of_group(row).value_or(Part::test)) == Part::test;
  });
  const std::vector<Split> folds =
      problem.splitter().folds(unused, fold.count, new_cohort(problem).validation);
  if (fold.index < 0 || fold.index >= fold.count) {
    refuse(code::bad_argument, {"There is no fold ", fold.index, " among ", fold.count, "."});
  }
  Split split = folds[fold.index];
  std::vector<Row> used;
  std::ranges::set_difference(problem.rows(), unused, std::back_inserter(used));
  split.train.insert(split.train.end(), used.begin(), used.end());
  std::ranges::sort(split.train);
  return split;
}

/// How many of `rows` are the same as a row that the earlier model trained on.
std::ptrdiff_t count_repeats(std::span<const CohortRows> cohorts,
                             std::span<const std::uint64_t> hashes,
                             std::span<const std::uint64_t> others, std::span<const Row> rows) {
  std::vector<std::uint64_t> learnt;
  for (const CohortRows& cohort : cohorts) {
    if (!cohort.place) continue;
    for (const Row row : cohort.dealt.train) learnt.push_back(hashes[row]);
  }
  std::ranges::sort(learnt);
  return std::ranges::count_if(
      rows, [&](Row row) { return std::ranges::binary_search(learnt, others[row]); });
}

/// Says what is known, and what is not, of whether the held-out rows are new to the model.
void note_overlap(Continuation& next, const Dataset& data, const Encoded& encoded,
                  const RunOptions& options) {
  const Lineage& lineage = options.from->lineage;
  std::size_t found = 0;
  std::size_t missed = lineage.cohorts.size();
  std::vector<Row> new_held;
  for (const CohortRows& cohort : next.cohorts) {
    if (cohort.place) {
      found += cohort.rows.size();
      --missed;
    } else {
      std::ranges::merge(cohort.dealt.validation, cohort.dealt.test, std::back_inserter(new_held));
    }
  }
  const std::size_t added = next.problem.rows().size() - found;
  add_note(next.notes,
           {"Training went on from an earlier model, with its scaling and categories."});
  if (found > 0) {
    add_note(next.notes, {"It had met ", found, " of these rows, and ", added,
                          " are new. None of those that it learnt from is held out."});
  }
  const bool is_unsure = missed > 0 || lineage.untraced > 0;
  if (is_unsure && !new_held.empty()) {
    add_note(next.notes,
             {found > 0 ? "Its other rows" : "The rows that it learnt from",
              " were not recognised here. If any of them are among these, they may be held out, "
              "and the scores then flatter."});
  }
  if (found == 0) return;
  const auto hashes = hash_rows(data, encoded, std::numeric_limits<std::size_t>::max());
  if (const std::ptrdiff_t count = count_repeats(next.cohorts, hashes, hashes, new_held)) {
    add_note(next.notes,
             {"The new held-out rows include ", count,
              " that are the same as rows that it learnt from, so the scores may flatter."});
  }
}

/// A separate test set may be what the earlier model was trained on.
void note_test_overlap(Continuation& next, const Dataset& test, const StartingPoint& from) {
  const Encoded encoded = encode_for_hashes(from.encoder, test);
  std::vector<Row> rows = encoded.answered;
  if (!find_cohorts(from.lineage, hash_rows(test, encoded), rows).empty()) {
    add_note(
        next.notes,
        {"The test set holds rows that the earlier model learnt from, so its scores flatter."});
  } else {
    add_note(
        next.notes,
        {"The test set's scores hold only if the earlier model learnt from none of its rows."});
  }
}

double share_of(const Continuation& next, const Lineage& lineage) {
  auto absent = static_cast<double>(lineage.untraced);
  for (const Cohort& cohort : lineage.cohorts) absent += static_cast<double>(cohort.rows);
  for (const CohortRows& own : next.cohorts) {
    if (own.place) absent -= static_cast<double>(own.rows.size());
  }
  const auto present = static_cast<double>(next.problem.rows().size());
  return present / (present + absent);
}

/// A text has no rows to recognise, so it is split as ever.
Continuation continue_on_text(const Dataset& data, const Json& recipe, const RunOptions& options) {
  Continuation next{Problem(data, recipe, options.from->encoder, {})};
  if (options.fold) static_cast<void>(next.problem.folds(options.fold->count));  // which refuses
  next.split = next.problem.split();
  const auto present = static_cast<double>(next.split.train.size());
  next.share = present / (present + static_cast<double>(options.from->lineage.untraced));
  add_note(next.notes,
           {"Training went on from an earlier model, with its alphabet.",
            next.split.validation.empty()
                ? ""
                : " If that model learnt from text that is held out here, the scores flatter."});
  return next;
}

}  // namespace

Cohort new_cohort(const Problem& problem) {
  const Json& shares = problem.settings()["split"];
  return {.seed = static_cast<std::int64_t>(problem.splitter().seed),
          .validation = shares["validation"],
          .test = shares["test"]};
}

std::int64_t check_of(std::span<const std::uint64_t> hashes, const Split& split) {
  return (digest_of(hashes, split.validation) + 3 * digest_of(hashes, split.test)) & 0xFFFU;
}

std::shared_ptr<const Continuation> continue_on(const Dataset& data, const Json& recipe,
                                                const RunOptions& options) {
  const StartingPoint& from = *options.from;
  if (from.encoder.language() != nullptr) {
    return std::make_shared<const Continuation>(continue_on_text(data, recipe, options));
  }
  const Encoded encoded = encode_for_hashes(from.encoder, data);
  Continuation next{Problem(from.encoder.with_own_names(data), recipe, from.encoder, encoded)};
  const Problem& problem = next.problem;
  const std::vector<std::uint64_t> hashes = hash_rows(data, encoded);

  CohortRows added{new_cohort(problem), {}, problem.rows(), {}};
  next.cohorts = find_cohorts(from.lineage, hashes, added.rows);
  CohortDealer dealer(problem.splitter(), data.rows());
  for (CohortRows& own : next.cohorts) {
    own.dealt = dealer.deal(own.cohort, own.rows);
    // In another order, the rows are known to be the same, but not which of them were held out.
    if (check_of(hashes, own.dealt) != own.cohort.check) {
      own.dealt = {own.rows, {}, {}};
      own.cohort.validation = own.cohort.test = 0;
      own.cohort.holders = 0;
    }
    dealer.keep(own);
  }

  if (options.fold) {
    next.split = fold_of_unused(problem, dealer, *options.fold);
    added.rows = next.split.train;
    std::erase_if(added.rows, [&](Row row) { return dealer.parts.of(row).has_value(); });
    added.dealt.train = added.rows;
  } else if (problem.is_forecast()) {
    next.split = latest_unlearnt(problem, dealer.parts);
    dealer.parts.set(next.split);
    added.dealt = dealer.parts.split_of(added.rows);
  } else {
    const Cohort asked = added.cohort;
    if (std::ssize(added.rows) < fewest_cohort_rows && !next.cohorts.empty()) {
      added.cohort.validation = added.cohort.test = 0;
    }
    added.dealt = dealer.deal(added.cohort, added.rows);
    const Split all = dealer.parts.split_of(problem.rows());
    if (asked.validation == 0) dealer.parts.set(all.validation, Part::train);
    if (asked.test == 0) dealer.parts.set(all.test, Part::train);
    next.split = dealer.parts.split_of(problem.rows());
  }
  if (!added.rows.empty()) next.cohorts.push_back(std::move(added));

  next.share = share_of(next, from.lineage);
  note_overlap(next, data, encoded, options);
  if (options.test && !options.fold) note_test_overlap(next, *options.test, from);
  return std::make_shared<const Continuation>(std::move(next));
}

std::vector<Split> Continuation::member_parts(int holders, int parts) const {
  std::vector<Split> each(parts);
  for (const CohortRows& own : cohorts) {
    if (!own.may_be_held_by(holders)) continue;
    std::vector<Split> folds;
    try {
      folds = with_seed(problem.splitter(), own.cohort.seed).folds(own.dealt.train, parts, 0);
    } catch (const Error&) {
      continue;  // it has fewer rows or groups than parts
    }
    for (int at = 0; at < parts; ++at) {
      std::ranges::set_intersection(folds[at].test, split.train, std::back_inserter(each[at].test));
    }
  }
  for (Split& part : each) {
    std::ranges::sort(part.test);
    std::ranges::set_difference(split.train, part.test, std::back_inserter(part.train));
  }
  return each;
}

}  // namespace netling
