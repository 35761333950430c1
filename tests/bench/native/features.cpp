// Times each feature through the C++ interface, and prints seconds by feature as JSON.
// Arguments: the folder of inputs, the recipe with defaults, the five-epoch recipe, threads, and
// a regular expression that the wanted features match.
#include <chrono>
#include <iostream>
#include <regex>
#include <string>
#include <vector>

#include "netling.h"

int main(int argc, char** argv) try {
  using namespace netling;
  const std::vector<std::string> args(argv + 1, argv + argc);
  std::filesystem::current_path(args.at(0));
  const Json defaults = parse_recipe(args.at(1));
  const Json five_epochs = parse_recipe(args.at(2));
  const int threads = std::stoi(args.at(3));
  const std::regex wanted(args.at(4));

  Json times = Json::object();
  // For work that later features build on, which is done whether or not it is wanted.
  const auto need = [&](const char* feature, auto work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (std::regex_search(feature, wanted)) times[feature] = took.count();
    return result;
  };
  const auto time = [&](const char* feature, auto work) {
    if (std::regex_search(feature, wanted)) need(feature, work);
  };

  const Dataset data = need("read CSV", [] { return load_data("table.csv"); });
  time("read TSV", [] { return load_data("table.tsv"); });
  time("read aligned text", [] { return load_data("table.txt"); });
  time("read JSON", [] { return load_data("table.json"); });
  time("read JSON Lines", [] { return load_data("table.jsonl"); });
  time("read IDX", [] { return load_data("x.idx", "y.idx"); });
  time("read npy", [] { return load_data("x.npy", "y.npy"); });

  Json validated = five_epochs;
  validated["split"]["validation"] = 0.2;
  time("plan", [&] { return plan(data, defaults); });
  Run run = need("encode and build", [&] { return Run(data, validated); });
  time("train, defaults", [&] { return train(data, defaults, {.threads = threads}); });
  Model model =
      need("train, 5 epochs", [&] { return train(data, five_epochs, {.threads = threads}); });
  run.advance(100);
  time("evaluate", [&] { return run.scores(Part::train); });
  time("importance", [&] { return run.importance(); });
  time("5 folds",
       [&] { return cross_validate(data, five_epochs, {.threads = threads, .folds = 5}); });
  time("search", [&] { return search(data, five_epochs, {.threads = threads}); });

  time("predict one", [&] { return model.predict(load_data("one.csv")); });
  time("predict 100,000", [&] { return model.predict(load_data("100000.json")); });
  time("predict all", [&] { return model.predict(data); });
  time("score a file", [&] { return model.score(load_data("table.csv")); });
  const std::string bytes = need("save", [&] { return model.save(); });
  time("load", [&] { return Model::load(bytes); });
  std::cout << times;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
