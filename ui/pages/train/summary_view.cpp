#include "ui/pages/train/summary_view.h"

#include "core/vision/vision_task.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {

SummaryView::SummaryView(ProjectState& project)
    : m_project(project), m_total(named("modelTotal", plainLabel())),
      m_stages(new TextTableModel(
          {tr("Stage"), tr("Output"), tr("Rate group"), tr("Parameters"), tr("Trained if frozen")}, this)) {
    setLayout(column({m_total, new Table(m_stages, tr("Model summary"), m_stages->columnCount())}));
    layout()->setContentsMargins(0, 8, 0, 0);
    connect(&project, &ProjectState::recipeChanged, this, &SummaryView::refresh);
    connect(&m_runner, &JobRunner::failed, m_total, &QLabel::setText);
}

void SummaryView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void SummaryView::refresh() {
    const Settings& settings = m_project.settings();
    const VisionTask* task = visionTaskOf(settings);
    if (!isVisible() || task == nullptr || m_project.isTabular()) {
        return;
    }
    const DataPointer images = m_project.trainingData();
    const Dataset& dataset = datasetOf(*images);
    Architecture architecture = task->architecture(
        settings,
        dataset.isNumeric ? 1 : std::clamp(static_cast<int>(dataset.classes.size()), 2, classLimit));
    architecture.passes = dataset.exposure.passes();
    m_runner.start([architecture, framing = VisionTask::framing(settings, m_project.outline().facts)](
                       Job& /*job*/) { return summarise(architecture, framing.size, framing.height); },
                   [this, architecture, isOpen = task->networkTitle(settings) != backboneOf(settings).title](
                       const QList<StageSummary>& stages) {
                       qint64 total = 0;
                       for (const StageSummary& stage : stages) {
                           total += stage.parameters;
                       }
                       m_total->setText(fill(isOpen ? tr("The search chooses the backbones. One of them, %1 "
                                                         "with %2 outputs, has %3 parameters.")
                                                    : tr("%1 with %2 outputs has %3 parameters."),
                                             backboneNamed(architecture.backbone).title, architecture.outputs,
                                             QLocale().toString(total)));
                       m_stages->setRows(stages.size(), [stages](int i) {
                           const StageSummary& stage = stages[i];
                           return QStringList{stage.name, stage.output, toText(stage.group + 1),
                                              QLocale().toString(stage.parameters),
                                              QLocale().toString(stage.trainedWhenFrozen)};
                       });
                   });
}

} // namespace pupil::ui
