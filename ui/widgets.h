#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QTableWidget>
#include <QToolButton>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// Widgets that several pages set up the same way.
namespace pitwall {

/// A table view in which the user selects whole rows.
QTableView* newRowTable(const char* objectName, const QString& accessibleName, QAbstractItemModel* model);
void setUpRowTable(QTableView& table, const char* objectName, const QString& accessibleName, QAbstractItemModel* model);

/// A small read-only table of plain text. setTextRows fills it and resizes its columns to fit.
QTableWidget* newTextTable(const char* objectName, const QString& accessibleName, const QStringList& headings);
void setTextRows(QTableWidget& table, const QList<QStringList>& rows);

QLabel* newHeading(const QString& text);
QLineEdit* newLineField(const char* objectName, const std::string& text, const QString& placeholder);
/// A spin box for an optional count. Zero means that there is no value, and is displayed as `zeroText`.
QSpinBox* newCountBox(const char* objectName, std::optional<std::int64_t> value, std::int64_t maximum,
                      const QString& zeroText);

QAction* newAction(QObject* owner, const char* objectName, const QString& text, const QKeySequence& keys,
                   const std::function<void()>& onTriggered);

/// A button that triggers the action. It takes the action's object name, and follows its text and state.
QPushButton* newButtonFor(QAction* action);

/// A button that has no frame until the pointer is over it.
QToolButton* newFlatButton(const char* objectName, const QString& text);

/// File dialogs remember a separate folder for each use, so that a chart is not saved among the logs.
enum class FileUse { Import, Export, Recipe, Database, Post, Brand, Bundle };

/// A file dialog that deletes itself when it is closed.
QFileDialog* newFileDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode, FileUse use,
                           const std::function<void(const QStringList&)>& onChosen);

/// The placeholder for an empty page: one sentence, and buttons for the next steps.
QWidget* newEmptyState(const QString& text, const QList<QAction*>& actions);

QComboBox* newChoiceBox(const char* objectName, const std::vector<std::string>& choices);

/// Gives a dialog a title, an explanation, a form and buttons, and has it delete itself on closing.
QFormLayout* setUpFormDialog(QDialog& dialog, const QString& title, const QString& explanation,
                             const QString& acceptText);
QPushButton* acceptButtonOf(const QDialog& formDialog);

}  // namespace pitwall
