#include "ui/state/model_state.h"

namespace pupil::ui {

void ModelState::use(const Classifier& classifier, const QString& path) {
    m_fileRunner.cancel();
    m_predictor.cancel();
    m_classifier = classifier;
    m_path = path;
    m_predictions = {};
    Q_EMIT modelChanged();
    Q_EMIT predictionsChanged();
}

void ModelState::open(const QString& path) {
    m_fileRunner.start(
        [path](Job& job) {
            job.report(tr("Opening the model"));
            return Classifier::open(path);
        },
        [this, path](const Classifier& classifier) { use(classifier, path); });
}

void ModelState::saveAs(const QString& path) {
    if (!m_classifier) {
        return;
    }
    m_fileRunner.start(
        [classifier = *m_classifier, path](Job& job) {
            job.report(tr("Saving the model"));
            classifier.save(path);
            return path;
        },
        [this](const QString& saved) {
            m_path = saved;
            Q_EMIT modelChanged();
        });
}

void ModelState::predict(const QStringList& paths) {
    if (!m_classifier) {
        return;
    }
    m_predictor.start(
        [classifier = *m_classifier, paths](Job& job) { return classifier.predict(paths, job); },
        [this](const Predictions& predictions) {
            m_predictions = predictions;
            Q_EMIT predictionsChanged();
        });
}

} // namespace pupil::ui
