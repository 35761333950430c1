#include "data/problem/names.h"

#include <algorithm>
#include <string>

#include "data/characters.h"

namespace netling {
namespace {

constexpr std::string_view owner_words =
    "customer cust client user patient subject participant person student employee member account "
    "respondent speaker player driver session email borrower applicant "
    "kunde kunden patienten cliente usuario paciente";
constexpr std::string_view time_words =
    "year yr day week month quarter period time timestamp date datetime epoch unix utc hour minute "
    "second ms t ts dt at created updated modified";
constexpr std::string_view quantity_words =
    "age amount price cost value revenue sales income salary budget gross profit balance total "
    "volume population pop gdp size bytes area length height weight distance temperature duration "
    "count quantity qty dose score";

/// The words of a name, in lower case and parted by spaces: `customer id` for `CustomerID`.
std::string name_words(std::string_view name) {
  std::string words;
  char last = ' ';
  for (const char letter : name) {
    const bool starts_word = letter >= 'A' && letter <= 'Z' && last >= 'a' && last <= 'z';
    const bool is_part = is_letter(letter) || (letter & 0x80) != 0;
    if (starts_word || !is_part) words += ' ';
    if (is_part) words += letter;
    last = letter;
  }
  return std::string(trimmed(folded(words)));
}

/// True for one word such as `customerid` or `kundennummer`.
bool joins_owner_and_id(std::string_view word) {
  for (const std::string_view ending : {"id", "no", "nr", "num", "number", "nummer"}) {
    if (word.ends_with(ending) &&
        is_one_of(word.substr(0, word.size() - ending.size()), owner_words)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool name_has(std::string_view name, std::string_view words) {
  const std::string own = name_words(name);
  for (std::size_t start = 0; start < own.size();) {
    const std::size_t end = std::min(own.find(' ', start), own.size());
    const std::string_view word = std::string_view(own).substr(start, end - start);
    const bool is_plural = word.size() > 3 && word.ends_with('s');
    if (is_one_of(word, words) ||
        (is_plural && is_one_of(word.substr(0, word.size() - 1), words))) {
      return true;
    }
    start = end + 1;
  }
  return false;
}

bool names_an_id(std::string_view name) {
  const std::string words = name_words(name);
  const std::size_t space = words.rfind(' ');
  const std::string_view last = std::string_view(words).substr(space + 1);  // npos + 1 is 0
  if (is_one_of(last, "id uid uuid guid identifier pid mrn ssn iban isbn ref reference"))
    return true;
  if (joins_owner_and_id(last)) return true;
  if (space == std::string::npos) return false;
  const std::string_view before = std::string_view(words).substr(0, space);
  return (before == "id" && is_one_of(last, owner_words)) ||
         (is_one_of(last, "no nr nbr num number nummer key code hash") &&
          (is_one_of(before, owner_words) ||
           is_one_of(before, "id order invoice serial ticket case record phone ref reference")));
}

bool names_an_owner(std::string_view name) {
  return name_has(name, owner_words) || joins_owner_and_id(name_words(name));
}

bool names_only_an_owner(std::string_view name) {
  std::string words = name_words(name);
  if (words.ends_with(" name")) words.resize(words.rfind(' '));
  return is_one_of(words, owner_words);
}

bool names_a_text(std::string_view name) {
  return name_has(name,
                  "text title description desc comment review message msg body content summary "
                  "note remark feedback headline sentence question answer query tweet abstract "
                  "product item job position occupation keyword tag ingredient") &&
         !name_has(name, "author owner user by");
}

bool names_a_person(std::string_view name) {
  return name_has(name,
                  "name surname firstname lastname fullname username author owner passenger "
                  "contact address street email phone nom nombre nome nachname vorname adresse "
                  "姓名 氏名 名前 地址 住所") ||
         (names_only_an_owner(name) && !name_has(name, "subject"));
}

bool names_a_kind(std::string_view name) {
  return name_has(name, "type kind class category status group level segment region country state");
}

bool names_a_code(std::string_view name) {
  const std::string words = name_words(name);
  return is_one_of(std::string_view(words).substr(words.rfind(' ') + 1),
                   "code zip zipcode postal postcode postalcode plz pincode fips");
}

bool names_a_measure(std::string_view name) {
  return name_has(name, time_words) || name_has(name, quantity_words);
}

bool names_a_time(std::string_view name) {
  const std::string words = name_words(name);
  return is_one_of(words, time_words) || name_has(name, "timestamp date datetime unix");
}

bool names_an_origin(std::string_view name) {
  return name_has(name,
                  "birth birthday birthdate dateofbirth born dob geburtsdatum naissance nacimiento "
                  "built founded made manufactured manufacture expiry expires expiration");
}

}  // namespace netling
