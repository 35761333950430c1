// The one parser of JSON in the core. The library's own takes quadratic time in an object's keys.

#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "common/json.h"
#include "common/lean.h"

namespace netling {
namespace {

/// Takes the library's SAX events. An object is made only when all its members are known.
class JsonBuilder {
 public:
  Json result() { return std::move(open_.front().values.front()); }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return begin(); }
  bool start_array(std::size_t /*size*/) { return begin(); }
  bool end_array() { return add(end().values); }

  bool key(std::string& name) {
    open_.back().keys.push_back(std::move(name));
    return true;
  }

  /// A repeated key keeps its first place and its last value.
  bool end_object() {
    Container members = end();
    Json::object_t object;
    object.reserve(members.keys.size());
    if (members.keys.size() <= few_keys) {
      for (std::size_t at = 0; at < members.keys.size(); ++at) {
        object[members.keys[at]] = std::move(members.values[at]);
      }
      return add(std::move(object));
    }
    leave_to_full_binary();
    std::unordered_map<std::string_view, Json*> places;
    for (std::size_t at = 0; at < members.keys.size(); ++at) {
      Json*& place = places[members.keys[at]];
      if (place == nullptr) place = &object.emplace_back(members.keys[at], nullptr).second;
      *place = std::move(members.values[at]);
    }
    return add(std::move(object));
  }

  template <class Exception>
  static bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                          const Exception& error) {
    leave_to_full_binary();
    throw error;
  }

 private:
  static constexpr std::size_t few_keys = 100;

  struct Container {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  bool add(Json value) {
    open_.back().values.push_back(std::move(value));
    return true;
  }
  bool begin() {
    open_.emplace_back();
    return true;
  }
  Container end() {
    Container last = std::move(open_.back());
    open_.pop_back();
    return last;
  }

  std::vector<Container> open_ = std::vector<Container>(1);
};

}  // namespace

Json parse_shallow_json(std::string_view text) {
  JsonBuilder builder;
  // Json::sax_parse would bring the readers of every binary format with it.
  const auto input = [&] {
    return nlohmann::detail::input_adapter(text.data(), text.data() + text.size());
  };
  nlohmann::detail::parser<Json, decltype(input())>(input()).sax_parse(&builder);
  return builder.result();
}

}  // namespace netling
