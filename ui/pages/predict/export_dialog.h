#pragma once

#include "core/jobs/job_runner.h"
#include "core/vision/classifier.h"

#include <QDialog>

class QComboBox;
class QPlainTextEdit;
class QSpinBox;
class QTabWidget;

namespace pupil::ui {

class Notice;

/// Exports a model, and shows how to use the file. It deletes itself when closed, which cancels an export.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    ExportDialog(Classifier classifier, QWidget* parent);
    void exportTo(const QString& path);

private:
    [[nodiscard]] bool isOnnx() const;
    [[nodiscard]] std::optional<int> batchSize() const;
    [[nodiscard]] QString suggestion() const;
    void showLines(const QString& path);

    Classifier m_classifier;
    QComboBox* m_kind;
    QSpinBox* m_batch;
    QTabWidget* m_languages;
    QPlainTextEdit* m_python;
    QPlainTextEdit* m_cpp;
    Notice* m_outcome;
    Notice* m_problem;
    JobRunner m_writer{this};
};

} // namespace pupil::ui
