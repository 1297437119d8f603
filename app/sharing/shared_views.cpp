#include "app/sharing/shared_views.h"

#include <algorithm>
#include <ranges>

#include "app/posts/post_files.h"
#include "app/services/saved_views.h"
#include "core/model/diagnostic.h"
#include "core/model/result_ref.h"
#include "core/model/text.h"
#include "core/post/markdown.h"
#include "core/post/post_command.h"

namespace pitwall {
namespace {

bool filtersBySweep(const Filter& filter) {
  return std::ranges::any_of(filter.chosen(Field::Tag),
                             [](const std::string& tag) { return tag.starts_with(sweepTagPrefix); });
}

/// The fields of a filter that refs have to stand in for.
std::set<Field> localFieldsOf(const Filter& filter) {
  std::set<Field> fields;
  const auto isImport = [](const std::string& source) { return source != catalogSource; };
  if (std::ranges::any_of(filter.chosen(Field::Source), isImport)) fields.insert(Field::Source);
  if (filtersBySweep(filter)) fields.insert(Field::Tag);
  if (!filter.chosen(Field::Id).empty()) fields.insert(Field::Id);
  return fields;
}

std::string textOfFigure(const PostCommand& command) {
  const std::string key = command.key();
  const char* start = command.isTable ? "table" : "chart";
  return joinNonEmpty(
      {key.starts_with("--") ? start : "", key, command.caption.empty() ? "" : flagText("--caption", command.caption),
       command.altText.empty() ? "" : flagText("--alt", command.altText)},
      " ");
}

/// Replaces the command in a figure's block, which may be indented or quoted. Lines of comment stay.
void replaceCommand(std::vector<std::string>& lines, const PostItem& figure, const std::string& command) {
  const std::string& fence = lines.at(figure.line - 1);
  std::string margin = fence.substr(0, fence.find_first_of("`~"));
  std::ranges::replace_if(margin, [](char letter) { return letter != '>' && letter != '\t'; }, ' ');
  std::vector<std::string> block;
  for (const std::string& line : split(figure.text, '\n')) {
    if (trimmed(line).starts_with('#')) block.push_back(margin + line);
  }
  for (const std::string& line : split(command, '\n')) block.push_back(margin + line);
  const auto first = lines.begin() + static_cast<std::ptrdiff_t>(figure.line);
  const auto last = first + std::min(std::ranges::count(figure.text, '\n'), lines.end() - first);
  lines.insert(lines.erase(first, last), block.begin(), block.end());
}

}  // namespace

std::optional<View> portableView(const View& view, Explorer& explorer, Database& database) {
  View portable = view;
  if (const std::set<Field> fields = localFieldsOf(view.filter); !fields.empty()) {
    std::set<std::string> refs;
    for (const Result* result : explorer.chosenBy(view)) refs.insert(result->ref);
    if (refs.empty()) return std::nullopt;
    for (const Field field : fields) portable.filter.values.erase(field);
    portable.filter.values[Field::Ref] = std::move(refs);
  }
  portable = withRefs(std::move(portable), database);
  // The ids that are left are those of deleted results, and would name others in another database.
  portable.picked.clear();
  portable.baseline = 0;
  return portable.hasPicks() == view.hasPicks() ? std::optional(portable) : std::nullopt;
}

std::set<ResultId> resultsOfView(const View& view, Explorer& explorer, Database& database) {
  const ResultPtrs results = explorer.chosenBy(view);
  const Drawing drawing = explorer.draw(view, database);
  std::set<ResultId> ids(drawing.author().cited.begin(), drawing.author().cited.end());
  const Baseline baseline(*explorer.snapshot(), view.baseline);
  if (baseline.pinned() != nullptr) ids.insert(baseline.pinned()->id);
  for (const Result* result : results) {
    ids.insert(result->id);
    if (const Result* counterpart = baseline.counterpartOf(*result)) ids.insert(counterpart->id);
  }
  std::erase_if(ids, [&explorer](ResultId id) { return explorer.snapshot()->find(id) == nullptr; });
  return ids;
}

void renameViewsInPost(TextMap& files, const std::string& post, const TextMap& newNames) try {
  std::string& text = files.at(post);
  if (newNames.empty() || text.size() > maxPostBytes || validUtf8(text) != text || contains(text, "\r")) return;
  std::vector<std::string> lines = split(text, '\n');
  TextMap newKeys;
  const PostOutline outline = outlineOfPost(text);
  // From the end, so that the earlier blocks keep their line numbers.
  for (const PostItem& item : outline.items | std::views::reverse) {
    if (item.kind != PostItem::Kind::Figure) continue;
    PostCommand command = parsePostCommand(item.text);
    const auto name = newNames.find(std::string(trimmed(printable(command.savedView))));
    if (name == newNames.end()) continue;
    std::string& newKey = newKeys[command.key()];
    command.savedView = name->second;
    newKey = command.key();
    replaceCommand(lines, item, textOfFigure(command));
  }
  const auto record = files.find(recordPathOf(post).string());
  if (newKeys.empty()) return;
  text = join(lines, "\n");
  if (record == files.end()) return;
  FigureRecord renamed;
  for (const auto& [key, shown] : parseFigureRecord(record->second))
    renamed[newKeys.contains(key) ? newKeys.at(key) : key] = shown;
  record->second = recordJson(renamed);
} catch (const Error&) {
  return;
}

}  // namespace pitwall
