#include "ui/state/workbench.h"

#include "core/base/file_names.h"
#include "core/dataset/sample.h"
#include "core/export/predictions.h"
#include "core/export/report.h"
#include "core/labels/label_export.h"
#include "ui/state/recent_projects.h"

#include <QDir>
#include <QScopedValueRollback>

namespace pupil::ui {

namespace {

/// The seed is one of the project's rules, and the others that are left out belong to this machine.
QJsonObject portable(QJsonObject settings) {
    settings.remove("seed");
    for (const char* key : machineSettings) {
        settings.remove(QLatin1StringView(key));
    }
    return settings;
}

} // namespace

Workbench::Workbench() {
    connect(&data, &DataState::opened, this, &Workbench::loadSettings);
    connect(&data, &DataState::datasetChanged, this, &Workbench::recipeChanged);
    connect(&data, &DataState::edited, this,
            [this] { training.edit([this](TrainingConfig& config) { config.seed = data.rules().seed; }); });
    connect(&data, &DataState::viewChanged, this, [this] {
        const QString place = data.view().file + data.folder();
        if (!isOnSample() && std::exchange(m_remembered, place) != place) {
            rememberProject(data.view().file, data.folder());
            Q_EMIT recentChanged();
        }
    });
    connect(&training, &TrainingState::configChanged, this, [this] {
        assistant.config.device = training.config().device;
        if (!m_isLoadingSettings) {
            saveSettings();
        }
        Q_EMIT recipeChanged();
    });
    connect(&training, &TrainingState::trained, this, &Workbench::takeResult);
    connect(&training.runner(), &JobRunner::stateChanged, &runs, &RunsState::refresh);
    connect(&training.runner(), &JobRunner::failed, this, [this] {
        if (!devices.checker().isRunning()) {
            devices.check(Checking::IfThereIsAChoice); // a device may have crashed
        }
    });
    connect(&runs, &RunsState::removed, this, [this](const QString& path) {
        if (!model.path().isEmpty() && isInside(model.path(), path) && !QFile::exists(model.path())) {
            model.use({});
        }
    });
    // Training gets the whole machine, and so does timing it.
    const auto giveWay = [this] {
        const bool wanted = training.runner().isRunning() || training.estimator().isRunning();
        if (JobRunner& embedder = assistant.embedder();
            embedder.isRunning() && embedder.isPaused() != wanted) {
            embedder.setPaused(wanted);
        }
    };
    connect(&training.estimator(), &JobRunner::stateChanged, this, giveWay);
    connect(&training.runner(), &JobRunner::stateChanged, this, giveWay);
    connect(&assistant.embedder(), &JobRunner::stateChanged, this, giveWay);
    connect(&data, &DataState::statusChanged, this, [this] {
        if (!data.isBusy() && std::exchange(m_trainsWhenReady, false) && isOnSample() && data.isReady()) {
            train();
            Q_EMIT pageWanted(Page::Train);
        }
    });
    connect(&m_continuer, &JobRunner::failed, &data, &DataState::refused);
    connect(&exporter, &JobRunner::failed, &data, &DataState::refused);
    connect(&sampleDrawer, &JobRunner::failed, &data, &DataState::refused);
}

void Workbench::open(const QString& path) {
    m_trainsWhenReady = false;
    sampleDrawer.cancel();
    data.open(path);
    Q_EMIT pageWanted(Page::Data);
}

void Workbench::openModel(const QString& path) {
    model.open(path);
    Q_EMIT pageWanted(Page::Predict);
}

void Workbench::trySample() {
    sampleDrawer.start(drawSample, [this](const QString& folder) {
        m_sampleFolder = folder;
        open(folder);
        m_trainsWhenReady = true;
    });
}

void Workbench::train() {
    saveSettings();
    data.settle([this] { training.train(data.dataset(), data.view().runsFolder, data.view().serial); });
}

void Workbench::follow(const QString& runPath) {
    training.follow(runPath);
    Q_EMIT pageWanted(Page::Train);
}

void Workbench::resume(const RunInfo& run, const QJsonObject& changes) {
    training.resume(run, data.view().serial, changes);
    Q_EMIT pageWanted(Page::Train);
}

void Workbench::takeResult(const TrainingResult& result, int project) {
    model.use({{.classifier = result.classifier,
                .path = result.saveError ? QString() : result.modelPath,
                .fingerprint = result.fingerprint}});
    review.takeOutputs(result.outputs);
    if (assistant.embedder().isRunning()) { // the run may have cached what it was about to do
        assistant.stop();
        assistant.start();
    }
    if (!result.saveError) {
        data.recordRun(project, {.model = result.modelPath,
                                 .finished = QDateTime::currentDateTime(),
                                 .accuracy = result.evaluation.accuracy()});
    }
}

void Workbench::continueFrom(const RunInfo& run) {
    m_continuer.start(
        [run, config = training.config()](Job& /*job*/) {
            return continuing(withJson(config, portable(run.settings)), run.modelPath());
        },
        [this, name = run.name](const TrainingConfig& config) {
            m_configBeforeContinuing = m_configBeforeContinuing.value_or(training.config());
            m_continuedName = name;
            training.setConfig(config);
            Q_EMIT pageWanted(Page::Train);
        });
}

void Workbench::stopContinuing() {
    training.setConfig(std::exchange(m_configBeforeContinuing, {}).value_or(training.config()));
}

void Workbench::write(const QString& path, const QString& outcome,
                      const std::function<qsizetype(Job&)>& work) {
    exporter.start(work, [this, outcome, place = QDir::toNativeSeparators(path)](qsizetype count) {
        Q_EMIT data.said(fill(outcome, place, count));
    });
}

void Workbench::exportTable(const QString& path) {
    write(path, tr("Rows written to %1: %2."),
          [dataset = data.dataset(), path](Job& job) { return pupil::exportTable(dataset, path, job); });
}

void Workbench::exportFolders(const QString& folder) {
    write(folder, tr("Pictures copied to %1: %2."), [dataset = data.dataset(), folder](Job& job) {
        return pupil::exportFolders(dataset, folder, job);
    });
}

void Workbench::exportAnswers(const QString& path) {
    write(path, tr("Rows written to %1: %2."),
          [answers = model.predictions(), card = model.classifier()->card(), path](Job& job) {
              return exportPredictions(answers, card, path, job);
          });
}

void Workbench::sortAnswers(const QString& folder) {
    write(folder, tr("Pictures copied to %1: %2."),
          [answers = model.predictions(), card = model.classifier()->card(), sources = model.predictedPaths(),
           folder](Job& job) { return sortPredictions(answers, card, sources, folder, job); });
}

void Workbench::exportReport(const QString& path) {
    if (const Review* shown = review.review()) {
        exportReport(path, [path, modelPath = model.path(), examined = *shown](Job& job) {
            writeReport(path, runOf(modelPath), examined, job);
        });
    }
}

void Workbench::exportRunReport(const QString& path, const QString& runPath) {
    exportReport(path, [path, runPath](Job& job) { writeRunReport(path, runPath, job); });
}

void Workbench::exportReport(const QString& path, const std::function<void(Job&)>& work) {
    exporter.start(
        [work, path](Job& job) {
            job.report(tr("Writing the report"));
            work(job);
            return QDir::toNativeSeparators(path);
        },
        [this](const QString& written) {
            Q_EMIT data.said(fill(tr("The report is saved as %1."), written));
        });
}

void Workbench::loadSettings() {
    // The sample trains from scratch on tiny pictures, which would be a poor start for the user's own.
    TrainingConfig config = std::exchange(m_configBeforeContinuing, {}).value_or(training.config());
    config = std::exchange(m_configBeforeSample, {}).value_or(config);
    if (!m_sampleFolder.isEmpty() && QFileInfo(data.folder()) == QFileInfo(m_sampleFolder)) {
        m_configBeforeSample = std::exchange(config, sampleConfig());
        assistant.stop(); // it would need the network
    } else {
        try {
            // Settings that name no preset must not take on that of the project before.
            const QJsonObject& saved = data.view().data.settings;
            config = withJson(saved.isEmpty() ? config : withPreset(config, TrainingConfig().preset), saved);
        } catch (const Error& error) {
            Q_EMIT data.refused(error.about(data.view().file).message());
        }
    }
    config.seed = data.rules().seed;
    const QScopedValueRollback loading(m_isLoadingSettings, true);
    training.setConfig(config);
}

void Workbench::saveSettings() {
    DatasetRules rules = data.rules();
    rules.seed = training.config().seed;
    data.setRules(rules);
    if (!training.config().continues) {
        data.setSettings(portable(toJson(training.config())));
    }
}

} // namespace pupil::ui
