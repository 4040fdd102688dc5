#pragma once

#include "core/jobs/job_runner.h"
#include "core/task/predictor.h"
#include "ui/widgets/notice.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTabWidget>

namespace pupil::ui {

/// Asks where a model will run, exports it for that, and then shows how to use the file. It deletes itself
/// when closed, which cancels an export.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    ExportDialog(PredictorPointer model, const QString& name, QWidget* parent);

    void exportTo(const QString& path);
    [[nodiscard]] QString fileName() const; ///< That it suggests.

private:
    enum Target { Program, Browser, OpenCv, Device, Pupil, PyTorch };

    [[nodiscard]] QWidget* makeTargets();
    [[nodiscard]] QWidget* makeCode();
    [[nodiscard]] Target target() const { return static_cast<Target>(m_targets->checkedId()); }
    [[nodiscard]] ExportRequest requestFor(Target target, const QString& path = {}) const;
    void showResult(const Summary& summary);

    PredictorPointer m_model;
    QButtonGroup* m_targets;
    QLineEdit* m_name;
    QSpinBox* m_batch;
    QCheckBox* m_int8;
    QWidget* m_question = nullptr;
    QWidget* m_code = nullptr;
    QTabWidget* m_languages;
    QPlainTextEdit* m_python;
    QPlainTextEdit* m_cpp;
    Notice* m_outcome;
    Notice* m_problem;
    JobRunner m_writer{this};
};

} // namespace pupil::ui
