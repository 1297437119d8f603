#pragma once

#include <QPlainTextEdit>
#include <string>

class QSyntaxHighlighter;

namespace pitwall {

/// Edits a post's Markdown. Commands are set apart from the prose.
class PostEditor : public QPlainTextEdit {
  Q_OBJECT

 public:
  explicit PostEditor(QWidget* parent = nullptr);

  /// Unlike toPlainText(), this keeps no-break spaces.
  std::string markdown() const;
  /// Starts on another post, with the cursor at its end. It does not emit `edited`.
  void load(const std::string& markdown);
  /// Replaces all of the text, in a step that can be undone.
  void replaceAll(const std::string& markdown);
  /// Inserts a block behind the paragraph, table or block that has the cursor.
  void insertBlock(const std::string& markdown);
  /// Lines are counted from 1.
  void goToLine(std::size_t line);

 signals:
  void edited();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QSyntaxHighlighter* highlighter_;
  std::string lastText_;
};

}  // namespace pitwall
