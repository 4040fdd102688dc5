#pragma once

// The menu and the pages' buttons ask for files in the same way.

#include <QFileDialog>
#include <QPushButton>

namespace pupil::ui {

using PathQuestion = std::function<QString(QWidget* parent)>;
using TextUse = std::function<void(const QString&)>;

/// Lets the widgets in a window find what is open, so that nothing that they save replaces it. `refuse` gets
/// the message when the user chooses such a file.
void guardSavesIn(QWidget& window, std::function<QStringList()> files, TextUse refuse);
/// In the widget's window: the inputs of requireUnprotected().
[[nodiscard]] QStringList filesInUse(const QWidget* widget);

/// Makes the button ask, and pass the path on unless the user cancels.
QPushButton* askingButton(QPushButton* button, const PathQuestion& ask, const TextUse& use);

// These give an empty text if the user cancels.
[[nodiscard]] QString askForImageFolder(const QString& near, QWidget* parent);
[[nodiscard]] QString askForFolderToCopyTo(QWidget* parent);
[[nodiscard]] QString askForTensorFile(const QString& title, QWidget* parent);
[[nodiscard]] QString askForModel(QWidget* parent);
[[nodiscard]] QString askForTableFile(const QString& title, const QString& near, QWidget* parent);
[[nodiscard]] QString askForTabularData(const QString& near, QWidget* parent); ///< To learn from.
/// The suggestion's extension is added to a name that has none. The caller checks that the file may go.
[[nodiscard]] QString askWhereToSave(const QString& title, const QString& suggestion, const QString& filter,
                                     QWidget* parent, QFileDialog::Options options = {});

// These also do if the file is one that nothing may replace, and tell the user so.
[[nodiscard]] QString askWhereToWrite(const QString& title, const QString& suggestion, const QString& filter,
                                      QWidget* parent);
[[nodiscard]] QString askWhereToSaveModel(QWidget* parent);
[[nodiscard]] QString askWhereToSaveLabels(QWidget* parent);
[[nodiscard]] QString askWhereToSavePredictions(QWidget* parent);
[[nodiscard]] QString askWhereToSaveReport(QWidget* parent);

} // namespace pupil::ui
