#include "ui/state/model_state.h"

#include "core/base/files.h"
#include "core/records/catalogue.h"

#include <QBuffer>

namespace pupil::ui {

ModelState::ModelState() {
    connect(&m_opener, &JobRunner::failed, this, &ModelState::fileFailed);
    connect(&m_saver, &JobRunner::failed, this,
            [this](const QString& message) { Q_EMIT m_saving ? fileFailed(message) : refused(message); });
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

void ModelState::show(const std::optional<Entry>& entry) {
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

void ModelState::change(const std::function<Classifier(const Classifier&)>& how) {
    if (std::optional<Entry> entry = m_saving ? m_saving : m_model; entry && classifier() != nullptr) {
        entry->model = how(std::get<Classifier>(entry->model));
        entry->path.isEmpty() ? show(entry) : save(*entry);
    }
}

void ModelState::save(const Entry& entry) {
    m_saving = entry;
    m_saver.enqueue(
        [entry](Job& job) {
            job.report(tr("Saving the model"));
            std::visit([&](const auto& model) { model.save(entry.path); }, entry.model);
            return entry;
        },
        [this, serial = m_serial](const Entry& saved) {
            if (serial == m_serial) {
                show(saved);
            }
        });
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
