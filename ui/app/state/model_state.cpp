#include "ui/app/state/model_state.h"

#include "core/api/device_work.h"
#include "core/base/files.h"
#include "core/runs/catalogue.h"

#include <QBuffer>

namespace pupil::ui {

ModelState::ModelState(Messenger& messenger) : m_messenger(messenger) {
    connect(&m_opener, &JobRunner::failed, this, &ModelState::fileFailed);
    connect(&m_saver, &JobRunner::failed, this, [this](const QString& message) {
        m_saving ? Q_EMIT fileFailed(message) : m_messenger.refuse(message);
    });
    connect(&m_saver, &JobRunner::stateChanged, this, [this] {
        if (!m_saver.isRunning()) {
            m_saving.reset();
        }
    });
}

void ModelState::use(const std::optional<Entry>& entry) {
    m_opener.cancel();
    m_saving.reset();
    ++m_serial;
    show(entry);
}

void ModelState::show(const std::optional<Entry>& entry, bool isSameNetwork) {
    const Classifier* next = entry ? dynamic_cast<const Classifier*>(entry->model.get()) : nullptr;
    const bool answersAlike = next != nullptr && classifier() != nullptr &&
                              next->hasWeightsOf(*classifier()) && next->card() == classifier()->card();
    const bool keepsImages = next != nullptr && classifier() != nullptr;
    m_model = entry;
    // Other models' pages apply a threshold themselves.
    if (!answersAlike && (next != nullptr || !isSameNetwork)) {
        m_predictor.cancel();
        m_evaluator.cancel();
        for (const Prediction& answer : std::as_const(m_predictions.answers)) {
            m_earlier[answer.path] = answer.labels;
        }
        m_predictions = {};
        if (!keepsImages) {
            m_predicted.clear();
            m_earlier.clear();
        } else if (!m_predicted.isEmpty()) {
            predict(m_predicted);
        }
        Q_EMIT predictionsChanged();
    }
    Q_EMIT modelChanged();
}

void ModelState::open(const QString& path) {
    m_opener.start(
        [path](Job& job) {
            job.report(tr("Opening the model"));
            const QString run = runOf(path);
            return Entry{.model = openModel(path),
                         .path = path,
                         .fingerprint = run.isEmpty() ? QString() : readRun(run).record.fingerprint};
        },
        [this](const Entry& entry) { use(entry); });
}

void ModelState::openToPredict(const QString& path) {
    open(path);
    m_messenger.goTo(Step::Predict);
}

void ModelState::saveAs(const QString& path) {
    if (std::optional<Entry> entry = m_saving ? m_saving : m_model) {
        entry->path = path;
        save(*entry);
    }
}

void ModelState::adjust(std::optional<double> temperature, std::optional<double> threshold) {
    if (temperature) {
        temperature = std::clamp(*temperature, 1 / temperatureLimit, temperatureLimit);
    }
    change([&](const Classifier& model) { return model.adjusted(temperature, threshold); });
}

void ModelState::setPolicy(const Policy& policy) {
    change([&](const Classifier& model) { return model.withPolicy(policy); });
}

void ModelState::setLimitShift(double shift) {
    change([&](const Classifier& model) { return model.withLimitShift(shift); });
}

void ModelState::change(const std::function<Classifier(const Classifier&)>& how) {
    if (std::optional<Entry> entry = m_saving ? m_saving : m_model; entry && classifier() != nullptr) {
        replace(std::make_shared<const Classifier>(how(dynamic_cast<const Classifier&>(*entry->model))));
    }
}

void ModelState::replace(const PredictorPointer& model) {
    if (std::optional<Entry> entry = m_saving ? m_saving : m_model) {
        entry->model = model;
        entry->path.isEmpty() ? show(entry, true) : save(*entry);
    }
}

void ModelState::save(const Entry& entry) {
    m_saving = entry;
    m_saver.enqueue(
        [entry](Job& job) {
            job.report(tr("Saving the model"));
            entry.model->save(entry.path);
            return entry;
        },
        [this, serial = m_serial](const Entry& saved) {
            if (serial == m_serial) {
                show(saved, true);
            }
        });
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
    if (classifier() == nullptr) {
        return;
    }
    m_predictor.start(
        [classifier = *classifier(), looks = m_looks, paths, prepare, wanted = device](Job& job) {
            prepare();
            return device_work::predict(classifier, paths, looks, wanted, job);
        },
        [this, paths](const Predictions& predictions) {
            if (std::exchange(m_predicted, paths) != paths) {
                m_earlier.clear();
            }
            m_predictions = predictions;
            Q_EMIT predictionsChanged();
        });
}

} // namespace pupil::ui
