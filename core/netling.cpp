#include "netling.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <utility>
#include <vector>

#include "common/limits.h"
#include "compute/jobs.h"
#include "data/pictures/feature_table.h"
#include "model/pretrained.h"
#include "training/base_setup.h"
#include "training/procedure.h"
#include "training/search.h"

namespace netling {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string read_file(const std::filesystem::path& path, const char* code) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse(code, {"Cannot read ", path.string(), ": ", error.message(), "."});
  if (size > limits::file_bytes) {
    refuse(code::over_limit,
           {path.string(), " has ", size, " bytes, and the limit is ", limits::file_bytes, "."});
  }
  std::string bytes(size, '\0');
  const File file(std::fopen(path.string().c_str(), "rb"), std::fclose);
  if (!file || std::fread(bytes.data(), 1, bytes.size(), file.get()) != size) {
    refuse(code, {"Cannot read ", path.string(), ": ", std::strerror(errno), "."});
  }
  return bytes;
}

int checked_threads(int threads) {
  if (threads < 1)
    refuse(code::bad_argument, {"threads must be at least 1, but is ", threads, "."}, {},
           {"options.threads"});
  return std::min<int>(threads, limits::threads);
}

Context make_context(const Registry& registry, int threads) {
  threads = checked_threads(threads);
  return {registry, threads > 1 ? std::make_shared<ThreadPool>(threads) : nullptr};
}

void train_to_the_end(Run& run, std::optional<Stage> stage, const TrainOptions& options) {
  for (bool more = true; more;) {
    more = run.advance(Run::all_steps, options.on_progress ? 0.1 : Run::no_time_limit);
    if (!options.on_progress) continue;
    RunProgress progress = run.training().progress();
    if (stage) progress.stage = stage;
    options.on_progress(as_json(progress));
  }
}

/// web/engine/client/base/cache.ts writes to the same folder.
std::filesystem::path bases_folder() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (auto own = variable("NETLING_BASES"); !own.empty()) return own;
  const std::filesystem::path cache = variable("XDG_CACHE_HOME");
  return (cache.empty() ? variable("HOME") / ".cache" : cache) / "netling" / "bases";
}

std::string read_base_file(const BaseSettings& wanted) {
  if (wanted.file && wanted.file->find("://") == std::string::npos) {
    return read_file(*wanted.file, code::bad_model);
  }
  const std::filesystem::path kept = bases_folder() / (wanted.sha256.value_or("") + ".safetensors");
  if (std::error_code error; std::filesystem::exists(kept, error)) {
    return read_file(kept, code::bad_model);
  }
  const PublishedBase* const published = find_published_base(wanted.name.value_or(""));
  const std::string source =
      published != nullptr && published->sha256 == wanted.sha256
          ? join({"https://huggingface.co/", published->name, "/resolve/main/model.safetensors"})
          : wanted.file.value_or("its weights");
  refuse_at(code::bad_recipe, {"base"}, {"is not on this machine, and C++ downloads nothing."},
            {"Get ", source, ", and give its path as the base."});
}

OpenBase find_base(const Dataset& data, const BaseSettings& wanted, int threads) {
  const auto known = wanted.file ? nullptr : FeatureTable::find_extractor(data, wanted.key());
  if (known) return {wanted, known};
  return open_base(read_base_file(wanted), wanted, make_context({}, threads).pool);
}

/// The list of job(0), job(1), …, worked out on up to `threads` threads.
template <class Job>
auto in_parallel(int count, int threads, Job job) {
  std::vector<decltype(job(0))> results(count);
  ThreadPool pool(std::min(checked_threads(threads), count));
  run_jobs(&pool, count, [&](int index) { results[index] = job(index); });
  return results;
}

std::shared_ptr<const StartingPoint> start_of(const TrainOptions& options) {
  return options.from != nullptr ? starting_point(*options.from) : nullptr;
}

std::vector<Scores> train_folds(const Dataset& data, const Json& recipe, int count,
                                const TrainOptions& options) {
  const auto from = start_of(options);
  return in_parallel(count, options.threads, [&](int index) {
    Run run(data, recipe,
            {.context = {options.registry}, .fold = Fold{index, count}, .from = from});
    run.advance();
    run.refuse_if_diverged();
    return run.training().evaluator().scores(Part::test);
  });
}

}  // namespace

Dataset load_data(const std::filesystem::path& file, const std::filesystem::path& labels,
                  const ReadOptions& options) {
  std::string bytes = read_file(file, code::bad_data);
  if (is_array_file(bytes)) {
    return read_arrays(bytes, labels.empty() ? "" : read_file(labels, code::bad_data))
        .with_name(file.filename().string());
  }
  if (!labels.empty()) {
    refuse(code::bad_argument,
           {file.string(), " is a table, whose answers are one of its columns."},
           {"Leave the labels out, and name a target in the recipe."});
  }
  return read_table_or_text(std::move(bytes), options).with_name(file.filename().string());
}

Json prepare_base(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  if (options.from != nullptr) return recipe;  // which holds its own base
  const StatedRecipe given(recipe);
  if (!given.recipe.base) return recipe;
  check_base_use(data, given);
  const OpenBase base = find_base(data, *given.recipe.base, options.threads);
  const auto tested = static_cast<double>(options.test ? options.test->rows() : 0);
  const double total = static_cast<double>(data.rows()) + tested;
  const auto compute = [&](const Dataset& pictures, double before) {
    FeatureTable table(pictures, base.extractor, data.frame());
    for (double share = 0; share < 1;) {
      share = table.advance();
      if (!options.on_progress) continue;
      RunProgress progress;
      progress.stage = Stage::features;
      progress.stage_done = (before + share * static_cast<double>(pictures.rows())) / total;
      options.on_progress(as_json(progress));
    }
  };
  compute(data, 0);
  if (options.test) compute(*options.test, total - tested);
  Json resolved = recipe;
  resolved["base"] = write_base_settings(base.settings);
  return resolved;
}

Model train(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  const Json prepared = prepare_base(data, recipe, options);
  const Context context = make_context(options.registry, options.threads);
  Run run(data, prepared, {.context = context, .test = options.test, .from = start_of(options)});
  const auto folds = options.folds != 0 ? std::optional(options.folds) : std::nullopt;
  Procedure procedure(run, prepared, folds, options.refit);
  train_to_the_end(run, {}, options);
  for (std::optional<NextStage> next = procedure.proceed(run); next;) {
    std::vector<Scores> each;
    if (next->stage == Stage::folds) {
      each = train_folds(data, next->recipe, static_cast<int>(next->count), options);
    } else {
      train_to_the_end(run, next->stage, options);
    }
    next = procedure.proceed(run, std::move(each));
  }
  return procedure.finish(std::move(run));
}

Json cross_validate(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  const Json prepared = prepare_base(data, recipe, options);
  const int count = options.folds == 0 ? 10 : options.folds;
  check_folds(data, prepared, count, {.context = {options.registry}, .from = start_of(options)});
  return as_json(fold_scores(train_folds(data, prepared, count, options)));
}

Json search(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  if (options.from != nullptr) {
    refuse(code::bad_argument, {"A search tries other networks, so it cannot go on from a model."},
           {"Leave from out."}, {"options.from"});
  }
  const Json prepared = prepare_base(data, recipe, options);
  const Context context{options.registry};
  Search state =
      begin_search(Run(data, prepared, {.context = context, .test = options.test}).training());
  while (!state.next.empty()) {
    const std::vector<TrialResult> results =
        in_parallel(static_cast<int>(state.next.size()), options.threads, [&](int index) {
          Run run(data, state.next[index].recipe, {.context = context, .validation_only = true});
          run.advance();
          return trial_result(run.training());
        });
    state = continue_search(std::move(state), results);
  }
  return as_json(state.trials);
}

void save_model(const Model& model, const std::filesystem::path& file) {
  const std::string bytes = model.save();
  const std::string draft = join({file.string(), ".", std::random_device()(), ".part"});
  File out(std::fopen(draft.c_str(), "wbx"), std::fclose);
  const bool written = out &&
                       std::fwrite(bytes.data(), 1, bytes.size(), out.get()) == bytes.size() &&
                       std::fclose(out.release()) == 0;
  std::error_code error(written ? 0 : errno, std::generic_category());
  if (written) std::filesystem::rename(draft, file, error);
  if (written && !error) return;
  std::remove(draft.c_str());
  refuse(code::bad_argument, {"Cannot write ", file.string(), ": ", error.message(), "."});
}

Model load_model(const std::filesystem::path& file, const Registry& registry, int threads) {
  return Model::load(read_file(file, code::bad_model), make_context(registry, threads));
}

}  // namespace netling
