#include "data/reading/heading.h"

#include <algorithm>

#include "data/reading/dates.h"
#include "data/reading/lists.h"
#include "data/reading/numbers.h"
#include "data/reading/sample.h"

namespace netling {
namespace {

/// A name on one line, with single spaces.
std::string tidy_name(std::string_view cell) {
  std::string name;
  for (const char letter : cell) {
    if (static_cast<unsigned char>(letter) > ' ') {
      name += letter;
    } else if (!name.ends_with(' ')) {
      name += ' ';
    }
  }
  return name;
}

/// Adds a lower level of a header to the names. A name that stands over several columns, repeated
/// or with blanks after it, is joined to theirs. Below any other is only a unit, or `Response`.
void add_level(std::vector<std::string>& names, const SampledRecord& level) {
  names.resize(std::max(names.size(), level.size));
  Dictionary distinct;
  std::vector<std::size_t> uses(names.size());
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool is_spanned = at > 0 && !level.cell(at).empty() && !level.cell(at - 1).empty();
    if (names[at].empty() && is_spanned) names[at] = names[at - 1];
    ++uses[distinct.add(names[at])];
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    const std::string name = tidy_name(level.cell(at));
    if (names[at].empty()) {
      names[at] = name;
    } else if (uses[distinct.find(names[at])] > 1 && !name.empty() && !name.ends_with("Response")) {
      names[at] += " - " + name;
    }
  }
}

/// A heading whose rows start at the record `first`, or after it when that is the header.
class HeadingBuilder {
 public:
  HeadingBuilder(const Sample& sample, std::size_t first) : sample_(&sample), next_(first) {
    Mentions titles;
    for (std::size_t index = 0; index < first; ++index) {
      titles.add({in_quotes(sample[index].cell(0)), " (line ", sample[index].line, ")"});
      if (index == 0) heading.lines.push_back(sample[index].cells);
    }
    titles.note(notes, "Left out the title above the table: ");
    heading.records = sample[first].index;
    heading.names.resize(std::max(sample.size, sample[first].cells.size()));
    heading.usual_width = sample.extent;
  }

  /// With `has_sign`, its first cell is the sign of a remark.
  void take_header(bool has_sign = false) {
    const std::size_t first = next_;
    const SampledRecord& top = take_record();
    heading.has_header = true;
    heading.names.clear();
    // R writes no name above its row names.
    if (top.size + 1 == sample_->extent && sample_->has_row_names(first)) {
      add_note(notes, {"The header is one name short, so the first column is taken as row names."});
      heading.names.emplace_back();
    }
    for (std::size_t at = has_sign ? 1 : 0; at < top.size; ++at) {
      std::string_view name = top.cell(at);
      if (at == 0 && name.starts_with("# ") && !name.starts_with("# of")) name.remove_prefix(2);
      heading.names.push_back(tidy_name(name));
    }
    heading.usual_width =
        std::min(heading.names.size(), std::max(sample_->extent, top.cells.size()));
  }

  /// False while a name is blank or repeated.
  [[nodiscard]] bool names_all() const {
    Dictionary distinct;
    distinct.add("");
    for (const std::string& name : heading.names) distinct.add(name);
    return distinct.size() > heading.names.size();
  }

  void take_lower_levels() {
    const std::size_t first = next_ - 1;
    while ((next_ == first + 1 || !names_all()) && sample_->has_level_below(next_ - 1)) {
      add_level(heading.names, take_record());
    }
    if (next_ == first + 1) return;
    if (sample_->names_index(next_)) {
      const SampledRecord& index = take_record();
      for (std::size_t at = 0; at < index.cells.size(); ++at) {
        heading.names[at] = tidy_name(index.cells[at]);
      }
    }
    add_note(notes, {"Lines ", (*sample_)[first].line, " to ", (*sample_)[next_ - 1].line,
                     " together name the columns."});
  }

  /// Only Qualtrics' rows are so surely no rows that a scored file loses them.
  void take_descriptions(bool is_scored) {
    for (int lines = 0; lines < 3 && next_ + 1 < sample_->count(); ++lines) {
      if (!sample_->is_from_qualtrics(next_) && (is_scored || !sample_->describes_columns(next_))) {
        return;
      }
      add_note(notes, {"Left out line ", take_record().line,
                       ", which has no values and looks like units or a second header."});
    }
  }

  Heading heading;
  Notes notes;

 private:
  const SampledRecord& take_record() {
    const SampledRecord& record = (*sample_)[next_++];
    heading.lines.push_back(record.cells);
    heading.records = record.index + 1;
    return record;
  }

  const Sample* sample_;
  std::size_t next_;
};

/// The heading that the looks of the first records suggest.
HeadingBuilder judge_heading(const Sample& sample, const ReadOptions& options) {
  const std::optional<bool> header = options.header;
  const std::size_t first = sample.skip_titles();
  // NumPy writes its header as a remark, `# x y`, whose sign then makes a cell of its own.
  const bool has_sign = first > 0 && sample[first - 1].cell(0) == "#" &&
                        sample[first - 1].size == sample.size + 1 && header.value_or(true) &&
                        !sample.is_header(first);
  HeadingBuilder built(sample, has_sign ? first - 1 : first);
  if (has_sign || header.value_or(sample.is_header(first))) {
    built.take_header(has_sign);
    if (!options.model_columns || !built.names_all()) built.take_lower_levels();
    built.take_descriptions(options.model_columns.has_value());
  } else if (!header) {
    add_note(built.notes, {"Line ", sample[first].line,
                           " looks like a row, so the columns are called column1, "
                           "column2, …. If it holds their names, set header to true."});
  }
  return built;
}

/// In a scored file the header is the record with most of the model's columns, however the rows
/// below it look. For a model that reads columns by their place, every row is one.
void follow_model(HeadingBuilder& built, const Sample& sample, const ReadOptions& options) {
  Table wanted;
  bool by_place = true;
  for (const std::string& name : *options.model_columns) {
    wanted.columns.emplace_back().name = name;
    const std::optional<std::string_view> list = list_of_part(name);
    if (list) wanted.columns.emplace_back().name = *list;
    by_place = by_place && is_place_name(list.value_or(name));
  }
  const ColumnFinder finder(wanted);
  const auto count_known = [&](const Heading& heading) {
    return std::ranges::count_if(heading.names,
                                 [&](const std::string& name) { return finder.find(name) >= 0; });
  };
  constexpr std::size_t most_titles = 30;
  auto most = count_known(built.heading);
  for (std::size_t first = 0; first < std::min(sample.count(), most_titles) &&
                              options.header.value_or(true) && most < std::ssize(wanted.columns);
       ++first) {
    for (const bool has_levels : {false, true}) {
      HeadingBuilder other(sample, first);
      other.take_header();
      if (has_levels) other.take_lower_levels();
      other.take_descriptions(true);
      if (count_known(other.heading) <= most) continue;
      most = count_known(other.heading);
      built = std::move(other);
    }
  }
  if (most > 0 || !by_place || options.header.value_or(false)) return;

  std::size_t first = 0;
  while (first + 1 < sample.count() && sample[first].size < sample.extent &&
         !is_value(sample[first].cell(0))) {
    ++first;
  }
  // Words all along are the names of other columns, for which the model will refuse the file.
  const bool is_named = sample.extent > 1 && sample.words_over_values(first) == sample.extent;
  if (!is_named || !built.heading.has_header) built = HeadingBuilder(sample, first);
}

}  // namespace

std::size_t extent_of(const Record& record) {
  std::size_t extent = record.cells.size();
  while (extent > 0 && record.cells[extent - 1].empty()) --extent;
  return extent;
}

bool is_ruled_line(const Record& record) {
  bool has_rule = false;
  for (const std::string_view cell : record.cells) {
    for (const char letter : cell) {
      if (letter != '-' && letter != '=' && letter != '+' && letter != ':' && letter != ' ') {
        return false;
      }
    }
    has_rule = has_rule || (cell.size() >= 3 && cell.find_first_of("-=") != std::string_view::npos);
  }
  return has_rule;
}

std::size_t commonest_count(std::span<const std::size_t> counts) {
  std::size_t best = 0;
  std::ptrdiff_t most = 0;
  for (const std::size_t count : counts) {
    const std::ptrdiff_t times = std::ranges::count(counts, count);
    if (times > most || (times == most && count > best)) {
      most = times;
      best = count;
    }
  }
  return best;
}

bool is_value(std::string_view cell) {
  return read_number(cell).is_number() || read_date(cell).is_date();
}

Heading find_heading(RecordReader& reader, const ReadOptions& options, Notes& notes) {
  const Sample sample(reader);
  HeadingBuilder built = judge_heading(sample, options);
  if (options.model_columns) follow_model(built, sample, options);
  for (std::string& note : built.notes) notes.push_back(std::move(note));
  for (const std::size_t at : sample.value_columns) {
    if (at < built.heading.names.size()) built.heading.value_columns.push_back(at);
  }
  return std::move(built.heading);
}

}  // namespace netling
