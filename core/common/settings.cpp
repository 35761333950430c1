#include "common/settings.h"

#include "common/json.h"

namespace netling {

bool Settings::has(std::string_view key) const { return value_->contains(key); }

Settings Settings::operator[](std::string_view key) const {
  const auto found = value_->find(key);
  if (found == value_->end()) refuse({"\"", key, "\" is missing."}, {"Resolve the recipe first."});
  return Settings(*found, join({place_, place_.empty() ? "" : ".", key}));
}

Settings Settings::operator[](int index) const {
  return Settings(value_->at(index), join({place_, "[", index, "]"}));
}

bool Settings::is_text() const { return value_->is_string(); }
bool Settings::is_number() const { return value_->is_number(); }
bool Settings::is_list() const { return value_->is_array(); }
int Settings::size() const { return static_cast<int>(value_->size()); }

std::string_view Settings::text() const { return value_->get_ref<const std::string&>(); }
bool Settings::flag() const { return value_->get<bool>(); }
double Settings::precise() const { return value_->get<double>(); }

void Settings::refuse(TextParts problem, TextParts remedy, const char* code) const {
  refuse_at(code, {place_.empty() ? "recipe" : place_.c_str()}, problem, remedy);
}

}  // namespace netling
