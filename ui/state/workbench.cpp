#include "ui/state/workbench.h"

#include "core/base/file_names.h"
#include "core/dataset/sample.h"
#include "core/export/command_line.h"
#include "core/export/predictions.h"
#include "core/export/report.h"
#include "core/export/samples.h"
#include "core/labels/label_export.h"
#include "core/records/run_folder.h"
#include "ui/state/recent_projects.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QScopedValueRollback>

namespace pupil::ui {

namespace {

/// The seed is one of the project's rules, and the others that are left out belong to this machine.
QJsonObject portable(QJsonObject settings) {
    settings.remove("seed");
    return withoutMachineSettings(settings);
}

} // namespace

Workbench::Workbench() {
    followTable();
    connect(&data, &DataState::opened, this, [this] {
        table.close();
        loadSettings();
        dropModelUnless(false);
        Q_EMIT projectOpened();
    });
    connect(&data, &DataState::statusChanged, this, &Workbench::readinessChanged);
    connect(&data, &DataState::datasetChanged, this, &Workbench::recipeChanged);
    connect(&data, &DataState::edited, this,
            [this] { training.edit([this](TrainingConfig& config) { config.seed = data.rules().seed; }); });
    connect(&data, &DataState::viewChanged, this, [this] {
        const QString place = data.view().file + data.folder();
        if (const int count = data.view().facts.trainingCount;
            std::exchange(m_trainingCount, count) != count) {
            Q_EMIT recipeChanged(); // as it does with the task, though the pictures stay
        }
        if (!place.isEmpty() && !isOnSample() && std::exchange(m_remembered, place) != place) {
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
        const bool wanted =
            training.runner().isRunning() || training.estimator().isRunning() || training.timer().isRunning();
        if (JobRunner& embedder = assistant.embedder();
            embedder.isRunning() && embedder.isPaused() != wanted) {
            embedder.setPaused(wanted);
        }
    };
    connect(&training.estimator(), &JobRunner::stateChanged, this, giveWay);
    connect(&training.runner(), &JobRunner::stateChanged, this, giveWay);
    connect(&training.timer(), &JobRunner::stateChanged, this, giveWay);
    connect(&assistant.embedder(), &JobRunner::stateChanged, this, giveWay);
    connect(&data, &DataState::statusChanged, this, [this] {
        if (!data.isBusy() && std::exchange(m_trainsWhenReady, false) && isOnSample() && data.isReady()) {
            train();
            Q_EMIT pageWanted(Page::Train);
        }
    });
    for (const JobRunner* runner : {&m_continuer, &exporter, &sampleDrawer, &downloader, &cleaner}) {
        connect(runner, &JobRunner::failed, &data, &DataState::refused);
    }
}

void Workbench::followTable() {
    connect(&table, &TableState::refused, &data, &DataState::refused);
    connect(&table, &TableState::statusChanged, this, &Workbench::readinessChanged);
    connect(&table, &TableState::opened, this, [this] {
        data.close();
        loadTableSettings();
        dropModelUnless(true);
        rememberProject(m_remembered = table.path(), {});
        Q_EMIT recentChanged();
        Q_EMIT projectOpened();
    });
    connect(&table, &TableState::changed, this, [this] {
        if (const TableChoices& choices = table.view().choices; choices.task) {
            TrainingConfig config = withTask(training.config(), *choices.task);
            config.seed = choices.seed;
            training.setConfig(config);
        }
        Q_EMIT recipeChanged();
    });
}

void Workbench::dropModelUnless(bool isOfRows) {
    if (model.task() && (model.tableModel() != nullptr) != isOfRows && !model.isUnsaved()) {
        model.use({});
    }
}

Measure Workbench::measure() const {
    const TablePointer& rows = table.view().data;
    if (task() == TaskKind::Generate) {
        return Measure::Distance;
    }
    return (rows ? rows->target.isNumber() : data.dataset().isNumeric) ? Measure::Rmse : Measure::Accuracy;
}

bool Workbench::isReady() const {
    return table.isOpen() ? table.view().data && !table.isBusy() : data.isReady();
}

QString Workbench::obstacle() const {
    return table.isOpen() ? table.view().obstacle : data.obstacle();
}

QStringList Workbench::warnings() const {
    return table.view().data ? table.view().data->warnings : data.warnings();
}

DataFacts Workbench::facts() const {
    const TablePointer& rows = table.view().data;
    return rows ? DataFacts{.trainingCount = static_cast<int>(rows->training.size())} : data.view().facts;
}

SubjectPointer Workbench::subject() const {
    return table.isOpen() ? subjectOf(table.view().data) : subjectOf(data.dataset(), task());
}

void Workbench::open(const QString& path) {
    m_trainsWhenReady = false;
    sampleDrawer.cancel();
    isTableFile(path) ? table.open(path) : data.open(path);
    Q_EMIT pageWanted(Page::Data);
}

void Workbench::closeProject() {
    m_trainsWhenReady = false;
    data.close();
    table.close();
    Q_EMIT projectClosed();
    Q_EMIT pageWanted(Page::Data);
}

void Workbench::download(const PublicDataset& dataset) {
    m_downloading = dataset.key;
    downloader.start(
        [dataset](Job& job) {
            const QString folder = usualFolderOf(dataset);
            downloadDataset(dataset, folder, job);
            return folder;
        },
        [this, dataset](const QString& folder) {
            if (!hasData()) {
                open(folder);
            }
            Q_EMIT data.said(fill(tr("%1 is in %2. Credit: %3"), dataset.title,
                                  QDir::toNativeSeparators(folder), dataset.credit));
        });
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
    if (!table.isOpen()) {
        data.settle([this] {
            training.train(subjectOf(data.dataset(), task()), data.view().runsFolder, data.view().serial);
        });
    } else if (isReady()) {
        training.train(subject(), table.runsFolder(), -1);
    }
}

void Workbench::copyCommand() {
    const auto copy = [this](const QStringList& arguments) {
        QGuiApplication::clipboard()->setText(commandLineFor(arguments));
        Q_EMIT data.said(tr("The command that trains with these settings is on the clipboard."));
    };
    saveSettings();
    if (!table.isOpen()) {
        data.settle([this, copy] {
            const DataState::View& view = data.view();
            copy(trainingArguments(view.file.isEmpty() ? data.folder() : view.file, training.config(),
                                   newRunPath(data.folder(), view.runsFolder)));
        });
    } else if (isReady()) {
        copy(trainingArguments(*table.view().data, training.config(),
                               newRunPath(table.path(), table.runsFolder())));
    }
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
    model.use({{.model = result.model,
                .path = result.saveError ? QString() : result.modelPath,
                .fingerprint = result.fingerprint}});
    review.takeOutputs(result.findings.outputs);
    if (assistant.embedder().isRunning()) { // the run may have cached what it was about to do
        assistant.stop();
        assistant.start();
    }
    if (!result.saveError) {
        data.recordRun(project, {.model = result.modelPath,
                                 .finished = QDateTime::currentDateTime(),
                                 .accuracy = result.outcome.metrics.accuracyOrZero()});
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

void Workbench::exportRowAnswers(const QString& path) {
    write(path, tr("Rows written to %1: %2."),
          [rows = model.rowAnswers(), own = *model.tableModel(), path](Job& job) {
              return pupil::exportRowAnswers(*rows.sheet, rows.answers, own.card(), path, job);
          });
}

void Workbench::saveSamples(qint64 first, int count, const QString& folder) {
    write(folder, tr("Pictures written to %1: %2."), [=, generator = *model.generator()](Job& job) {
        return pupil::saveSamples(generator, first, count, folder, job).size();
    });
}

void Workbench::saveBetween(qint64 from, qint64 to, int count, const QString& folder) {
    write(folder, tr("Pictures written to %1: %2."), [=, generator = *model.generator()](Job& job) {
        return pupil::saveBetween(generator, from, to, count, folder, job).size();
    });
}

void Workbench::exportReport(const QString& path) {
    if (const Review* shown = review.review()) {
        exportReport(path, [path, modelPath = model.path(), examined = *shown](Job& job) {
            writeReport(path, runOf(modelPath), examined, job);
        });
    }
}

void Workbench::exportReport(const QString& path, const CrossValidation& result) {
    exportReport(path, [path, result](Job& /*job*/) { writeReport(path, result); });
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
    config = std::exchange(m_configBeforeTable, {}).value_or(config);
    config = withTask(std::exchange(m_configBeforeSample, {}).value_or(config), TaskKind::Images);
    // These say something of one folder's pictures.
    config.region = {};
    config.height = config.tile = std::nullopt;
    config.normal.clear();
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

void Workbench::loadTableSettings() {
    const TrainingConfig before = std::exchange(m_configBeforeContinuing, {}).value_or(training.config());
    m_configBeforeTable =
        m_configBeforeTable.value_or(std::exchange(m_configBeforeSample, {}).value_or(before));
    TrainingConfig config =
        withJson(before, portable(toJson(TrainingConfig()))); // only the machine's settings stay
    try {
        config = withJson(config, table.settings());
    } catch (const Error& error) {
        Q_EMIT data.refused(error.about(table.runsFolder()).message());
    }
    config.task = table.view().choices.task.value_or(TaskKind::Table);
    config.seed = table.view().choices.seed;
    const QScopedValueRollback loading(m_isLoadingSettings, true);
    training.setConfig(config);
}

void Workbench::saveSettings() {
    if (table.isOpen()) {
        table.setSettings(portable(toJson(training.config())));
        return;
    }
    DatasetRules rules = data.rules();
    rules.seed = training.config().seed;
    data.setRules(rules);
    if (!training.config().continues) {
        data.setSettings(portable(toJson(training.config())));
    }
}

} // namespace pupil::ui
