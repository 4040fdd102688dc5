#include "ui/state/model_state.h"

#include "core/base/files.h"
#include "core/records/catalogue.h"

#include <QBuffer>

namespace pupil::ui {

void ModelState::use(const std::optional<Entry>& entry) {
    m_fileRunner.cancel();
    const Classifier* next = entry ? std::get_if<Classifier>(&entry->model) : nullptr;
    const bool answersAlike = next != nullptr && classifier() != nullptr &&
                              next->hasWeightsOf(*classifier()) && next->card() == classifier()->card();
    m_model = entry;
    if (!answersAlike) {
        m_predictor.cancel();
        m_predicted.clear();
        m_predictions = {};
        m_rowAnswers = {};
        Q_EMIT predictionsChanged();
    }
    Q_EMIT modelChanged();
}

void ModelState::open(const QString& path) {
    m_fileRunner.start(
        [path](Job& job) {
            job.report(tr("Opening the model"));
            const QString run = runOf(path);
            return Entry{.model = openModel(path),
                         .path = path,
                         .fingerprint = run.isEmpty() ? QString() : readRun(run).record.fingerprint};
        },
        [this](const Entry& entry) { use(entry); });
}

void ModelState::saveAs(const QString& path) {
    if (m_model) {
        save({.model = m_model->model, .path = path, .fingerprint = m_model->fingerprint});
    }
}

void ModelState::adjust(std::optional<double> temperature, std::optional<double> threshold) {
    if (std::optional<Entry> entry = m_model; entry && classifier() != nullptr) {
        if (temperature) {
            temperature = std::clamp(*temperature, 1 / temperatureLimit, temperatureLimit);
        }
        entry->model = classifier()->adjusted(temperature, threshold);
        isUnsaved() ? use(entry) : save(*entry);
    }
}

void ModelState::setPolicy(const Policy& policy) {
    if (std::optional<Entry> entry = m_model; entry && classifier() != nullptr) {
        entry->model = classifier()->withPolicy(policy);
        isUnsaved() ? use(entry) : save(*entry);
    }
}

void ModelState::save(const Entry& entry) {
    m_fileRunner.start(
        [entry](Job& job) {
            job.report(tr("Saving the model"));
            std::visit([&](const auto& model) { model.save(entry.path); }, entry.model);
            return entry;
        },
        [this](const Entry& saved) { use(saved); });
}

void ModelState::predictRows(const QString& tablePath) {
    if (tableModel() == nullptr) {
        return;
    }
    m_predictor.start(
        [model = *tableModel(), tablePath](Job& job) {
            const SheetPointer sheet = readSheet(tablePath, job);
            return RowAnswers{.sheet = sheet, .answers = model.predict(*sheet, job)};
        },
        [this](const RowAnswers& answers) {
            m_rowAnswers = answers;
            Q_EMIT predictionsChanged();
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
        [classifier = *classifier(), looks = m_looks, paths, prepare](Job& job) {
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
