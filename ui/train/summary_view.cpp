#include "ui/train/summary_view.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {

SummaryView::SummaryView(Workbench& bench)
    : m_bench(bench), m_total(named("modelTotal", plainLabel())),
      m_stages(new TextTableModel(
          {tr("Stage"), tr("Output"), tr("Rate group"), tr("Parameters"), tr("Trained if frozen")}, this)) {
    setLayout(column({m_total, new Table(m_stages, tr("Model summary"), m_stages->columnCount())}));
    layout()->setContentsMargins(0, 8, 0, 0);
    connect(&bench, &Workbench::recipeChanged, this, &SummaryView::refresh);
    connect(&m_runner, &JobRunner::failed, m_total, &QLabel::setText);
}

void SummaryView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void SummaryView::refresh() {
    if (!isVisible()) {
        return;
    }
    const TrainingConfig& config = m_bench.training.config();
    const Architecture architecture{
        .backbone = backboneOf(config).key,
        .head = m_bench.recipe().head,
        .outputs = m_bench.data.dataset().isNumeric
                       ? 1
                       : std::clamp(static_cast<int>(m_bench.data.dataset().classes.size()), 2, classLimit),
        .reading = config.reading(),
        .passes = m_bench.data.dataset().exposure.passes()};
    m_runner.start([architecture, recipe = m_bench.recipe()](
                       Job& /*job*/) { return summarise(architecture, recipe.size, recipe.height); },
                   [this, architecture](const QList<StageSummary>& stages) {
                       qint64 total = 0;
                       for (const StageSummary& stage : stages) {
                           total += stage.parameters;
                       }
                       m_total->setText(fill(tr("%1 with %2 outputs has %3 parameters."),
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
