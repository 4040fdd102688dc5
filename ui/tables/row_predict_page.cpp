#include "ui/tables/row_predict_page.h"

#include "ui/tables/rating_tabs.h"
#include "ui/tables/row_editor.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QTabWidget>

namespace pupil::ui {
namespace {

QString aboutTableModel(const TableCard& card) {
    const QList<Feature>& sides = card.encoder.features;
    return card.task == TaskKind::Ratings
               ? fill(tr("%1, for %2 users and %3 items."), titleOf(filterChoices, card.filter),
                      sides[0].categories.size(), sides[1].categories.size())
               : fill(tr("Predicts \"%1\" from %2 columns."), card.choices.target,
                      card.encoder.fields.size());
}

void askForRowsToPredict(Workbench& bench, QWidget* parent) {
    if (const QString path = askForTableFile(tr("Choose a table"), bench.table.path(), parent);
        !path.isEmpty()) {
        bench.model.predictRows(path);
    }
}

} // namespace

RowPredictPage::RowPredictPage(Workbench& bench)
    : Page(bench), m_tabs(named("rowPredictTabs", new QTabWidget)), m_stage(new QStackedWidget),
      m_answers(named("rowAnswers", new TextTableModel({}, this))),
      m_problem(named("rowPredictProblem", new Notice(Notice::Tone::Problem))),
      m_warnings(new Notice(Notice::Tone::Warning)), m_editor(new RowEditor(bench.model)) {
    ModelState& model = bench.model;
    Table* table = wideTable(m_answers, tr("Answers"));
    m_stage->addWidget(emptyPage(
        tr("Drop a table here"),
        tr("It needs the columns that the model learnt from, in any order. Each row gets an answer."), {}));
    m_stage->addWidget(holder(column({m_warnings, table,
                                      holder(row({nullptr, askingButton(new QPushButton(tr("Save as CSV…")),
                                                                        bench, askWhereToSaveAnswers)}))})));
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(recommendationsTab(model), tr("Recommendations"));
    m_tabs->addTab(similarItemsTab(model), tr("Similar items"));
    m_tabs->addTab(biasesTab(model), tr("Item biases"));
    m_tabs->addTab(m_stage, tr("Answers for a table"));
    QWidget* side =
        holder(column({m_editor,
                       modelPanel(bench, {TaskKind::Table, TaskKind::Ratings},
                                  [&model] { return aboutTableModel(model.tableModel()->card()); }),
                       askingButton(primaryButton(tr("Choose a table…")), bench, askForRowsToPredict)}));
    side->setFixedWidth(sidePanelWidth);
    qobject_cast<QBoxLayout*>(side->layout())->setStretch(0, 1);
    setParts(new QWidget, row({holder(column({m_problem, m_tabs})), side}));
    setHasContent(true);

    connect(&model, &ModelState::modelChanged, this, &RowPredictPage::showModel);
    connect(&model, &ModelState::predictionsChanged, this, &RowPredictPage::showAnswers);
    connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    connect(&model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this, &model](const QModelIndex& index) {
                if (index.isValid() && model.rowAnswers().sheet) {
                    m_editor->setRow(*model.rowAnswers().sheet, index.row());
                }
            });
    showModel();
    showAnswers();
}

void RowPredictPage::showModel() {
    const bool rates = bench().model.task() == TaskKind::Ratings;
    for (int i = 0; i < m_tabs->count(); ++i) {
        m_tabs->setTabVisible(i, rates || m_tabs->widget(i) == m_stage);
    }
    m_tabs->tabBar()->setVisible(rates);
    m_tabs->setCurrentIndex(rates ? 0 : m_tabs->indexOf(m_stage));
}

void RowPredictPage::showAnswers() {
    const ModelState::RowAnswers& rows = bench().model.rowAnswers();
    m_problem->say({});
    m_stage->setCurrentIndex(rows.sheet ? 1 : 0);
    if (!rows.sheet) {
        m_answers->setHeaders({});
        return;
    }
    m_tabs->setCurrentWidget(m_stage);
    QStringList warnings = rows.sheet->warnings;
    if (const auto count = std::ranges::count_if(rows.answers, &RowAnswer::unfamiliar); count > 0) {
        warnings << fill(tr("Rows with a value that the model has not learnt, and answers without: %1."),
                         count);
    }
    m_warnings->say(warnings.join(u'\n'));
    m_answers->setHeaders(QStringList{tr("Line"), tr("Answer"), tr("Not learnt")} + rows.sheet->names);
    m_answers->setRows(rows.answers.size(), [rows](int i) {
        const RowAnswer& answer = rows.answers[i];
        const CsvRow& cells = rows.sheet->rows[i];
        return QStringList{toText(cells.line),
                           answer.value ? answer.labels.first()
                                        : fill("%1 (%2)", answer.labels.first(), answer.confidenceText()),
                           answer.unknown.join(", ")} +
               cells.cells;
    });
}

} // namespace pupil::ui
