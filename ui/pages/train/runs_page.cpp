#include "ui/pages/train/runs_page.h"

#include "core/report/report.h"
#include "core/runs/run_log.h"
#include "ui/pages/train/setting_rows.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/plot.h"
#include "ui/widgets/text_table.h"

#include <QFileInfo>

namespace pupil::ui {
namespace {

/// The data that runs have learnt from, numbered in the order in which it first occurs.
QHash<QString, QString> dataVersions(const QList<RunInfo>& newestFirst) {
    QHash<QString, QString> versions;
    for (const RunInfo& run : newestFirst | std::views::reverse) {
        if (!run.record.fingerprint.isEmpty()) {
            versions[run.record.fingerprint] =
                versions.value(run.record.fingerprint, fill(tr("Version %1"), versions.size() + 1));
        }
    }
    return versions;
}

QList<QStringList> inWords(QList<QStringList> settings, const QHash<QString, QString>& versions) {
    for (QStringList& cells : settings) {
        for (QString& cell : cells | std::views::drop(1)) {
            cell = versions.value(
                cell, settingText(cells.first() == u"weights" ? QFileInfo(cell).fileName() : cell));
        }
        cells.first() = settingTitle(cells.first());
    }
    return settings;
}

QStringList cellsOf(const RunInfo& run, const QString& dataVersion) {
    QStringList cells{run.name, run.record.began.toLocalTime().toString("yyyy-MM-dd HH:mm"),
                      titleOf(runStateChoices, run.state),
                      taskUiFor(run.task).modelName(run.settings) + ", " + run.settings["preset"].toString(),
                      dataVersion};
    if (const auto& outcome = run.record.outcome) {
        const Metrics& metrics = outcome->metrics;
        cells << (metrics.measure == measures::accuracy ? scoreText(metrics) : namedScoreText(metrics))
              << QString::number(outcome->metrics.loss, 'f', 3) << toText(outcome->epoch)
              << durationText(outcome->seconds);
    }
    return cells;
}

} // namespace

RunsPage::RunsPage(RunsState& runs, ProjectState& project, TrainingState& training, DeviceState& devices,
                   ExportState& exports)
    : m_state(runs), m_project(project), m_training(training), m_devices(devices),
      m_runs(named("runs", new TextTableModel({tr("Run"), tr("Begun"), tr("State"), tr("Model"), tr("Data"),
                                               tr("Score"), tr("Loss"), tr("Epoch kept"), tr("Time")},
                                              this))),
      m_table(named("runTable", new Table(m_runs, tr("Runs")))), m_story(named("runStory", hintLabel())),
      m_warnings(named("runWarnings", new Notice(Notice::Tone::Warning))),
      m_loss(named("runsLossPlot", new Plot(tr("Epoch"), tr("Loss")))),
      m_accuracy(named("runsAccuracyPlot", new Plot(tr("Epoch"), tr("Validation accuracy (%)")))),
      m_settingsTitle(heading({}, 1)), m_settings(named("runSettings", new TextTableModel({}, this))),
      m_settingsTable(new Table(m_settings, tr("Settings"))) {
    m_table->setSelectionMode(Table::ExtendedSelection);
    m_table->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance(u'n') * 10);
    m_loss->placeLegend(Qt::AlignBottom | Qt::AlignLeft);
    m_accuracy->placeLegend(Qt::AlignBottom | Qt::AlignRight);
    QHBoxLayout* details = row();
    for (QWidget* part : std::initializer_list<QWidget*>{
             m_loss, m_accuracy, holder(column({m_settingsTitle, m_settingsTable}))}) {
        details->addWidget(part, 1);
    }
    QVBoxLayout* layout = column({m_story, makeButtons(exports), m_warnings});
    layout->insertWidget(0, m_table, 2);
    layout->addLayout(details, 3);
    setParts(
        emptyPage(tr("No runs yet"),
                  tr("Each time you train, the run is kept here, to compare with others or to go on from."),
                  {linkTo(Step::Train, tr("Go to Train"))}),
        layout);
    layout->setSpacing(8);

    connect(&runs, &RunsState::changed, this, &RunsPage::showRuns);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &RunsPage::showChosen);
}

QWidget* RunsPage::makeButtons(ExportState& exports) {
    QHBoxLayout* layout = row();
    layout->addStretch(1);
    using Runs = QList<RunInfo>;
    const auto add = [&](const char* name, QPushButton* button, bool (*suits)(const Runs&),
                         const std::function<void(const Runs&)>& act) {
        layout->addWidget(named(name, button), 0, Qt::AlignTop);
        const auto refresh = [this, button, suits] {
            button->setEnabled(!chosen().isEmpty() && suits(chosen()));
        };
        connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, button, refresh);
        connect(m_runs, &TextTableModel::dataChanged, button, refresh);
        connect(button, &QPushButton::clicked, this, [this, act] { act(chosen()); });
        refresh();
        return button;
    };
    const auto one = [](const Runs& runs) { return runs.size() == 1; };
    const auto finished = [](const Runs& runs) {
        return runs.size() == 1 && runs.first().state == RunState::Finished;
    };
    add("renameRun", new QPushButton(tr("Rename…")), one,
        [this](const Runs& runs) { askForName(runs.first()); });
    add(
        "deleteRun", new QPushButton(tr("Delete…")),
        [](const Runs& runs) { return !std::ranges::contains(runs, RunState::Running, &RunInfo::state); },
        [this](const Runs& runs) { askToDelete(runs); });
    add("reportRun", new QPushButton(tr("Report…")), one, [this, &exports](const Runs& runs) {
        if (const QString path = askWhereToSaveReport(this); !path.isEmpty()) {
            exports.writeReport(path, [path, run = runs.first().path](Job& job, FileNames names) {
                writeRunReport(path, run, job, names);
            });
        }
    });
    const auto resumable = [](const Runs& runs) { return runs.size() == 1 && runs.first().canResume; };
    add("resumeRun", new QPushButton(tr("Resume")), resumable, [this](const Runs& runs) {
        m_training.resume(runs.first());
    })->setToolTip(tr("Finishes an interrupted run from its last checkpoint."));
    // These are seldom of use, and take room only then.
    QList<QPushButton*> seldom{
        add("resumeRunOn", new QPushButton(tr("Resume on…")), resumable,
            [this](const Runs& runs) { askForDevice(runs.first()); }),
        add(
            "followRun", new QPushButton(tr("Follow")),
            [](const Runs& runs) { return runs.size() == 1 && runs.first().state == RunState::Running; },
            [this](const Runs& runs) { m_training.follow(runs.first().path); })};
    const auto hideIdle = [this, seldom] {
        seldom[0]->setVisible(seldom[0]->isEnabled());
        seldom[1]->setVisible(seldom[1]->isEnabled() && !m_training.runner().isRunning());
    };
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, hideIdle);
    connect(m_runs, &TextTableModel::dataChanged, this, hideIdle);
    const auto continuable = [](const Runs& runs) {
        return runs.size() == 1 && runs.first().state == RunState::Finished &&
               Settings{.task = runs.first().task}.heeds("continues");
    };
    add("continueRun", new QPushButton(tr("Train on")), continuable, [this](const Runs& runs) {
        m_project.continueFrom(runs.first());
    })->setToolTip(tr("Sets up a new run that starts from this one's model, unfrozen."));
    add("openRun", primaryButton(tr("Evaluate")), finished, [this](const Runs& runs) {
        Q_EMIT modelWanted(runs.first().modelPath());
        Q_EMIT pageWanted(Step::Evaluate);
    });
    return holder(layout);
}

void RunsPage::showEvent(QShowEvent* /*event*/) {
    m_state.refresh();
}

QList<RunInfo> RunsPage::chosen() const {
    QList<RunInfo> runs;
    for (int row = 0; row < m_shown.size(); ++row) {
        if (m_table->selectionModel()->isRowSelected(row)) {
            runs << m_shown[row];
        }
    }
    return runs;
}

void RunsPage::showRuns() {
    const QList<RunInfo> before = chosen();
    const QList<RunInfo>& runs = m_state.runs();
    const bool sameRows = std::ranges::equal(m_shown, runs, {}, &RunInfo::path, &RunInfo::path);
    m_shown = runs;
    m_runs->setRows(runs.size(), [runs, versions = dataVersions(runs)](int row) {
        return cellsOf(runs[row], versions[runs[row].record.fingerprint]);
    });
    setHasContent(!runs.isEmpty());
    if (!sameRows) {
        QItemSelection selection;
        for (int row = 0; row < runs.size() && isVisible(); ++row) {
            if (std::ranges::contains(before, runs[row].path, &RunInfo::path)) {
                selection.select(m_runs->index(row, 0), m_runs->index(row, 0));
            }
        }
        m_table->selectionModel()->select(selection,
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    if (chosen().isEmpty()) {
        m_table->selectRow(0);
    }
    showChosen();
}

void RunsPage::showChosen() {
    if (!isVisible()) {
        return;
    }
    const QList<RunInfo> runs = chosen();
    const bool single = runs.size() == 1;
    m_story->setText(single ? describe(runs.first()) : QString());
    m_warnings->say(single ? warningsOf(runs.first()).join(u'\n') : QString());
    const QList<QStringList> settings = inWords(compareSettings(runs, !single), dataVersions(m_shown));
    QStringList headers{tr("Setting")};
    std::ranges::transform(runs, std::back_inserter(headers), &RunInfo::name);
    m_settingsTitle->setText(single ? tr("Settings (Ctrl+click another run to compare)")
                                    : tr("Settings that differ"));
    m_settings->setHeaders(headers);
    m_settings->setRows(settings.size(), [settings](int row) { return settings[row]; });
    m_settingsTable->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_settingsTable->horizontalHeader()->setMinimumSectionSize(90);
    m_settingsTable->horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    m_reader.start(
        [runs](Job& job) {
            QList<std::pair<QString, RunLog>> logs;
            for (const RunInfo& run : runs) {
                job.yield();
                logs.emplace_back(run.name, readLog(run.path));
            }
            return learningCharts(logs);
        },
        [this](const LearningCharts& charts) {
            m_loss->setChart(charts.loss);
            m_accuracy->setChart(charts.score);
            m_accuracy->yAxis->setLabel(charts.score.yTitle);
        });
}

void RunsPage::askForDevice(const RunInfo& run) {
    auto* menu = named("deviceMenu", new QMenu(this));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Device& device : m_devices.list()) {
        if (device.isUsable()) {
            menu->addAction(menuText(device.title), this, [this, run, name = device.name] {
                m_training.resume(run, {{"device", name}, {"workers", m_project.settings().machine.workers}});
            });
        }
    }
    const auto* button = findChild<QWidget*>("resumeRunOn");
    menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
}

void RunsPage::askForName(const RunInfo& run) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Rename the run"));
    dialog->setLabelText(tr("Name:"));
    dialog->setTextValue(run.name);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, path = run.path](const QString& name) { m_state.rename(path, name); });
    dialog->open();
}

void RunsPage::askToDelete(const QList<RunInfo>& runs) {
    QStringList names;
    QStringList paths;
    for (const RunInfo& run : runs) {
        names << run.name;
        paths << run.path;
    }
    auto* question = new QMessageBox(QMessageBox::Question, tr("Delete runs"), {}, QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->setText(
        fill(tr("Delete %1? The models go too, and this cannot be undone."), quotedList(names)));
    connect(named("confirmDelete", question->addButton(tr("Delete"), QMessageBox::DestructiveRole)),
            &QPushButton::clicked, this, [this, paths] { m_state.remove(paths); });
    question->setDefaultButton(QMessageBox::Cancel);
    question->open();
}

} // namespace pupil::ui
