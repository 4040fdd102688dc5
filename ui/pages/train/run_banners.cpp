#include "ui/pages/train/run_banners.h"

#include "ui/pages/train/setting_rows.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

QWidget* banner(Notice* notice, QPushButton* button) {
    QHBoxLayout* layout = row({button});
    layout->insertWidget(0, notice, 1);
    QWidget* widget = holder(layout);
    widget->hide();
    return widget;
}

/// Those since the last that ended by itself, the oldest first.
QList<RunInfo> interruptedAmong(const QList<RunInfo>& newestFirst) {
    QList<RunInfo> runs;
    for (const RunInfo& run : newestFirst) {
        if (!run.canResume || run.state != RunState::Interrupted) {
            break;
        }
        runs.prepend(run);
    }
    return runs;
}

} // namespace

QWidget* otherProjectBanner(TrainingState& training) {
    auto* notice = named("otherProject", new Notice(Notice::Tone::Warning));
    const auto refresh = [notice, &training] {
        const QString name = training.otherProject();
        notice->say(name.isEmpty() ? QString()
                                   : fill(tr("Pupil is still training for \"%1\", which keeps its charts and "
                                             "its results. Pause and Stop are for that."),
                                          name));
    };
    QObject::connect(&training, &TrainingState::cleared, notice, refresh);
    QObject::connect(&training.runner(), &JobRunner::stateChanged, notice, refresh);
    return notice;
}

QWidget* interruptedBanner(RunsState& state, TrainingState& training) {
    auto* notice = named("interrupted", new Notice(Notice::Tone::Warning));
    auto* resume = named("resume", new QPushButton);
    QWidget* widget = banner(notice, resume);
    const auto refresh = [=, &state, &training] {
        const QList<RunInfo> runs = interruptedAmong(state.runs());
        notice->say(runs.size() > 1
                        ? fill(tr("%1 runs were interrupted or still queued. Each can go on where it was."),
                               runs.size())
                        : fill(tr("The run \"%1\" was interrupted. It can go on from its last checkpoint."),
                               runs.value(0).name));
        resume->setText(runs.size() > 1 ? tr("Resume them") : tr("Resume it"));
        widget->setVisible(!runs.isEmpty() && !training.hasBegun());
    };
    QObject::connect(&state, &RunsState::changed, widget, refresh);
    QObject::connect(&training, &TrainingState::queueChanged, widget, refresh);
    QObject::connect(resume, &QPushButton::clicked, widget, [&state, &training] {
        for (const RunInfo& run : interruptedAmong(state.runs())) {
            training.resume(run);
        }
    });
    return widget;
}

QWidget* failedBanner(RunsState& state, TrainingState& training) {
    auto* notice = named("failedRun", new Notice(Notice::Tone::Warning));
    auto* resume = named("resumeOnCpu", new QPushButton(tr("Go on with the CPU")));
    QWidget* widget = banner(notice, resume);
    QObject::connect(&state, &RunsState::changed, widget, [=, &state, &training] {
        const RunInfo newest = state.runs().value(0);
        notice->say(
            fill(tr("The run \"%1\" has failed. It can go on from its last checkpoint."), newest.name));
        widget->setVisible(newest.canResume && newest.state == RunState::Failed &&
                           !training.runner().isRunning() &&
                           (newest.settings["device"] != "cpu" || newest.settings["workers"].toInt() > 1));
    });
    QObject::connect(&training, &TrainingState::trainingBegan, widget, &QWidget::hide);
    QObject::connect(resume, &QPushButton::clicked, widget, [&state, &training] {
        training.resume(state.runs().value(0), {{"device", "cpu"}, {"workers", 1}});
    });
    return widget;
}

QWidget* continuingBanner(ProjectState& project) {
    auto* notice = named("continuing", new Notice(Notice::Tone::Success));
    auto* afresh = named("startAfresh", new QPushButton(tr("Start afresh")));
    QWidget* widget = banner(notice, afresh);
    QObject::connect(&project, &ProjectState::recipeChanged, widget, [=, &project] {
        notice->say(fill(
            tr("Training goes on from \"%1\", as a new run. Find the learning rate again, or press Train."),
            project.continuedName()));
        widget->setVisible(project.settings().training.continues);
    });
    QObject::connect(afresh, &QPushButton::clicked, &project, &ProjectState::stopContinuing);
    return widget;
}

QWidget* queueList(TrainingState& training) {
    auto* model = named("queue", new TextTableModel({tr("Waiting")}));
    auto* table = new Table(model, tr("Queued runs"));
    model->setParent(table);
    table->setFixedHeight(4 * (table->fontMetrics().height() + 8) + 4);
    auto* remove = named("unqueue", new QPushButton(tr("Take off the queue")));
    QWidget* widget = holder(column({table, remove}));
    widget->hide();
    QObject::connect(&training, &TrainingState::queueChanged, widget, [=, &training] {
        const QStringList titles = training.queuedTitles();
        model->setRows(titles.size(), [titles](int row) { return QStringList{titles[row]}; });
        table->selectRow(model->rowCount() - 1);
        widget->setVisible(!titles.isEmpty());
    });
    QObject::connect(remove, &QPushButton::clicked, widget,
                     [&training, table] { training.unqueue(table->currentIndex().row()); });
    return widget;
}

QWidget* choiceList(TrainingState& training) {
    QLabel* text = named("planChoices", hintLabel());
    QWidget* widget = named("planChoiceFold", folded(tr("What Pupil chose for this run"), text));
    widget->hide();
    QObject::connect(&training, &TrainingState::cleared, widget, &QWidget::hide);
    QObject::connect(&training, &TrainingState::trainingBegan, widget, &QWidget::hide);
    QObject::connect(&training, &TrainingState::choicesKnown, widget, [=](const QList<PlanChoice>& choices) {
        QStringList lines;
        for (const PlanChoice& choice : choices) {
            // A search's choice of backbones and layers is a list of keys, which its reason puts into words.
            const bool isTold = choice.setting == u"pooling" || choice.value.contains(u'+');
            lines << fill("%1: %2%3", settingTitle(choice.setting),
                          isTold ? QString() : settingText(choice.value) + ". ", withoutFlags(choice.reason));
        }
        text->setText(lines.join("\n\n"));
        widget->setVisible(!choices.isEmpty());
    });
    return widget;
}

} // namespace pupil::ui
