#pragma once

#include "core/jobs/job_runner.h"
#include "core/tasks/images/classifier.h"

namespace pupil::ui {

/// The model in use, just trained or opened from a file, and its latest predictions.
class ModelState : public QObject {
    Q_OBJECT
public:
    /// `path` is empty if the model could not be saved.
    void use(const Classifier& classifier, const QString& path);
    void open(const QString& path);
    void saveAs(const QString& path);
    void predict(const QStringList& paths);

    [[nodiscard]] const std::optional<Classifier>& classifier() const { return m_classifier; }
    [[nodiscard]] QStringList classes() const {
        return m_classifier ? m_classifier->card().classes : QStringList();
    }
    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] bool isUnsaved() const { return m_classifier && m_path.isEmpty(); }
    [[nodiscard]] const Predictions& predictions() const { return m_predictions; }
    [[nodiscard]] JobRunner& fileRunner() { return m_fileRunner; }
    [[nodiscard]] JobRunner& predictor() { return m_predictor; }

Q_SIGNALS:
    void modelChanged();
    void predictionsChanged();

private:
    std::optional<Classifier> m_classifier;
    QString m_path;
    Predictions m_predictions;
    JobRunner m_fileRunner;
    JobRunner m_predictor;
};

} // namespace pupil::ui
