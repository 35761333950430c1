#include "common/error.h"

namespace netling {

void refuse(const char* code, TextParts problem, TextParts remedy, TextParts path) {
  const std::string advice = join(remedy);
  throw Error(code, join({join(problem), advice.empty() ? "" : " ", advice}), join(path), advice);
}

void refuse_at(const char* code, TextParts path, TextParts problem, TextParts remedy) {
  refuse(code, {join(path), ": ", join(problem)}, remedy, path);
}

}  // namespace netling
