#include "core/analysis/fields.h"

#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {

std::string valueOf(const Result& result, Field field) {
  const System& system = *result.system;
  switch (field) {
    case Field::Round: return result.round;
    case Field::Benchmark: return result.benchmark;
    case Field::Submitter: return result.submitter;
    case Field::Accelerator: return system.accelerator.model;
    case Field::Accelerators: return system.accelerators() ? std::to_string(*system.accelerators()) : "";
    case Field::Nodes: return system.text(SystemField::Nodes);
    case Field::Interconnect: return nameOf(system.interconnect);
    case Field::Division: return result.division;
    case Field::Category: return result.category;
    case Field::Origin: return nameOf(result.origin);
    case Field::Suite: return nameOf(result.suite);
    case Field::Precision: return result.precision;
    case Field::Status: return nameOf(result.status);
    case Field::Tag: return join(result.annotation.tags, ",");
    case Field::Source: return result.importPath.empty() ? std::string(catalogSource) : result.importPath;
    case Field::Framework: return system.described("framework");
    case Field::System: return system.id;
    case Field::Id: return std::to_string(result.id);
    case Field::Scenario: return result.scenario;
  }
  return "";
}

std::string fieldTitle(Field field) { return field == Field::Accelerators ? "Chips" : capitalized(nameOf(field)); }

std::string valueLabel(Field field, const std::string& value) {
  switch (field) {
    case Field::Round: return printable("v" + value);
    case Field::Benchmark: return printable(benchmarkTitle(value));
    case Field::Source:
      return value == catalogSource ? "Catalogue only" : printable(value.substr(value.rfind('/') + 1));
    default: return printable(value);
  }
}

std::string groupLabel(const Result& result, Field field) {
  const System& system = *result.system;
  const bool aboutChips = field == Field::Accelerator || field == Field::Accelerators;
  if (aboutChips && system.accelerators() == 0) return "CPU only";
  const std::string value = valueOf(result, field);
  if (value.empty()) return field == Field::Tag ? "No tag" : fieldTitle(field) + " unknown";
  if (field == Field::Accelerators) return countOf(*system.accelerators(), "chip");
  if (field == Field::Nodes) return countOf(*system.nodes, "node");
  return field == Field::System ? systemTitle(result) : valueLabel(field, value);
}

}  // namespace pitwall
