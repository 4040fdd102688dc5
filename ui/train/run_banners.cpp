#include "ui/train/run_banners.h"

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

} // namespace

QWidget* interruptedBanner(Workbench& bench) {
    auto* notice = named("interrupted", new Notice(Notice::Tone::Warning));
    auto* resume = named("resume", new QPushButton(tr("Resume it")));
    QWidget* widget = banner(notice, resume);
    const auto refresh = [=, &bench] {
        const RunInfo newest = bench.runs.runs().value(0);
        notice->say(
            fill(tr("The run \"%1\" was interrupted. It can go on from its last checkpoint."), newest.name));
        widget->setVisible(newest.canResume && newest.state == RunState::Interrupted &&
                           !bench.training.hasBegun());
    };
    QObject::connect(&bench.runs, &RunsState::changed, widget, refresh);
    QObject::connect(&bench.training, &TrainingState::trainingBegan, widget, &QWidget::hide);
    QObject::connect(resume, &QPushButton::clicked, widget,
                     [&bench] { bench.resume(bench.runs.runs().value(0)); });
    return widget;
}

QWidget* failedBanner(Workbench& bench) {
    auto* notice = named("failedRun", new Notice(Notice::Tone::Warning));
    auto* resume = named("resumeOnCpu", new QPushButton(tr("Go on with the CPU")));
    QWidget* widget = banner(notice, resume);
    QObject::connect(&bench.runs, &RunsState::changed, widget, [=, &bench] {
        const RunInfo newest = bench.runs.runs().value(0);
        notice->say(
            fill(tr("The run \"%1\" has failed. It can go on from its last checkpoint."), newest.name));
        widget->setVisible(newest.canResume && newest.state == RunState::Failed &&
                           !bench.training.runner().isRunning() &&
                           (newest.settings["device"] != "cpu" || newest.settings["workers"].toInt() > 1));
    });
    QObject::connect(&bench.training, &TrainingState::trainingBegan, widget, &QWidget::hide);
    QObject::connect(resume, &QPushButton::clicked, widget, [&bench] {
        bench.resume(bench.runs.runs().value(0), {{"device", "cpu"}, {"workers", 1}});
    });
    return widget;
}

QWidget* continuingBanner(Workbench& bench) {
    auto* notice = named("continuing", new Notice(Notice::Tone::Success));
    auto* afresh = named("startAfresh", new QPushButton(tr("Start afresh")));
    QWidget* widget = banner(notice, afresh);
    QObject::connect(&bench, &Workbench::recipeChanged, widget, [=, &bench] {
        notice->say(fill(
            tr("Training goes on from \"%1\", as a new run. Find the learning rate again, or press Train."),
            bench.continuedName()));
        widget->setVisible(bench.training.config().continues);
    });
    QObject::connect(afresh, &QPushButton::clicked, &bench, &Workbench::stopContinuing);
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

} // namespace pupil::ui
