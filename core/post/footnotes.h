#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/result.h"

namespace pitwall {

/// The numbered footnotes of a post. All results of one round and division share a note, and so do all derived
/// figures. Notes are numbered from 1, in the order in which they are first needed.
class Footnotes {
 public:
  struct Note {
    std::string text;
    std::optional<std::size_t> ownNote{};  ///< Set instead of the text for a footnote that the author wrote.
  };

  /// Returns the numbers of the notes that cover these results and derived figures.
  std::vector<std::size_t> cite(const ResultPtrs& results, const std::string& derivedFigures);
  /// Returns the number of the note with this text.
  std::size_t remark(const std::string& text);
  std::size_t ownNote(std::size_t index);

  std::vector<Note> notes() const;
  /// The paragraphs that stand once at the end of the post, such as the trademark legend.
  std::vector<std::string> closing() const;

 private:
  struct Entry {
    Note note;
    ResultPtrs results{};
    std::vector<std::string> derivedFigures{};
  };

  std::size_t numberOf(const std::string& key);

  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> numbers_;
};

}  // namespace pitwall
