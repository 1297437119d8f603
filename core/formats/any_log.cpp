#include "core/formats/any_log.h"

#include "core/model/text.h"

namespace pitwall {
AnyLog readAnyLog(const ByteSource& source, const std::string& file) {
  // A tool's output is small, and is kept as it passes until the file shows itself to be something else.
  std::string text;
  bool keeps = true;
  const ByteSource keeping = [&, decoded = decodedText(source)](std::span<char> buffer) {
    const std::string_view chunk(buffer.data(), decoded(buffer));
    keeps = keeps && text.size() <= limits::toolOutputBytes && !contains(chunk, ":::MLL");
    if (keeps) text += chunk;
    return chunk.size();
  };
  AnyLog log{readTrainingLog(keeping, file)};
  if (log.training.markers > 0) return log;

  FileReport report(file);
  log.tool = {readNcclTests(text, file, report), readFioOutput(text, report), readLoadGenSummaries(text),
              contains(text, "GPU0") ? Topology::parse(text) : std::nullopt, report.take()};
  if (!keeps && log.tool.hasResults())
    throw Error("The file is over the limit of " + std::to_string(limits::toolOutputBytes >> 20) + " MiB for its kind.",
                "Remove NCCL's debug lines, or split it.");
  return log;
}

}  // namespace pitwall
