// Writes a planned bundle, and reads its logs on the way.
#include "app/services/log_excerpt.h"
#include "app/services/output_file.h"
#include "app/sharing/share_plan.h"
#include "core/bundle/bundle_file.h"
#include "core/formats/archive.h"
#include "core/ingest/disk_tree.h"

namespace pitwall {
namespace {

void packLogs(const SharePlan& plan, BundleWriter& writer, const std::stop_token& stop) {
  const auto pack = [&](const std::string& member, const std::string& file, const ByteSource& raw) {
    const ByteSource stoppable = observed(raw, [&stop](std::size_t /*bytes*/) {
      if (stop.stop_requested()) throw Error("Sharing was cancelled.", "");
    });
    writer.add(member, plan.redactor.redacting(decodedText(decompressedIfNamedSo(stoppable, file))));
  };
  const auto naming = [](const std::string& file, const std::function<void()>& read) {
    try {
      read();
    } catch (const Error& error) {
      throw Error("No bundle was written, because of " + file + ". " + error.cause(), error.nextStep());
    }
  };
  // An archive is walked only once, however many logs it has.
  std::map<std::string, std::multimap<std::string, std::string>> membersByArchive;
  for (const auto& [member, file] : plan.logs) {
    if (const auto archive = archiveAround(file)) {
      membersByArchive[*archive].emplace(file, member);
    } else {
      naming(file, [&] { pack(member, file, fileSource(file)); });
    }
  }
  for (auto& [archive, members] : membersByArchive) {
    // It takes a second walk only if one log has two names in the bundle.
    while (!members.empty()) {
      const std::size_t left = members.size();
      naming(archive, [&] {
        forEachMember(archive, [&](const std::string& name, const ByteSource& contents) {
          if (const auto log = members.extract(memberPath(archive, name))) pack(log.mapped(), log.key(), contents);
        });
      });
      if (members.size() == left) {
        throw Error("No bundle was written, because " + members.begin()->first + " is no longer in its archive.",
                    "Import the archive again, or share without the logs.");
      }
    }
  }
}

}  // namespace

std::size_t writeBundle(const SharePlan& plan, const std::filesystem::path& file, const std::stop_token& stop) {
  checkOutputFile(file);
  BundleWriter writer(manifestToJson(plan.manifest));
  for (const auto& [member, contents] : plan.documents) writer.add(member, textSource(contents));
  packLogs(plan, writer, stop);
  const std::string bytes = writer.finish();
  writeOutputFile(file, bytes);
  return bytes.size();
}

}  // namespace pitwall
