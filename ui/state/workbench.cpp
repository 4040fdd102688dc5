#include "ui/state/workbench.h"

#include "core/base/file_names.h"
#include "core/dataset/sample.h"
#include "core/export/command_line.h"
#include "core/records/run_folder.h"
#include "ui/state/recent_projects.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>

namespace pupil::ui {

Workbench::Workbench() {
    followTable();
    followData();
    followTraining();
    connect(&runs, &RunsState::removed, this, [this](const QString& path) {
        if (!model.path().isEmpty() && isInside(model.path(), path) && !QFile::exists(model.path())) {
            model.use({});
        }
    });
    connect(&model, &ModelState::refused, &data, &DataState::refused);
    connect(&exporter, &JobRunner::failed, this,
            [this](const QString& message) { tellOfExport(message, true); });
    for (const JobRunner* runner : {&m_continuer, &sampleDrawer, &downloader, &cleaner}) {
        connect(runner, &JobRunner::failed, &data, &DataState::refused);
    }
}

void Workbench::followData() {
    connect(&data, &DataState::opened, this, [this] {
        table.close();
        enterProject();
    });
    connect(&data, &DataState::closed, this, [this] {
        if (!table.isOpen()) {
            enterProject();
        }
    });
    connect(&data, &DataState::statusChanged, this, &Workbench::readinessChanged);
    connect(&data, &DataState::datasetChanged, this, &Workbench::recipeChanged);
    connect(&data, &DataState::viewChanged, this, [this] {
        followProposal();
        const QString place = data.view().file + data.folder();
        if (const int count = data.view().facts.trainingCount;
            std::exchange(m_trainingCount, count) != count) {
            Q_EMIT recipeChanged(); // as it does with the task, though the pictures stay
        }
        if (!place.isEmpty() && !table.isOpen() && std::exchange(m_remembered, place) != place) {
            training.renameProject(projectPath());
            if (!isOnSample()) {
                rememberProject(data.view().file, data.folder());
                Q_EMIT recentChanged();
            }
        }
    });
    connect(&data, &DataState::statusChanged, this, [this] {
        if (!data.isBusy() && std::exchange(m_trainsWhenReady, false) && isOnSample() && data.isReady()) {
            train();
            Q_EMIT pageWanted(Page::Train);
        }
    });
}

void Workbench::followTable() {
    connect(&table, &TableState::refused, &data, &DataState::refused);
    connect(&table, &TableState::statusChanged, this, &Workbench::readinessChanged);
    connect(&table, &TableState::opened, this, [this] {
        data.close();
        enterProject();
        rememberProject(m_remembered = table.path(), {});
        Q_EMIT recentChanged();
    });
    connect(&table, &TableState::changed, this, [this] {
        if (const std::optional<TaskKind> chosen = table.view().choices.task) {
            training.setConfig(withTask(training.config(), *chosen));
        }
        Q_EMIT recipeChanged();
    });
}

void Workbench::followTraining() {
    connect(&training, &TrainingState::configChanged, this, [this] {
        assistant.config.device = training.config().device;
        if (!m_isLoadingSettings) {
            saveSettings();
        }
        Q_EMIT recipeChanged();
    });
    connect(&training, &TrainingState::trained, this, &Workbench::takeResult);
    connect(&training, &TrainingState::trainedElsewhere, this, &Workbench::keepIfUnsaved);
    connect(&training, &TrainingState::said, &data, &DataState::said);
    connect(&training, &TrainingState::refused, &data, &DataState::refused);
    connect(&training.runner(), &JobRunner::stateChanged, &runs, &RunsState::refresh);
    connect(&training.runner(), &JobRunner::failed, this, [this] {
        if (!devices.checker().isRunning()) {
            devices.check(Checking::IfThereIsAChoice); // a device may have crashed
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
}

Measure Workbench::measure() const {
    const TablePointer& rows = table.view().data;
    if (task() == TaskKind::Generate) {
        return Measure::Distance;
    }
    if (task() == TaskKind::Anomaly) {
        return Measure::BalancedAccuracy;
    }
    if (rows ? rows->target.isNumber() : data.dataset().isNumeric) {
        return Measure::Rmse;
    }
    const Measure ofOneLabel = training.config().balance ? Measure::BalancedAccuracy : Measure::Accuracy;
    return !rows && data.dataset().multiLabel ? Measure::F1 : ofOneLabel;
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
    if (!canLeaveProject()) {
        return;
    }
    m_trainsWhenReady = false;
    sampleDrawer.cancel();
    isTableFile(path) ? table.open(path) : data.open(path);
    Q_EMIT pageWanted(Page::Data);
}

void Workbench::closeProject() {
    if (!canLeaveProject()) {
        return;
    }
    m_trainsWhenReady = false;
    data.close();
    const bool hadTable = table.isOpen();
    table.close();
    if (hadTable) {
        enterProject();
    }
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
            m_gate.pass([this, dataset, folder] {
                if (!hasData()) {
                    open(folder);
                }
                Q_EMIT data.said(fill(tr("%1 is in %2. Credit: %3"), dataset.title,
                                      QDir::toNativeSeparators(folder), dataset.credit));
            });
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
            if (!table.isOpen()) { // one may have opened meanwhile
                training.train(subject(), data.view().runsFolder);
            }
        });
    } else if (isReady()) {
        training.train(subject(), table.runsFolder());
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
                                   newRunPath(data.folder(), view.runsFolder), data.rules().seed));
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
    training.resume(run, changes);
    Q_EMIT pageWanted(Page::Train);
}

} // namespace pupil::ui
