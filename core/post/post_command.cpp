#include "core/post/post_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/chart/chart_registry.h"
#include "core/model/diagnostic.h"
#include "core/model/pasted_text.h"
#include "core/model/spelling.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// Appends what stands between the quote at `start` and its partner, and returns the partner's position.
std::size_t appendQuoted(std::string_view text, std::size_t start, std::string& word) {
  const char quote = text[start];
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == quote) return at;
    const bool escapes = quote == '"' && text[at] == '\\' && at + 1 < text.size();
    if (escapes && contains("\"\\$`", text.substr(at + 1, 1))) ++at;
    word += text[at];
  }
  throw Error(fmt::format("A quote ({}) is not closed.", quote), "Close it. For an apostrophe, use double quotes.");
}

std::vector<std::string> commandWords(std::string_view text) {
  std::vector<std::string> words;
  bool isInWord = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == ' ' || c == '\t' || c == '\n' || text.substr(at).starts_with("\\\n")) {
      isInWord = false;
    } else if (c == '#' && !isInWord) {
      at = std::min(text.find('\n', at), text.size());
    } else {
      if (!std::exchange(isInWord, true)) words.emplace_back();
      if (c == '\'' || c == '"') {
        at = appendQuoted(text, at, words.back());
      } else {
        words.back() += c == '\\' && at + 1 < text.size() ? text[++at] : c;
      }
    }
  }
  return words;
}

bool isOptionOf(const PostCommand& command, const ViewOption& option) {
  if (command.value) return isOptionOfValues(option);
  return option.use != (command.isTable ? ViewOption::Use::Chart : ViewOption::Use::Table);
}

void addViewOption(const std::string& flag, std::string value, PostCommand& command) {
  std::vector<std::string> flags;
  for (const ViewOption& option : viewOptions()) {
    if (!isOptionOf(command, option)) continue;
    flags.push_back("--" + option.name);
    if (flags.back() != flag) continue;
    if (!option.choices.empty()) value = lowercase(value);
    if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0)
      throw Error(fmt::format("{} cannot be \"{}\".", flag, printable(value)), chooseFrom(value, option.choices));
    try {
      View scratch;
      option.set(scratch, value);
    } catch (const Error& error) {
      throw Error(flag + ": " + error.cause(), error.nextStep());
    }
    command.options.emplace_back(option.name, value);
    return;
  }
  const std::string name = command.value ? "value" : (command.isTable ? "table" : "chart");
  throw Error(fmt::format("A {} in a post has no option {}.", name, printable(flag)),
              withSuggestion(flag, flags, "`pitwall " + name + " --help` lists the options."));
}

void addOption(const std::string& flag, const std::string& value, PostCommand& command) {
  // "Copy view as command" writes these. The post's export decides where its files go, and which database is read.
  if (flag == "-o" || flag == "--output" || flag == "--db") return;
  if (flag == "--brand")
    throw Error("A figure cannot have a brand of its own.", "Put a brand.toml into the post's folder instead.");
  if (flag == "--reruns") {
    command.followsReruns = lowercase(value) == "latest";
    if (!command.followsReruns && lowercase(value) != "all")
      throw Error("--reruns cannot be \"" + printable(value) + "\".", chooseFrom(value, {"latest", "all"}));
  } else if (flag == "--view" && !command.value) {
    command.savedView = value;
  } else if (flag == "--caption" && !command.value) {
    command.caption = printable(value);
  } else if (flag == "--alt" && !command.value) {
    command.altText = printable(value);
  } else {
    addViewOption(flag == "--color-by" ? "--colour-by" : flag, value, command);
  }
}

void setKind(const std::string& name, const std::string& kind, PostCommand& command) {
  std::vector<std::string> kinds = allChartNames();
  if (name != "chart") kinds = name == "table" ? allNames<TableKind>() : allNames<ValueKind>();
  if (std::ranges::count(kinds, kind) == 0) {
    throw Error(kind.empty() ? "The kind of " + name + " is missing."
                             : fmt::format("There is no {} \"{}\".", name, printable(kind)),
                chooseFrom(kind, kinds));
  }
  if (name == "value") {
    command.value = enumNamed<ValueKind>(kind);
  } else {
    command.options.emplace_back(name, kind);
  }
}

Error strayWord(const std::string& word) {
  const std::string cause = "\"" + printable(word) + "\" is not an option.";
  if (withPlainCharacters(word).starts_with('-') || word.starts_with("—"))
    return {cause, "An option starts with two hyphens, which an editor may have turned into a dash."};
  if (word == "chart" || word == "table" || word == "pitwall") return {cause, "Give each figure a block of its own."};
  return {cause, "Put straight quotes around a value that has spaces."};
}

/// Returns "--round 5.1" and so on, for the options of the view that the command takes.
std::vector<std::string> flagsOf(const View& view, const PostCommand& command) {
  std::vector<std::string> flags;
  for (const ViewOption& option : viewOptions()) {
    if (!isOptionOf(command, option)) continue;
    for (const std::string& value : option.get(view)) flags.push_back(flagText("--" + option.name, value));
  }
  if (command.followsReruns) flags.emplace_back("--reruns latest");
  return flags;
}

/// Returns a run of backticks that does not occur in the text.
std::string fenceAround(std::string_view text, std::size_t shortest) {
  std::string fence(shortest, '`');
  while (contains(text, fence)) fence += '`';
  return fence;
}

std::string fencedBlock(const std::string& command) {
  return fmt::format("{0}pitwall\n{1}\n{0}\n", fenceAround(command, 3), command);
}

}  // namespace

std::string PostCommand::key() const {
  std::vector<std::string> words;
  if (value) words.push_back("value " + nameOf(*value));
  for (const auto& [name, text] : options)
    words.push_back(name == "chart" || name == "table" ? fmt::format("{} {}", name, text)
                                                       : flagText("--" + name, text));
  if (!savedView.empty()) words.push_back(flagText("--view", savedView));
  if (followsReruns) words.emplace_back("--reruns latest");
  return join(words, " ");
}

bool isOptionOfValues(const ViewOption& option) {
  return option.use == ViewOption::Use::Filter || option.name == "pick" || option.name == "baseline" ||
         option.name == "compare" || option.name == "over";
}

PostCommand parsePostCommand(std::string_view text) {
  const std::vector<std::string> words = commandWords(text);
  std::size_t at = !words.empty() && words.front() == "pitwall" ? 1 : 0;
  const std::string name = at < words.size() ? words[at++] : "";
  if (name != "chart" && name != "table" && name != "value") {
    throw Error(
        name.empty() ? "The block is empty." : "\"" + printable(name) + "\" makes no figure.",
        withSuggestion(name, {"chart", "table"}, "Start with chart or table, as in: chart scaling --round 5.1"));
  }
  PostCommand command{.isTable = name == "table"};
  const std::string kind = at < words.size() && !words[at].starts_with('-') ? words[at++] : "";
  if (!kind.empty() || name == "value") setKind(name, kind, command);
  for (; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (!word.starts_with("--") && word != "-o") throw strayWord(word);
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      addOption(word.substr(0, equals), word.substr(equals + 1), command);
    } else if (at + 1 == words.size() || words[at + 1].starts_with("--")) {
      throw Error(printable(word) + " lacks its value.", "Add it, or remove the option.");
    } else {
      addOption(word, words[++at], command);
    }
  }
  if (kind.empty() && command.savedView.empty()) setKind(name, kind, command);
  return command;
}

std::string figureBlock(const View& view, bool followsReruns) {
  constexpr std::size_t longestLine = 100;
  const PostCommand command{.isTable = view.table.has_value(), .followsReruns = followsReruns};
  std::vector<std::string> lines{(view.table ? "table " : "chart ") + view.kindName()};
  for (const std::string& flag : flagsOf(view, command)) {
    if (lines.back().size() + flag.size() >= longestLine) lines.emplace_back(" ");
    lines.back() += " " + flag;
  }
  return fencedBlock(join(lines, "\n"));
}

std::string savedViewBlock(const std::string& name, bool isTable) {
  return fencedBlock((isTable ? "table " : "chart ") + flagText("--view", name));
}

std::string valueSpan(ValueKind kind, const View& view, bool followsReruns) {
  std::vector<std::string> words = flagsOf(view, {.value = kind, .followsReruns = followsReruns});
  words.insert(words.begin(), std::string(liveValuePrefix) + nameOf(kind));
  const std::string text = printable(join(words, " "));
  return fmt::format("{0}{1}{0}", fenceAround(text, 1), text);
}

}  // namespace pitwall
