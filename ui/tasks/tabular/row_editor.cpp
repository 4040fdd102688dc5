#include "ui/tasks/tabular/row_editor.h"

#include "ui/app/state/model_state.h"
#include "ui/pages/predict/probability_bars.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace pupil::ui {
namespace {

constexpr int fieldsShown = 200;
constexpr int categoriesListed = 300;

QStringList listedCategories(const Encoder& encoder, int field) {
    QStringList names =
        std::ranges::find(encoder.features, field, &Feature::field)->categories.mid(0, categoriesListed);
    names.removeAll(QString());
    std::ranges::sort(names, naturalLess);
    return names;
}

} // namespace

RowEditor::RowEditor(const TabularUi& ui, ModelState& state)
    : m_question(hintLabel()), m_answer(named("rowAnswer", heading({}, 1.8))), m_bars(new ProbabilityBars),
      m_note(named("rowNote", new Notice(Notice::Tone::Warning))), m_form(new QFormLayout) {
    QVBoxLayout* layout = column({m_question, m_answer, m_bars, m_note});
    layout->addWidget(scrolling(column({holder(m_form)})), 1);
    setLayout(layout);
    connect(&state, &ModelState::modelChanged, this, [this, &ui, &state] { setModel(ui.modelIn(state)); });
    connect(&m_asker, &JobRunner::failed, this, [this](const QString& message) { showAnswer({}, message); });
    setModel(ui.modelIn(state));
}

void RowEditor::setModel(std::shared_ptr<const TableModel> model) {
    m_model = std::move(model);
    m_asker.cancel();
    m_cells.clear();
    m_setters.clear();
    while (m_form->rowCount() > 0) {
        m_form->removeRow(0);
    }
    if (!m_model) {
        return;
    }
    const TableCard& card = m_model->card();
    m_question->setText(fill(tr("Change the row below, and its \"%1\" follows."), card.choices.target));
    std::ranges::transform(card.encoder.fields, std::back_inserter(m_cells), &Field::usual);
    for (int i = 0; i < std::min<qsizetype>(m_cells.size(), fieldsShown); ++i) {
        const Field& field = card.encoder.fields[i];
        auto* line = new QLineEdit;
        QWidget* control = line;
        if (field.kind == ColumnKind::Category) {
            auto* box = new QComboBox;
            box->setLineEdit(line);
            box->setInsertPolicy(QComboBox::NoInsert);
            box->setCompleter(nullptr);
            box->addItems(listedCategories(card.encoder, i));
            control = box;
        }
        line->setObjectName("cell " + field.name);
        line->setPlaceholderText(tr("missing"));
        line->setText(field.usual);
        m_setters << [line](const QString& text) { line->setText(text); };
        connect(line, &QLineEdit::textChanged, this, [this, i](const QString& text) {
            if (std::exchange(m_cells[i], text) != text) {
                ask();
            }
        });
        QLabel* caption = plainLabel(fontMetrics().elidedText(field.name, Qt::ElideMiddle, 130));
        caption->setWordWrap(false);
        caption->setToolTip(plainToolTip(field.name));
        explain(control, field.name, tr("This column's value; leave it empty if it is not known."));
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
        m_form->addRow(caption, control);
    }
    if (m_cells.size() > fieldsShown) {
        m_form->addRow(
            hintLabel(fill(tr("The other %1 columns keep the row's values."), m_cells.size() - fieldsShown)));
    }
    ask();
}

void RowEditor::setRow(const Sheet& sheet, int row) {
    const QList<int> columns = m_model ? m_model->columnsIn(sheet) : QList<int>();
    for (qsizetype i = 0; i < m_cells.size(); ++i) {
        m_cells[i] = sheet.rows[row].cells.value(columns[i]);
        if (i < m_setters.size()) {
            m_setters[i](m_cells[i]);
        }
    }
    ask();
}

void RowEditor::ask() {
    if (m_model) {
        m_asker.start(
            [model = m_model, cells = m_cells](Job& job) { return model->answer(cells, job); },
            [this](const RowAnswer& answer) {
                showAnswer(
                    answer,
                    answer.unfamiliar
                        ? fill(tr("The model has not learnt this value of %1, and answers without it."),
                               quotedList(answer.unknown))
                        : QString());
            });
    }
}

void RowEditor::showAnswer(const RowAnswer& answer, const QString& problem) {
    m_answer->setText(answer.labels.value(0, "–"));
    m_note->say(problem);
    if (!answer.labels
             .isEmpty()) { // the bars stay while a cell is half typed, so that the form does not jump
        m_bars->setProbabilities(m_model->card().target.classes, answer.probabilities);
    }
}

} // namespace pupil::ui
