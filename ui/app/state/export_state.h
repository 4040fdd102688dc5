#pragma once

#include "core/base/summary.h"
#include "core/labels/boxes/box_export.h"
#include "ui/app/state/data_state.h"
#include "ui/app/state/model_state.h"

namespace pupil::ui {

/// Writes files for the user, and says how that went. Each export takes its values when it is asked for, and
/// waits its turn.
class ExportState : public QObject {
    Q_OBJECT
public:
    ExportState(Messenger& messenger, DataState& data, ModelState& model);

    /// `outcome` gets the path as %1, and the count that `work` returns as %2.
    void write(const QString& path, const QString& outcome, const std::function<qsizetype(Job&)>& work);
    void summarise(const std::function<Summary(Job&)>& work); ///< Says its lines and warnings.
    void writeReport(const QString& path, const std::function<void(Job&, FileNames)>& work);
    /// For what may have gone while a dialog was open. Says so if it has.
    [[nodiscard]] bool canExport(bool isThere);

    void exportLabelFile(const QString& path);
    void exportFolders(const QString& folder);
    void exportBoxes(BoxFormat format, const QString& path);
    void exportMasks(const QString& folder);
    void exportAnswers(const QString& path);        ///< A Classifier's latest.
    void sortAnswers(const QString& folder);        ///< Likewise.
    void exportAnswersMasks(const QString& folder); ///< Likewise, if it looks for one class.

    [[nodiscard]] JobRunner& runner() { return m_runner; }

    FileNames reportNames = FileNames::Hidden; ///< It does not outlast the window.

private:
    void enqueue(const std::function<QString(Job&)>& work); ///< It returns its outcome.
    void tell(const QString& outcome, bool hasFailed);

    Messenger& m_messenger;
    DataState& m_data;
    ModelState& m_model;
    QStringList m_outcomes; ///< Since the runner was last idle.
    bool m_hasFailed = false;
    JobRunner m_runner{this};
};

} // namespace pupil::ui
