#include "ui/tasks/tabular/row_predict_page.h"

#include "ui/app/state/export_state.h"
#include "ui/app/state/model_state.h"
#include "ui/app/state/table_state.h"
#include "ui/tasks/tabular/row_editor.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/fold_panel.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QTabWidget>

namespace pupil::ui {

RowPredictPage::RowPredictPage(const TabularUi& ui, TableState& table, ModelState& model,
                               ExportState& exports)
    : m_ui(ui), m_model(model), m_tabs(named("rowPredictTabs", new QTabWidget)), m_stage(new QStackedWidget),
      m_answers(named("rowAnswers", new TextTableModel({}, this))),
      m_problem(named("rowPredictProblem", new Notice(Notice::Tone::Problem))),
      m_warnings(new Notice(Notice::Tone::Warning)), m_editor(new RowEditor(ui, model)) {
    Table* view = wideTable(m_answers, tr("Answers"));
    const auto choosing = [this, &table](QPushButton* button) {
        return askingButton(
            button,
            [&table](QWidget* parent) { return askForTableFile(tr("Choose a table"), table.path(), parent); },
            [this](const QString& path) { predict(path); });
    };
    m_stage->addWidget(emptyPage(
        tr("Drop a table here"),
        tr("It needs the columns that the model learnt from, in any order. Each row gets an answer."),
        {choosing(new QPushButton(tr("Choose a table…")))}));
    QPushButton* saving = askingButton(new QPushButton(tr("Save as CSV…")), askWhereToSavePredictions,
                                       [this, &exports](const QString& path) { save(path, exports); });
    m_stage->addWidget(holder(column({m_warnings, view, holder(row({nullptr, saving}))})));
    m_tabs->setDocumentMode(true);
    m_tabs->setTabBarAutoHide(true);
    ui.addPredictTabs(*m_tabs, model);
    m_tabs->addTab(m_stage, tr("Answers for a table"));
    const auto describe = [&ui, &model] {
        return ui.modelIn(model) ? ui.describe(*model.current()) : QString();
    };
    QPushButton* onnx =
        !ui.offersExport()
            ? nullptr
            : askingButton(
                  named("exportRowModel", new QPushButton(tr("Export…"))),
                  [](QWidget* parent) {
                      return askWhereToWrite(tr("Export the model"), "model.onnx", tr("ONNX (*.onnx)"),
                                             parent);
                  },
                  [&model, &exports](const QString& path) {
                      if (exports.canExport(model.current() != nullptr)) {
                          exports.write(path, tr("Saved %1. The manual says how to run it."),
                                        [own = model.current(), path](Job& job) {
                                            return own->exportTo({.path = path}, job).lines.size();
                                        });
                      }
                  });
    auto* side =
        new FoldPanel(tr("One row, and the model"),
                      holder(stretching(0, column({m_editor, modelPanel(model, describe, onnx),
                                                   choosing(primaryButton(tr("Choose a table…")))}))));
    setParts(new QWidget, row({holder(column({m_problem, m_tabs})), side}));
    setHasContent(true);

    connect(&model, &ModelState::modelChanged, this, [this] {
        m_tabs->setCurrentIndex(0);
        showAnswers({});
    });
    connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    connect(&model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid() && m_shown.sheet) {
                    m_editor->setRow(*m_shown.sheet, index.row());
                }
            });
}

bool RowPredictPage::takeFiles(const QStringList& paths) {
    const bool isTable = paths.size() == 1 && isTableFile(paths.first());
    if (isTable) {
        predict(paths.first());
    }
    return isTable;
}

void RowPredictPage::predict(const QString& path) {
    if (const auto model = m_ui.modelIn(m_model)) {
        m_model.predictor().start(
            [model, path](Job& job) {
                const SheetPointer sheet = readSheet(path, job);
                return Answers{.sheet = sheet, .rows = model->answers(*sheet, job)};
            },
            [this](const Answers& answers) { showAnswers(answers); });
    }
}

void RowPredictPage::save(const QString& path, ExportState& exports) {
    if (const auto model = m_ui.modelIn(m_model); exports.canExport(model && m_shown.sheet)) {
        exports.write(path, tr("Rows written to %1: %2."), [answers = m_shown, model, path](Job& job) {
            return exportRowAnswers(*answers.sheet, answers.rows, model->card(), path, job);
        });
    }
}

void RowPredictPage::showAnswers(const Answers& answers) {
    m_shown = answers;
    m_problem->say({});
    m_stage->setCurrentIndex(answers.sheet ? 1 : 0);
    if (!answers.sheet) {
        m_answers->setHeaders({});
        return;
    }
    m_model.setInputs({answers.sheet->path});
    m_tabs->setCurrentWidget(m_stage);
    QStringList warnings = answers.sheet->warnings;
    if (const auto count = std::ranges::count_if(answers.rows, &RowAnswer::unfamiliar); count > 0) {
        warnings << fill(tr("Rows with a value that the model has not learnt, and answers without: %1."),
                         count);
    }
    m_warnings->say(warnings.join(u'\n'));
    m_answers->setHeaders(QStringList{tr("Line"), tr("Answer"), tr("Not learnt")} + answers.sheet->names);
    m_answers->setRows(answers.rows.size(), [answers](int i) {
        const RowAnswer& answer = answers.rows[i];
        const CsvRow& cells = answers.sheet->rows[i];
        return QStringList{toText(cells.line),
                           answer.value ? answer.labels.first()
                                        : fill("%1 (%2)", answer.labels.first(), answer.confidenceText()),
                           answer.unknown.join(", ")} +
               cells.cells;
    });
}

} // namespace pupil::ui
