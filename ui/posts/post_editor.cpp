#include "ui/posts/post_editor.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include "ui/qt_text.h"
#include "ui/theme.h"

namespace pitwall {
namespace {

/// The state of a line that is inside a fenced block, or opens one.
constexpr int inFence = 1;

class PostHighlighter : public QSyntaxHighlighter {
 public:
  explicit PostHighlighter(QPlainTextEdit& editor) : QSyntaxHighlighter(editor.document()), editor_(editor) {}

 protected:
  void highlightBlock(const QString& text) override {
    const auto length = static_cast<int>(text.size());
    const bool wasInFence = previousBlockState() == inFence;
    const bool isFence = text.trimmed().startsWith("```") || text.trimmed().startsWith("~~~");
    setCurrentBlockState(wasInFence != isFence ? inFence : 0);
    QTextCharFormat command;
    command.setForeground(editor_.palette().link());
    command.setFont(chartFont(12));
    if (wasInFence || isFence) return setFormat(0, length, command);
    if (text.startsWith('#')) setFormat(0, length, chartFont(15, true));
    static const QRegularExpression liveValue("`pitwall value [^`]*`");
    for (const QRegularExpressionMatch& match : liveValue.globalMatch(text))
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), command);
  }

 private:
  QPlainTextEdit& editor_;
};

}  // namespace

PostEditor::PostEditor(QWidget* parent) : QPlainTextEdit(parent), highlighter_(new PostHighlighter(*this)) {
  setObjectName("postEditor");
  setAccessibleName(tr("Text of the post"));
  setFrameShape(QFrame::NoFrame);
  setTabChangesFocus(true);
  setFont(chartFont(14));
  document()->setDocumentMargin(14);
  // The highlighter's work counts as a change of the text too.
  connect(this, &QPlainTextEdit::textChanged, this, [this] {
    if (std::string text = markdown(); text != lastText_) {
      lastText_ = std::move(text);
      emit edited();
    }
  });
}

std::string PostEditor::markdown() const {
  return document()
      ->toRawText()
      .replace(QChar::ParagraphSeparator, '\n')
      .replace(QChar::LineSeparator, '\n')
      .toStdString();
}

void PostEditor::load(const std::string& markdown) {
  const QSignalBlocker quiet(this);
  setPlainText(qtText(markdown));
  lastText_ = this->markdown();
  moveCursor(QTextCursor::End);
  verticalScrollBar()->setValue(0);
}

void PostEditor::replaceAll(const std::string& markdown) {
  const int position = textCursor().position();
  const int scrolled = verticalScrollBar()->value();
  QTextCursor cursor(document());
  cursor.select(QTextCursor::Document);
  cursor.insertText(qtText(markdown));
  cursor.setPosition(std::min(position, cursor.position()));
  setTextCursor(cursor);
  verticalScrollBar()->setValue(scrolled);
}

void PostEditor::insertBlock(const std::string& markdown) {
  const auto isBreak = [](const QTextBlock& line) {
    return line.text().trimmed().isEmpty() && line.userState() != inFence;
  };
  QTextBlock line = textCursor().block();
  while (!isBreak(line) && line.next().isValid()) line = line.next();
  QTextCursor cursor(line);
  cursor.movePosition(QTextCursor::EndOfBlock);
  cursor.insertText((isBreak(line) ? "\n" : "\n\n") + qtText(markdown));
  setTextCursor(cursor);
}

void PostEditor::goToLine(std::size_t line) {
  const QTextBlock block = document()->findBlockByNumber(static_cast<int>(line) - 1);
  if (!block.isValid()) return;
  setTextCursor(QTextCursor(block));
  centerCursor();
  setFocus();
}

void PostEditor::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) highlighter_->rehighlight();
}

}  // namespace pitwall
