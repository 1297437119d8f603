// One libFuzzer target for each reader; the build picks it with FUZZED_READER. A crash, a sanitizer's report or
// a failed invariant is a finding. Error is not, because that is how a reader refuses an input.
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/analysis/checks.h"
#include "core/analysis/scoring.h"
#include "core/bundle/bundle_file.h"
#include "core/bundle/bundle_names.h"
#include "core/bundle/redactor.h"
#include "core/formats/archive.h"
#include "core/formats/csv.h"
#include "core/formats/dlio_summary.h"
#include "core/formats/endpoints_report.h"
#include "core/formats/live_log.h"
#include "core/formats/power_log.h"
#include "core/formats/system_file.h"
#include "core/formats/xlsx.h"
#include "core/formats/xlsx_package.h"
#include "core/ingest/any_log.h"
#include "core/ingest/inference_accuracy.h"
#include "core/ingest/inference_score.h"
#include "core/ingest/reader.h"
#include "core/ingest/run_builder.h"
#include "core/ingest/system_builder.h"
#include "core/ingest/table_results.h"
#include "core/model/text.h"
#include "core/posix/file_descriptor.h"

namespace pitwall::fuzz {

void require(bool invariant) {
  if (!invariant) std::abort();
}

void trainingLog(std::string_view input) {
  Result result{.round = "0.5", .benchmark = "maskrcnn"};
  Diagnostics diagnostics;
  for (Attempt& attempt : readTrainingLog(textSource(input), "").attempts) {
    result.runs.push_back(buildTrainingRun({"", std::move(attempt)}, result, diagnostics));
  }
  scoreTraining(result, rulesOf(result.benchmark));
  require(result.value.value_or(1) > 0);
  scoreWeakScaling(result, rulesOf("deepcam"));
  require(result.value.value_or(0) >= 0);
}

void liveLog(std::string_view input) { require(readLiveLog(input).steps.size() <= input.size()); }

void powerLog(std::string_view input) { readPowerLog(textSource(input), ""); }

void systemFile(std::string_view input) {
  const SystemFile file = readSystemFile(input, "");
  for (const auto& [name, text] : file.fields) require(validUtf8(text) == text);
  const auto id = file.fields.find("system_name");
  contradictionsIn(buildSystem("", id == file.fields.end() ? "" : id->second, file.fields, file.fields), file.fields,
                   "");
}

void scalingFile(std::string_view input) {
  const ScalingFile file = readScalingFile(input, "");
  require(file.factor ? *file.factor > 0 : !file.diagnostics.empty());
}

void csvTable(std::string_view input) {
  for (const CsvRow& row : readCsv(input, "").rows) require(!row.fields.empty());
}

void buildToolResults(const ToolOutput& output) {
  const Source source{.folder = "/a", .loose = true};
  SourceContents contents;
  addToolResults(output, "/a/b", source, {.topology = output.topology}, contents);
  for (const FullResult& full : contents.results) require(validUtf8(full.result.system->id) == full.result.system->id);
}

/// Covers every registered reader: those that recognize the input's text, and all that go by a file's name.
void toolOutput(std::string_view input) {
  const ToolOutput output = readAnyLog(textSource(input), "/a/b").tool;
  buildToolResults(output);
  if (output.topology) require(Topology::parse(output.topology->text()).has_value());
  for (const Reader* reader : allReaders()) {
    if (reader->matchesName == nullptr) continue;
    FileReport report("/a/b");
    if (reader->readText != nullptr) buildToolResults({.results = reader->readText(input, "/a/b", report)});
    if (reader->parse != nullptr) reader->parse(textSource(input), "/a/b");
  }
}

void loadGenFiles(std::string_view input) {
  const LoadGenLog log = readLoadGenLog(textSource(input), "detail");
  for (const char* scenario : {"Offline", "MultiStream"})
    require(scoreLoadGenTest(log, "", scenario, "").value.value_or(1) > 0);
  const LoadGenLog summary = readLoadGenLog(textSource(input), "summary");
  require(scoreLoadGenTest(summary, "", "SingleStream", "").value.value_or(1) > 0);
  accuracyReadingsIn(input, "llama2-70b");
  readPowerBetween(input, "01-01-2024 00:00:00.0", "01-01-2025 00:00:00.0");
}

void endpointsReport(std::string_view input) {
  if (contains(input, "accuracy_scores")) readEndpointsAccuracy(input);
  const LoadGenLog log = readEndpointsSummary(input);
  for (const char* scenario : {"Offline", "Interactive", "SingleStream"})
    require(scoreLoadGenTest(log, "6.1", scenario, "deepseek-r1").value.value_or(1) > 0);
}

void storageFiles(std::string_view input) {
  const DlioWorkload workload = workloadInOverrides(input);
  require(validUtf8(workload.model) == workload.model);
  for (const DlioRun& run : readStorageReport(input).runs) require(run.bytesPerSecond >= 0);
  const DlioRun run = readDlioSummary(input);
  require(run.bytesPerSecond >= 0 && run.hosts.value_or(1) > 0 && validUtf8(run.processor) == run.processor);
}

void figureTable(std::string_view input) {
  const FigureTable table = readFigureTable(input, "/a.csv", {});
  require(!table.rows.empty() || !table.diagnostics.empty());
  for (const FullResult& full : resultsOfTable(table, "/a.csv")) require(full.result.value >= 0);
}

/// A changed byte seldom survives a zip's checksum, so the input is also tried as a workbook's XML documents. They are
/// its first lines, in the order below.
void workbook(std::string_view input) {
  if (isWorkbook(input)) return figureTable(input);
  const std::vector<std::string> lines = split(input, '\n');
  XlsxParts parts;
  for (const char* path : {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/sharedStrings.xml",
                           "xl/worksheets/sheet1.xml"}) {
    if (const std::size_t index = parts.size(); index < lines.size()) parts[path] = lines[index];
  }
  const FileDescriptor file(::memfd_create("fuzzed", MFD_CLOEXEC));
  packXlsx(parts, file.get());
  figureTable(readAll(fileSource("/proc/self/fd/" + std::to_string(file.get())), limits::tableBytes));
}

/// A changed byte seldom survives a zip's checksum, so any other input is read as a manifest, and is redacted as a log.
void bundle(std::string_view input) {
  require(std::ranges::count(Redactor().redact(std::string(input)), '\n') == std::ranges::count(input, '\n'));
  const BundleManifest manifest = input.starts_with("PK") ? readBundleFile(input).manifest : manifestFromJson(input);
  require(isPlainName(manifest.name));
  for (const BundledResult& bundled : manifest.results) {
    const Result& result = bundled.result;
    require(result.origin != Origin::Verified && (!result.isCatalogued() || (!result.value && !result.key.empty())));
    require(result.path.empty() || isConfinedPath(result.path));
    checksOf(result);
  }
  for (const BundledPost& post : manifest.posts) {
    for (const std::string& file : post.files) require(isConfinedPath(post.folder) && isDocumentPath(file));
  }
  require(manifestFromJson(manifestToJson(manifest)).results.size() == manifest.results.size());
  for (const BundledRun& run : manifest.runs) {
    require(hasEnded(run.launch.status.state));
    validate(runSpecFromJson(run.specJson));
  }
}

void compressedText(std::string_view input) { readAll(decodedText(decompressed(textSource(input))), 1 << 20); }

}  // namespace pitwall::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  pitwall::fuzz::FUZZED_READER({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const pitwall::Error&) {
  return 0;
}
