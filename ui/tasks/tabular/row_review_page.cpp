#include "ui/tasks/tabular/row_review_page.h"

#include "ui/app/state/model_state.h"
#include "ui/app/state/table_state.h"
#include "ui/pages/evaluate/confusion_matrix.h"
#include "ui/tasks/tabular/row_editor.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/fold_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/answer_plot.h"
#include "ui/widgets/text_table.h"

#include <QStyledItemDelegate>

namespace pupil::ui {
namespace {

enum RowTab { ImportanceTab, RowMatrixTab, RowAnswersTab };

/// Draws a cell's number, from 0 to 1, as a bar.
class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QRectF bar = QRectF(option.rect).adjusted(4, 6, -8, -6);
        bar.setWidth(bar.width() * std::clamp(index.data().toDouble(), 0.0, 1.0));
        painter->fillRect(bar, option.palette.highlight());
    }
};

} // namespace

RowReviewPage::RowReviewPage(const TabularUi& ui, TableState& table, ModelState& model)
    : m_ui(ui), m_table(table), m_model(model), m_headline(named("rowScore", heading({}, 2.2))),
      m_summary(named("rowSummary", hintLabel())), m_source(new QPushButton),
      m_warnings(new Notice(Notice::Tone::Warning)),
      m_problem(named("rowProblem", new Notice(Notice::Tone::Problem))),
      m_tabs(named("rowTabs", new QTabWidget)),
      m_importance(named("importance", new TextTableModel({}, this))), m_matrix(new ConfusionMatrix),
      m_plot(new AnswerPlot), m_rowsTitle(heading({}, 1)),
      m_rows(named("reviewedRows", new TextTableModel({}, this))),
      m_rowTable(named("reviewedRowTable", wideTable(m_rows, tr("Rows")))),
      m_editor(new RowEditor(ui, model)) {
    Table* importance = wideTable(m_importance, tr("Importance of the columns"));
    importance->setSelectionMode(Table::NoSelection);
    importance->setItemDelegateForColumn(3, new BarDelegate(importance));
    importance->horizontalHeader()->setStretchLastSection(true);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_matrix);
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(importance, tr("Importance"));
    m_tabs->addTab(scroller, tr("Matrix"));
    m_tabs->addTab(m_plot, tr("Answers"));
    m_tabs->setTabToolTip(ImportanceTab,
                          tr("How much worse the model does when one column is shuffled among the rows."));
    QHBoxLayout* header = row({m_headline, m_source});
    header->insertWidget(1, m_summary, 1);
    header->setSpacing(pageMargin);
    QVBoxLayout* main = column({holder(header), m_problem, m_warnings});
    main->addWidget(m_tabs, 5);
    main->addWidget(m_rowsTitle);
    main->addWidget(m_rowTable, 3);
    auto* side = new FoldPanel(
        tr("One row"),
        holder(column({m_editor, named("toRowPredict", linkTo(Step::Predict, tr("Next: predict")))})));
    setParts(new QWidget, row({holder(main), side}));
    setHasContent(true);

    connect(&model, &ModelState::modelChanged, this, [this] { choose(m_path); });
    connect(&table, &TableState::opened, this, [this] { choose({}); });
    connect(&model.evaluator(), &JobRunner::stateChanged, this, &RowReviewPage::showStatus);
    connect(&model.evaluator(), &JobRunner::failed, m_problem, &Notice::say);
    connect(m_source, &QPushButton::clicked, this, [this] {
        const bool returns = !m_path.isEmpty() && m_table.isOpen();
        if (const QString path =
                returns ? QString()
                        : askForTableFile(tr("Choose a table with answers"), m_table.path(), this);
            returns || !path.isEmpty()) {
            choose(path);
        }
    });
    connect(m_rowTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid() && m_review) {
                    m_editor->setRow(*m_review->sheet, m_shownRows[index.row()]);
                }
            });
    connect(m_matrix, &ConfusionMatrix::cellChosen, this, [this](int actual, int predicted) {
        const ClassEvaluation& evaluation = m_review->assessment.evaluation;
        QList<int> answers = m_review->worstFirst;
        answers.removeIf([&](int i) {
            return !evaluation.actual(i).contains(actual) || !evaluation.answer(i).contains(predicted);
        });
        m_matrix->setChosen(QPoint(predicted, actual));
        showRows(answers, fill(tr("Rows of %1 that are taken for %2: %3"), evaluation.classes()[actual],
                               evaluation.classes()[predicted], answers.size()));
    });
    showStatus();
}

bool RowReviewPage::takeFiles(const QStringList& paths) {
    const bool isTable = paths.size() == 1 && isTableFile(paths.first());
    if (isTable) {
        choose(paths.first());
    }
    return isTable;
}

void RowReviewPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void RowReviewPage::choose(const QString& path) {
    m_path = path;
    m_review.reset();
    m_problem->say({});
    if (m_ui.modelIn(m_model)) { // with any other, the evaluator is another page's
        m_model.evaluator().cancel();
    }
    refresh();
    showStatus();
}

void RowReviewPage::refresh() {
    const auto model = m_ui.modelIn(m_model);
    if (!isVisible() || !model || m_review || m_model.evaluator().isRunning() ||
        (m_path.isEmpty() && !m_table.isOpen())) {
        return;
    }
    m_problem->say({});
    m_model.evaluator().start(
        [model, path = m_path, open = m_table.view()](Job& job) {
            const SheetPointer sheet = path.isEmpty() ? open.sheet : readSheet(path, job);
            const bool isOwn = ownTable(*model, sheet, job) != nullptr;
            return std::make_shared<const TableReview>(
                reviewTable(*model, sheet, isOwn ? std::optional(Split::Valid) : std::nullopt, job,
                            path.isEmpty() ? open.choices.notation : Notation()));
        },
        [this, model](const std::shared_ptr<const TableReview>& review) {
            m_review = review;
            m_target = model->columnsIn(*review->sheet).last();
            showStatus();
            showReview(*review);
        });
}

void RowReviewPage::showStatus() {
    m_source->setText(m_path.isEmpty() || !m_table.isOpen() ? tr("Another table…")
                                                            : tr("Back to the open table"));
    m_warnings->say(m_review ? m_review->warnings.join(u'\n') : QString());
    m_tabs->setEnabled(m_review != nullptr);
    if (m_review) {
        return;
    }
    m_headline->setText("–");
    m_summary->setText(m_model.evaluator().isRunning()
                           ? tr("The model is going through the rows…")
                           : tr("Drop a table with answers here, or open the model's own."));
    m_tabs->setCurrentIndex(ImportanceTab);
    m_importance->setHeaders({});
    m_rows->setHeaders({});
    m_rowsTitle->clear();
}

void RowReviewPage::showReview(const TableReview& review) {
    const Assessment& assessment = review.assessment;
    const bool hasNumbers = assessment.hasNumbers();
    m_headline->setText(headlineOf(assessment));
    const QString others = review.learnt.items.isEmpty()
                               ? tr("On all rows of %1. %2")
                               : tr("On the rows of %1 that the model has not learnt from. %2");
    m_summary->setText(fill(review.split ? tr("On the validation rows of %1. %2") : others,
                            QFileInfo(review.sheet->path).fileName(),
                            summaryOf(assessment, review.scores, m_ui.task().noun())));
    m_importance->setHeaders(importanceHeaders(assessment) << QString());
    m_importance->setRows(review.importance.size(), [shown = m_review](int i) {
        const Importance& own = shown->importance[i];
        return importanceCells(own, shown->assessment)
               << toText(own.loss / std::max(1e-9, shown->importance.first().loss));
    });
    showTab(*m_tabs, RowMatrixTab, !hasNumbers);
    showTab(*m_tabs, RowAnswersTab, hasNumbers);
    hasNumbers ? m_plot->setAnswers(assessment.regression) : m_matrix->setEvaluation(assessment.evaluation);
    m_matrix->setChosen({});
    showRows(review.worstFirst,
             tr("The rows that are most wrong come first. Select one to change it on the right."));
}

void RowReviewPage::showRows(const QList<int>& answers, const QString& title) {
    const TableReview& review = *m_review;
    m_rowsTitle->setText(title);
    m_shownRows.clear();
    std::ranges::transform(answers, std::back_inserter(m_shownRows),
                           [&](int i) { return review.assessment.items[i]; });
    QStringList others = review.sheet->names;
    const QString targetName = others.takeAt(m_target);
    m_rows->setHeaders(QStringList{tr("Line"), targetName, tr("Answer")} + others);
    m_rows->setRows(answers.size(), [answers, target = m_target, sheet = review.sheet,
                                     assessment = review.assessment](int i) {
        CsvRow row = sheet->rows[assessment.items[answers[i]]];
        const QString truth = row.cells.takeAt(target);
        return QStringList{toText(row.line), truth, assessment.answerText(answers[i])} + row.cells;
    });
    m_rowTable->selectRow(0);
}

} // namespace pupil::ui
