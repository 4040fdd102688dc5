#include "ui/pages/train/run_view.h"

#include "core/task/registry.h"
#include "ui/pages/train/setting_rows.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/plot.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

constexpr double figureScale = 1.6;

QWidget* figure(QLabel* value, QLabel* caption) {
    QVBoxLayout* layout = column({value, caption});
    layout->setSpacing(0);
    QWidget* widget = holder(layout);
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return widget;
}

} // namespace

RunView::RunView(ProjectState& project, TrainingState& training)
    : m_start{.stepsPerEpoch = 1, .task = project.settings().task}, m_epoch(heading({}, figureScale)),
      m_score(heading({}, figureScale)), m_throughput(named("pace", heading({}, figureScale))),
      m_timeLeft(named("timeLeft", heading({}, figureScale))), m_scoreCaption(hintLabel()),
      m_paceCaption(hintLabel()), m_samples(named("liveSamples", new ImageBox)),
      m_lossPlot(named("lossPlot", new Plot(tr("Epoch"), tr("Loss")))),
      m_scorePlot(named("accuracyPlot", new Plot(tr("Epoch"), tr("Accuracy (%)")))),
      m_ratePlot(named("schedulePlot", new Plot(tr("Epoch"), tr("Learning rate")))),
      m_table(named("epochTable", new TextTableModel(epochTableHeaders({}), this))),
      m_diagnosis(named("diagnosis", new Notice(Notice::Tone::Warning))) {

    m_lossPlot->addLine(tr("Training"), colours::blue);
    m_lossPlot->addLine(tr("Validation"), colours::orange, true);
    m_lossPlot->addLine({}, colours::orange);
    m_scorePlot->addLine(tr("Accuracy"), colours::green, true);
    m_ratePlot->addLine(tr("Learning rate"), colours::purple);
    auto* table = new Table(m_table, tr("Epochs"), m_table->columnCount());
    connect(m_table, &TextTableModel::rowsInserted, table, &Table::scrollToBottom);
    table->setFixedHeight(6 * (fontMetrics().height() + 8) + 6);

    auto* plots = new QHBoxLayout;
    plots->addWidget(m_samples, 4);
    plots->addWidget(m_lossPlot, 4);
    plots->addLayout(column({m_scorePlot, m_ratePlot}), 3);
    QVBoxLayout* layout = column(
        {holder(row({figure(m_epoch, hintLabel(tr("Epoch"))), figure(m_score, m_scoreCaption),
                     figure(m_throughput, m_paceCaption), figure(m_timeLeft, hintLabel(tr("Time left")))})),
         table});
    layout->insertLayout(1, plots, 1);
    layout->insertWidget(0, m_diagnosis);
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);

    connect(&training, &TrainingState::cleared, this, &RunView::clear);
    connect(&training, &TrainingState::trainingBegan, this, &RunView::clear);
    connect(&training, &TrainingState::trainingEvent, this,
            [this](const Event& event) { std::visit([this](const auto& kind) { take(kind); }, event); });
    connect(&training, &TrainingState::trained, this,
            [this](const TrainingResult& result) { showOutcome(result.outcome); });
    connect(&training, &TrainingState::recalled, this, &RunView::showOutcome);
    connect(&training.runner(), &JobRunner::stateChanged, this, [this, &training] {
        if (!training.runner().isRunning()) {
            m_timeLeft->setText("–");
        }
    });
    connect(&project, &ProjectState::recipeChanged, this, [this, &project, &training] {
        const bool isLive = training.runner().isRunning() && training.otherProject().isEmpty();
        const Measure measure = project.outline().measure;
        // A run's charts stay for as long as the answers are of the same kind.
        const bool fits =
            m_log.epochs.isEmpty() ? measure == m_start.measure : measure.isShare == m_start.measure.isShare;
        if (!isLive && project.hasData() && (project.settings().task != m_start.task || !fits)) {
            m_start = {.stepsPerEpoch = 1, .task = project.settings().task, .measure = measure};
            clear();
        }
    });
    clear();
}

void RunView::nameParts() {
    // A run that is followed may be of a task that this program lacks.
    const QString key = findTask(m_start.task) != nullptr ? m_start.task : defaultTaskKey();
    const TaskUi& task = taskUiFor(key);
    const TaskUi::RunCaptions captions = task.runCaptions(m_start.measure);
    const bool hasRival = !captions.rivalLoss.isEmpty();
    m_scoreCaption->setText(captions.score);
    m_paceCaption->setText(capitalised(fill(tr("%1 per second"), task.task().noun())));
    m_samples->setAccessibleName(captions.samples);
    m_samples->setVisible(!captions.samples.isEmpty());
    m_lossPlot->graph(0)->setName(captions.loss);
    m_lossPlot->graph(2)->setName(captions.rivalLoss);
    m_lossPlot->graph(hasRival ? 1 : 2)->removeFromLegend();
    m_lossPlot->graph(hasRival ? 2 : 1)->addToLegend();
    m_scorePlot->graph(0)->setName(pupil::tr(m_start.measure.title));
    m_scorePlot->yAxis->setLabel(axisTitle(m_start.measure));
    m_table->setHeaders(epochTableHeaders(m_start.measure));
}

void RunView::clear() {
    nameParts();
    m_samples->setImage({});
    for (Plot* plot : {m_lossPlot, m_scorePlot, m_ratePlot}) {
        plot->clearPoints();
    }
    for (QLabel* label : {m_epoch, m_score, m_throughput, m_timeLeft}) {
        label->setText("–");
    }
    m_log = {};
    showEpochs();
}

void RunView::take(const StartEvent& event) {
    m_start = event;
    m_log.add(event);
    nameParts();
    for (Plot* plot : {m_lossPlot, m_scorePlot, m_ratePlot}) {
        plot->xAxis->setRange(-0.02 * std::max(1, event.epochs), 1.02 * std::max(1, event.epochs));
    }
}

void RunView::take(const StepEvent& event) {
    m_log.add(event);
    m_lossPlot->graph(0)->addData(m_log.epochAt(event.step), m_log.trainingLosses.last());
    if (event.rivalLoss) {
        m_lossPlot->graph(2)->addData(m_log.epochAt(event.step), *event.rivalLoss);
    }
    m_ratePlot->graph(0)->addData(m_log.epochAt(event.step), event.rate);
    m_lossPlot->redrawSoon();
    m_ratePlot->redrawSoon();
    m_epoch->setText(fill(tr("%1 of %2"), (event.step - 1) / m_start.stepsPerEpoch + 1, m_start.epochs));
    m_throughput->setText(QString::number(event.imagesPerSecond, 'f', event.imagesPerSecond < 1000 ? 1 : 0));
    m_timeLeft->setText(durationText(event.secondsLeft));
}

void RunView::take(const EpochEvent& event) {
    m_log.add(event);
    if (const auto training = m_lossPlot->graph(0)->data(); !training->isEmpty()) {
        (training->end() - 1)->value = m_log.trainingLosses.last();
    }
    if (m_lossPlot->graph(2)->dataCount() == 0) {
        m_lossPlot->graph(1)->addData(m_log.epochAt(event.step), event.valid.loss);
    }
    m_scorePlot->graph(0)->addData(m_log.epochAt(event.step), plotted(event.valid));
    m_lossPlot->redrawSoon();
    m_scorePlot->redrawSoon();
    m_score->setText(scoreText(event.valid));

    showEpochs();
}

void RunView::take(const SampleEvent& event) {

    m_samples->setImage(QImage::fromData(event.jpeg, "JPEG"));
}

void RunView::showOutcome(const RunRecord::Outcome& outcome) {
    m_score->setText(scoreText(outcome.metrics));
    m_timeLeft->setText("–");
    m_diagnosis->say(textsOf(outcome.diagnoses).join(u'\n'));
}

void RunView::showEpochs() {
    m_table->setRows(m_log.epochs.size(), [epochs = m_log.epochs, start = m_start](int i) {
        return epochTableRow(epochs[i], start);
    });
    m_diagnosis->say(textsOf(diagnose(m_start, m_log.epochs)).join(u'\n'));
}

} // namespace pupil::ui
