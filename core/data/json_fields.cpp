#include "data/json_fields.h"

#include <cmath>

#include "common/error.h"
#include "common/schema.h"

namespace netling {
namespace {

Json number_json(double number) {
  const bool whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

}  // namespace

const Json* field(const Json& object, std::string_view key) {
  if (!object.is_object()) return nullptr;
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
    if (name == key) return &value;
  }
  return nullptr;
}

const std::string& text_of(const Json& value) { return value.get_ref<const std::string&>(); }

double number_at(const Json& object, std::string_view key, double absent) {
  const Json* number = field(object, key);
  return number != nullptr ? number->get<double>() : absent;
}

std::string_view text_at(const Json& object, std::string_view key, std::string_view absent) {
  const Json* text = field(object, key);
  return text != nullptr ? text_of(*text) : absent;
}

bool flag_at(const Json& object, std::string_view key, bool absent) {
  const Json* flag = field(object, key);
  return flag != nullptr ? flag->get<bool>() : absent;
}

std::span<const Json> list_at(const Json& object, std::string_view key) {
  const Json* list = field(object, key);
  if (list == nullptr) return {};
  return list->get_ref<const Json::array_t&>();
}

void put(Json& object, std::string_view key, Json value) {
  if (object.is_null()) object = Json::object();
  object.get_ref<Json::object_t&>().emplace_back(std::string(key), std::move(value));
}

void put_text(Json& object, std::string_view key, std::string_view text) {
  put(object, key, std::string(text));
}

void put_number(Json& object, std::string_view key, double number) {
  put(object, key, number_json(number));
}

void put_flag(Json& object, std::string_view key, bool flag) { put(object, key, flag); }

void put_texts(Json& object, std::string_view key, std::span<const std::string> texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(text);
  put(object, key, std::move(list));
}

void put_numbers(Json& object, std::string_view key, std::span<const double> numbers) {
  Json list = Json::array();
  for (const double number : numbers) list.push_back(number_json(number));
  put(object, key, std::move(list));
}

Json resolve_as(const char* code, const Json& value, std::string_view schema,
                const std::string& place) {
  try {
    return resolve(value, parse_json(schema, code, "The schema"), place);
  } catch (const Error& error) {
    throw Error(code, error.what(), error.path(), error.remedy());
  }
}

}  // namespace netling
