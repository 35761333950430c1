#include "model/base_settings.h"

#include <algorithm>
#include <array>
#include <vector>

#include "bases/base.h"
#include "common/error.h"

namespace netling {
namespace {

[[noreturn]] void refuse_base_name(const std::string& name, const char* path) {
  const std::vector<std::string> names{"small", "large", "none"};
  refuse_at(code::bad_recipe, {path}, {"\"", name, "\" is not known."}, {suggest(name, names)});
}

BaseSettings base_from_text(const std::string& text) {
  if (find_published_base(text) != nullptr) return {.name = text, .sha256 = {}, .file = {}};
  // A bare word is far more likely a slip than the name of a file.
  if (text.find_first_of("./\\:") == std::string::npos) refuse_base_name(text, "base");
  return {.name = {}, .sha256 = {}, .file = text};
}

void check_checksum(const std::string& text) {
  if (text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string::npos) return;
  refuse_at(code::bad_recipe, {"base.sha256"}, {"is not 64 hexadecimal digits in lower case."},
            {"Give what sha256sum prints for the file, or leave it out."});
}

}  // namespace

const PublishedBase* find_published_base(std::string_view name) {
  // DINOv2 scores no better on pictures that are enlarged to 280, and takes 1.7 times as long.
  static const std::array<PublishedBase, 2> bases{
      {{"small", "timm/mobilenetv3_large_100.ra_in1k", "96f46a1c52932f27492dff66c72378eb99b443a7",
        "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85", 22'058'321, 224, 0.6F},
       {"large", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", 88'249'960, 224,
        0.15F}}};
  const auto found = std::ranges::find_if(
      bases, [&](const PublishedBase& base) { return base.alias == name || base.name == name; });
  return found == bases.end() ? nullptr : &*found;
}

std::string BaseSettings::key() const {
  if (file || !sha256) {
    refuse_at(code::bad_recipe, {"base"}, {"its file has not been opened."},
              {"Give the recipe that prepare_base returns."});
  }
  return join({*sha256, "-", unfreeze});
}

std::shared_ptr<const BaseSettings> read_base_settings(const Json& checked) {
  if (checked == "none") return nullptr;
  BaseSettings base =
      checked.is_string() ? base_from_text(checked) : read_json<BaseSettings>(checked);
  if (base.sha256) check_checksum(*base.sha256);
  if (!base.name && !base.file) {
    refuse_at(code::bad_recipe, {"base"}, {"has neither a name nor a file."},
              {"Give \"small\", \"large\", an address, or what loadBase gives for a file."});
  }
  if (base.name) {
    const PublishedBase* const published = find_published_base(*base.name);
    if (published == nullptr) refuse_base_name(*base.name, "base.name");
    base.name = published->name;
    if (!base.file && !base.sha256) base.sha256 = published->sha256;
    // Its first block and its pooling are not counted.
    if (const int most = find_base_type(published->name)->blocks - 2; base.unfreeze > most) {
      refuse_at(code::bad_recipe, {"base.unfreeze"},
                {"must be at most ", most, " for this base, but is ", base.unfreeze, "."});
    }
  }
  return std::make_shared<const BaseSettings>(std::move(base));
}

Json write_base_settings(const BaseSettings& settings) { return as_json(settings); }

}  // namespace netling
