// Converts between a manifest and its JSON, with the keys of manifest_fields.h.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include "core/bundle/bundle_limits.h"
#include "core/bundle/manifest.h"
#include "core/bundle/manifest_checks.h"
#include "core/bundle/manifest_fields.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

using Json = nlohmann::json;
using SystemPtr = std::shared_ptr<const System>;

constexpr const char* manifestFormatName = "pitwall-bundle";

template <typename Value>
concept IsOptional = requires(Value value) { value.has_value(); };
template <typename Value>
concept IsMap = requires { typename Value::mapped_type; };
template <typename Value>
concept IsList = std::ranges::range<Value> && !IsMap<Value> && !std::same_as<Value, std::string>;

template <typename Value>
bool isWorthWriting(const Value& value) {
  if constexpr (IsOptional<Value>) return value.has_value();
  if constexpr (std::ranges::range<Value>) return !value.empty();
  return true;
}

template <typename Value>
Json encode(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return nameOf(value);
  } else if constexpr (std::is_arithmetic_v<Value> || std::same_as<Value, std::string>) {
    return value;
  } else if constexpr (std::same_as<Value, SystemPtr>) {
    return value->key;
  } else if constexpr (IsOptional<Value>) {
    return value ? encode(*value) : Json();
  } else if constexpr (IsMap<Value>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[encode(key).template get<std::string>()] = encode(item);
    return object;
  } else if constexpr (IsList<Value>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else if constexpr (std::same_as<Value, Evaluation>) {
    Json row = Json::array();
    manifest_fields::forEach(value, [&row](const char* /*key*/, const auto& member) {
      row.push_back(isWorthWriting(member) ? encode(member) : Json());
    });
    while (row.back().is_null()) row.erase(row.size() - 1);
    return row;
  } else {
    Json object = Json::object();
    manifest_fields::forEach(value, [&object](const char* key, const auto& member) {
      if (isWorthWriting(member)) object[key] = encode(member);
    });
    return object;
  }
}

/// Reads JSON into typed values, and says where a value is not what it should be. A missing key and a null leave the
/// default, and an unknown key is ignored.
class ManifestDecoder {
 public:
  BundleManifest decodeManifest(const Json& root) {
    std::vector<System> systems;
    decodeMember(root, "systems", systems);
    for (System& system : systems) {
      auto shared = std::make_shared<const System>(std::move(system));
      systems_[shared->key] = shared;
    }
    BundleManifest manifest;
    decode(root, manifest);
    return manifest;
  }

 private:
  struct Step {
    const char* key = nullptr;  ///< Null within a list.
    std::size_t index = 0;
  };

  [[noreturn]] void fail(const std::string& fault) const {
    std::string place;
    for (const auto& [key, index] : place_)
      place += key == nullptr ? fmt::format("[{}]", index) : fmt::format("{}{}", place.empty() ? "" : ".", key);
    throw malformedBundle(place + " " + fault);
  }

  void require(bool holds, const char* fault) const {
    if (!holds) fail(fault);
  }

  template <typename Value>
  void decodeAt(Step step, const Json& json, Value& value) {
    place_.push_back(step);
    if (!json.is_null()) decode(json, value);
    place_.pop_back();
  }

  template <typename Value>
  void decodeMember(const Json& object, const char* key, Value& value) {
    if (const auto found = object.find(key); found != object.end()) decodeAt({.key = key}, *found, value);
  }

  void decode(const Json& json, std::string& text) {
    require(json.is_string(), "is not text");
    text = json.get_ref<const std::string&>();
    if (text.size() > bundle_limits::textBytes)
      throw bundleOverLimit(fmt::format("{} MiB in one text", bundle_limits::textBytes >> 20));
  }

  void decode(const Json& json, bool& flag) {
    require(json.is_boolean(), "is not true or false");
    flag = json.get<bool>();
  }

  void decode(const Json& json, double& number) {
    require(json.is_number(), "is not a number");
    number = json.get<double>();
  }

  void decode(const Json& json, SystemPtr& system) {
    std::string key;
    decode(json, key);
    require(systems_.contains(key), "is not among the systems");
    system = systems_.at(key);
  }

  template <typename Value>
  void decode(const Json& json, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      std::string name;
      decode(json, name);
      const auto named = enumNamed<Value>(name);
      if (!named) {
        throw Error("The bundle uses the name \"" + printable(name.substr(0, 80)) + "\", which this Pitwall lacks.",
                    "Update Pitwall, and import it again.");
      }
      value = *named;
    } else if constexpr (std::is_integral_v<Value>) {
      const Count count = json.is_number_integer() ? asCount(json.get<double>()) : std::nullopt;
      require(count && std::in_range<Value>(*count), "is not a count");
      value = static_cast<Value>(*count);
    } else if constexpr (IsOptional<Value>) {
      decode(json, value.emplace());
    } else if constexpr (IsMap<Value> || IsList<Value>) {
      decodeItems(json, value);
    } else if constexpr (std::same_as<Value, Evaluation>) {
      require(json.is_array() && json.size() >= 2, "is not a point of a curve");
      std::size_t index = 0;
      manifest_fields::forEach(value, [&](const char* key, auto& member) {
        if (index < json.size()) decodeAt({.key = key}, json[index++], member);
      });
    } else {
      require(json.is_object(), "is not an object");
      manifest_fields::forEach(value, [&](const char* key, auto& member) { decodeMember(json, key, member); });
    }
  }

  template <typename Items>
  void decodeItems(const Json& json, Items& items) {
    require(IsMap<Items> ? json.is_object() : json.is_array(), IsMap<Items> ? "is not an object" : "is not a list");
    if (json.size() > bundle_limits::listEntries)
      throw bundleOverLimit(countOf(bundle_limits::listEntries, "result") + ", or as many entries in another list");
    std::size_t index = 0;
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
      if constexpr (IsMap<Items>) {
        typename Items::key_type key{};
        decode(Json(entry.key()), key);
        if (!entry->is_null()) decodeAt({.index = index++}, *entry, items[key]);
      } else {
        typename Items::value_type item{};
        decodeAt({.index = index++}, *entry, item);
        items.insert(items.end(), std::move(item));
      }
    }
  }

  std::map<std::string, SystemPtr> systems_;
  std::vector<Step> place_;
};

Json parseManifestJson(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(text.substr(0, error.byte), '\n') + 1;
    throw malformedBundle(fmt::format("line {} of {} is not JSON", line, manifestMember));
  } catch (const Json::exception&) {
    throw malformedBundle("its manifest has a number that is too large");
  }
}

void requireKnownVersion(const Json& root) {
  if (!root.is_object() || !root.contains("format") || root["format"] != manifestFormatName)
    throw malformedBundle("its manifest does not name the format");
  const auto version = root.find("version");
  if (version == root.end() || !version->is_number_unsigned() || *version == 0)
    throw malformedBundle("its manifest has no version");
  if (version->get<double>() > bundleFormatVersion) {
    throw Error(fmt::format("The bundle was written by a newer Pitwall (format {}; this one reads up to {}).",
                            version->dump(), bundleFormatVersion),
                "Update Pitwall, and import it again.");
  }
}

std::string compactJson(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Writes a member of the manifest. Each entry of a list gets a line, so that grep and diff are of use.
template <typename Value>
void appendManifestMember(std::string& text, const char* key, const Value& value) {
  text += fmt::format(",\n\"{}\": ", key);
  if constexpr (IsList<Value>) {
    text += '[';
    for (const char* separator = "\n"; const auto& item : value)
      text.append(std::exchange(separator, ",\n")).append(compactJson(encode(item)));
    text += ']';
  } else {
    text += compactJson(encode(value));
  }
}

}  // namespace

std::string manifestToJson(const BundleManifest& manifest) {
  std::string text = fmt::format("{{\"format\": \"{}\",\n\"version\": {}", manifestFormatName, bundleFormatVersion);
  manifest_fields::forEach(manifest,
                           [&text](const char* key, const auto& member) { appendManifestMember(text, key, member); });
  std::vector<System> systems;
  std::set<std::string> keys;
  for (const BundledResult& bundled : manifest.results) {
    const Result& result = bundled.result;
    if (!result.isCatalogued() && keys.insert(result.system->key).second) systems.push_back(*result.system);
  }
  appendManifestMember(text, "systems", systems);
  text += "}\n";
  manifestFromJson(text);
  return text;
}

BundleManifest manifestFromJson(std::string_view json) {
  requireManifestWithinLimits(json);
  const Json root = parseManifestJson(json);
  requireKnownVersion(root);
  BundleManifest manifest = ManifestDecoder().decodeManifest(root);
  enforceManifestRules(manifest);
  return manifest;
}

}  // namespace pitwall
