#include "netling.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>
#include <random>
#include <thread>
#include <vector>

#include "common/limits.h"
#include "metrics/scores.h"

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
    refuse(code::bad_argument, {"threads must be at least 1, but is ", threads, "."});
  return std::min<int>(threads, limits::threads);
}

Context make_context(const Registry& registry, int threads) {
  threads = checked_threads(threads);
  return {registry, threads > 1 ? std::make_shared<ThreadPool>(threads) : nullptr};
}

Model train_once(const Dataset& data, const Json& recipe, const RunOptions& run_options,
                 const TrainOptions& options) {
  Run run(data, recipe, run_options);
  for (bool more = true; more;) {
    more = run.advance(Run::all_steps, options.on_progress ? 0.1 : Run::no_time_limit);
    if (options.on_progress) options.on_progress(run.progress());
  }
  run.refuse_if_diverged();
  return std::move(run).finish();
}

/// The list of job(0), job(1), …, worked out on up to `threads` threads.
Json::array_t in_parallel(int count, int threads, const std::function<Json(int)>& job) {
  Json::array_t results(count);
  std::vector<std::exception_ptr> errors(count);
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int index = next++; index < count; index = next++) {
      try {
        results[index] = job(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::thread> helpers;
  for (int i = 1; i < std::min(checked_threads(threads), count); ++i) helpers.emplace_back(work);
  work();
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return results;
}

}  // namespace

Dataset load_data(const std::filesystem::path& file, const std::filesystem::path& labels,
                  const ReadOptions& options) {
  const std::string bytes = read_file(file, code::bad_data);
  if (is_array_file(bytes)) {
    return read_arrays(bytes, labels.empty() ? "" : read_file(labels, code::bad_data));
  }
  if (!labels.empty()) {
    refuse(code::bad_argument,
           {file.string(), " is a table, whose answers are one of its columns. ",
            "Leave the labels out, and name a target in the recipe."});
  }
  return read_table(bytes, options);
}

Model train(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  const Context context = make_context(options.registry, options.threads);
  if (options.folds != 0) check_folds(data, recipe, options.folds);
  Model model = train_once(data, recipe, {.context = context, .test = options.test}, options);
  Json report = model.report();
  if (options.folds != 0) report["folds"] = cross_validate(data, recipe, options);
  if (options.refit) {
    model = train_once(data, refit_recipe(report), {.context = context}, options);
    report = refit_report(std::move(report));
  }
  model.set_report(std::move(report));
  return model;
}

Json cross_validate(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  const int count = options.folds == 0 ? 10 : options.folds;
  const Context context{options.registry};
  check_folds(data, recipe, count);
  return fold_scores(in_parallel(count, options.threads, [&](int index) {
    Run run(data, recipe, {.context = context, .fold = Fold{index, count}});
    run.advance();
    run.refuse_if_diverged();
    return run.scores(Part::test);
  }));
}

Json search(const Dataset& data, const Json& recipe, const TrainOptions& options) {
  const Context context{options.registry};
  Json state = begin_search(data, recipe, {.context = context, .test = options.test});
  while (!state["next"].empty()) {
    const Json& round = state["next"];
    const Json results =
        in_parallel(static_cast<int>(round.size()), options.threads, [&](int index) -> Json {
          Run run(data, round[index], {.context = context});
          run.advance();
          const Json end = run.progress();
          return end["state"] == "diverged" ? end["message"] : run.scores(Part::validation);
        });
    state = continue_search(std::move(state), results);
  }
  return state["trials"];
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
