#pragma once

#include <concepts>
#include <type_traits>

#include "core/bundle/manifest.h"

// The manifest's keys. Each function calls `visit(key, member)` for the members of one type, and serves both reading
// and writing. Within a version of the format, keys may be added, and none may change its meaning.
namespace pitwall::manifest_fields {

template <typename Value, typename Type>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Type>;

void forEach(MaybeConst<Parameter> auto& parameter, auto visit) {
  visit("name", parameter.name);
  visit("value", parameter.value);
  visit("defines_work", parameter.definesWork);
  visit("swept", parameter.isSwept);
}

/// There are very many of these, so each is written as a list in this order.
void forEach(MaybeConst<Evaluation> auto& point, auto visit) {
  visit("seconds", point.seconds);
  visit("value", point.value);
  visit("epoch", point.epoch);
  visit("samples", point.samples);
  visit("step", point.step);
  visit("metric", point.metric);
}

void forEach(MaybeConst<Run> auto& run, auto visit) {
  visit("file", run.file);
  visit("line", run.line);
  visit("start_ms", run.startMs);
  visit("duration_ms", run.durationMs);
  visit("outcome", run.outcome);
  visit("role", run.role);
  visit("value", run.value);
  visit("reached_target", run.reachedTarget);
  visit("samples", run.samples);
  visit("convergence_point", run.convergencePoint);
  visit("evaluation_ms", run.evaluationMs);
  visit("energy_joules", run.energyJoules);
}

void forEach(MaybeConst<RunDetail> auto& detail, auto visit) {
  visit("settings", detail.settings);
  visit("curve", detail.curve);
}

void forEach(MaybeConst<System> auto& system, auto visit) {
  visit("key", system.key);
  visit("id", system.id);
  visit("name", system.name);
  visit("platform", system.platform);
  visit("machine", system.machine);
  visit("nodes", system.nodes);
  visit("accelerators_per_node", system.acceleratorsPerNode);
  visit("accelerator_model", system.accelerator.model);
  visit("form_factor", system.accelerator.formFactor);
  visit("memory_gb", system.accelerator.memoryGb);
  visit("interconnect", system.interconnect);
  visit("inferred", system.inferred);
  visit("description", system.description);
}

/// A reference to a published result has none of these.
void forEachOfMeasurement(MaybeConst<BundledResult> auto& bundled, auto visit) {
  auto& result = bundled.result;
  visit("system", result.system);
  visit("fingerprint", result.fingerprint);
  visit("origin", result.origin);
  visit("round", result.round);
  visit("division", result.division);
  visit("category", result.category);
  visit("submitter", result.submitter);
  visit("benchmark", result.benchmark);
  visit("scenario", result.scenario);
  visit("preset", result.preset);
  visit("dataset", result.dataset);
  visit("precision", result.precision);
  visit("global_batch", result.globalBatch);
  visit("parameters", result.parameters);
  visit("metric", result.metric.name);
  visit("unit", result.metric.unit);
  visit("lower_is_better", result.metric.lowerIsBetter);
  visit("status", result.status);
  visit("value", result.value);
  visit("scaling_factor", result.scalingFactor);
  visit("energy_joules", result.energyJoules);
  visit("samples", result.samples);
  visit("readings", result.readings);
  visit("sweep", bundled.detail.sweep);
}

void forEach(MaybeConst<BundledResult> auto& bundled, auto visit) {
  auto& result = bundled.result;
  visit("id", result.id);
  visit("ref", result.ref);
  visit("former_refs", bundled.formerRefs);
  visit("suite", result.suite);
  visit("provenance", result.provenance);
  visit("catalog_key", result.key);
  if (!result.isCatalogued() || result.key.empty()) forEachOfMeasurement(bundled, visit);
  visit("path", result.path);
  visit("measured_at_ms", result.measuredAtMs);
  visit("runs", result.runs);
  visit("run_details", bundled.detail.runs);
  visit("settings", bundled.detail.settings);
  visit("warnings", bundled.detail.warnings);
  visit("result_id", result.annotation.publishedId);
  visit("note", result.annotation.note);
  visit("tags", result.annotation.tags);
  visit("corrections", bundled.corrections);
}

void forEach(MaybeConst<BundledRun> auto& run, auto visit) {
  auto& launch = run.launch;
  visit("id", launch.id);
  visit("result", launch.result);
  visit("spec", run.specJson);
  visit("folder", launch.folder);
  visit("created_ms", launch.createdMs);
  visit("sweep", launch.sweep);
  visit("label", launch.label);
  visit("coordinates", launch.coordinates);
  visit("state", launch.status.state);
  visit("message", launch.status.message);
  visit("warning", launch.status.warning);
  visit("repeats", launch.status.repeats);
  visit("repeats_done", launch.status.finished);
  visit("steps", launch.plannedSteps);
  visit("steps_done", launch.stepsDone);
  visit("device", launch.device);
  visit("precision", launch.loggedPrecision);
}

void forEach(MaybeConst<std::pair<std::string, std::string>> auto& option, auto visit) {
  visit("option", option.first);
  visit("value", option.second);
}

void forEach(MaybeConst<BundledView> auto& view, auto visit) {
  visit("name", view.name);
  visit("options", view.options);
}

void forEach(MaybeConst<BundledPost> auto& post, auto visit) {
  visit("folder", post.folder);
  visit("files", post.files);
  visit("id", post.id);
}

void forEach(MaybeConst<BundledCatalog> auto& catalog, auto visit) {
  visit("suite", catalog.suite);
  visit("first_id", catalog.firstId);
}

void forEach(MaybeConst<BundleManifest> auto& manifest, auto visit) {
  visit("name", manifest.name);
  visit("created_ms", manifest.createdMs);
  visit("written_by", manifest.writtenBy);
  visit("catalogs", manifest.catalogs);
  visit("results", manifest.results);
  visit("runs", manifest.runs);
  visit("views", manifest.views);
  visit("posts", manifest.posts);
  visit("brand", manifest.brandFiles);
}

}  // namespace pitwall::manifest_fields
