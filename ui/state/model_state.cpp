#include "ui/state/model_state.h"

#include "core/base/files.h"
#include "core/records/catalogue.h"

#include <QBuffer>

namespace pupil::ui {

void ModelState::use(const std::optional<Model>& model) {
    m_fileRunner.cancel();
    const bool answersAlike = model && m_model && model->classifier.hasWeightsOf(m_model->classifier) &&
                              model->classifier.card() == m_model->classifier.card();
    m_model = model;
    if (!answersAlike) {
        m_predictor.cancel();
        m_predicted.clear();
        m_predictions = {};
        Q_EMIT predictionsChanged();
    }
    Q_EMIT modelChanged();
}

void ModelState::open(const QString& path) {
    m_fileRunner.start(
        [path](Job& job) {
            job.report(tr("Opening the model"));
            const QString run = runOf(path);
            return Model{.classifier = Classifier::open(path),
                         .path = path,
                         .fingerprint = run.isEmpty() ? QString() : readRun(run).record.fingerprint};
        },
        [this](const Model& model) { use(model); });
}

void ModelState::saveAs(const QString& path) {
    if (m_model) {
        save({.classifier = m_model->classifier, .path = path, .fingerprint = m_model->fingerprint});
    }
}

void ModelState::adjust(std::optional<double> temperature, std::optional<double> threshold) {
    if (std::optional<Model> model = m_model) {
        if (temperature) {
            temperature = std::clamp(*temperature, 1 / temperatureLimit, temperatureLimit);
        }
        model->classifier = model->classifier.adjusted(temperature, threshold);
        isUnsaved() ? use(model) : save(*model);
    }
}

void ModelState::save(const Model& model) {
    m_fileRunner.start(
        [model](Job& job) {
            job.report(tr("Saving the model"));
            model.classifier.save(model.path);
            return model;
        },
        [this](const Model& saved) { use(saved); });
}

void ModelState::predict(const QStringList& paths) {
    predict(paths, [] {});
}

void ModelState::predict(const QImage& pasted) {
    const QString file = m_pasted.filePath(fill(tr("Pasted %1.png"), ++m_pasteCount));
    predict({file}, [pasted, file] {
        QBuffer png;
        pasted.save(&png, "PNG");
        writeFile(file, png.data());
    });
}

void ModelState::setLooks(Looks looks) {
    if (std::exchange(m_looks, looks) != looks && !m_predicted.isEmpty()) {
        predict(m_predicted);
    }
}

void ModelState::predict(const QStringList& paths, const std::function<void()>& prepare) {
    if (!m_model) {
        return;
    }
    m_predictor.start(
        [classifier = m_model->classifier, looks = m_looks, paths, prepare](Job& job) {
            prepare();
            return classifier.predict(paths, job, looks);
        },
        [this, paths](const Predictions& predictions) {
            m_predicted = paths;
            m_predictions = predictions;
            Q_EMIT predictionsChanged();
        });
}

} // namespace pupil::ui
