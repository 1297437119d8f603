#pragma once

#include <map>

#include "core/brand/brand.h"
#include "core/posix/files.h"
#include "core/view/table_request.h"
#include "tests/support/published.h"

namespace pitwall::test {

/// A black mark on a transparent ground, four times as wide as it is tall.
inline constexpr const char* sampleLogo = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 50">)"
                                          R"(<circle cx="25" cy="25" r="20"/>)"
                                          R"(<rect x="60" y="10" width="130" height="30" fill="#00aa55"/></svg>)";

inline constexpr const char* sampleBrandText = R"(# Our look
submitter = "Dell"
palette = ["#d6303f", "#0a84c8"]  # red, blue
logo = "logo.svg"
source = "Acme <Labs>"
)";

inline std::string sampleFont() { return readFile(PITWALL_SOURCE_DIR "/resources/fonts/Inter-Bold.ttf").value(); }

inline Brand brandOf(const std::string& text,
                     const std::map<std::string, std::string>& files = {{"logo.svg", sampleLogo}}) {
  return parseBrand(text, "brand.toml", [&files](const std::string& name, std::size_t) { return files.at(name); });
}

inline BrandPtr sampleBrand(const std::string& more = "") {
  return std::make_shared<const Brand>(brandOf(sampleBrandText + more));
}

/// Training v5.1's results in Llama 2 70B LoRA, with further options.
inline View loraView(OptionValues options) {
  options.insert(options.end(), {{"suite", "training"}, {"round", "5.1"}, {"benchmark", "llama2_70b_lora"}});
  return viewFrom(options);
}

inline ChartSpec loraChart(const OptionValues& options, const BrandPtr& brand = nullptr) {
  const View view = loraView(options);
  return buildChart(view.chart, publishedResults().matching(view.filter),
                    {.published = [] { return pointersTo(publishedResults().results()); }, .brand = brand});
}

inline TableSpec loraTable(const OptionValues& options, const BrandPtr& brand = nullptr) {
  const View view = loraView(options);
  ResultSource source;
  return buildTable(tableRequestOf(view, {}, brand), publishedResults().matching(view.filter), source);
}

}  // namespace pitwall::test
