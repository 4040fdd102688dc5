#include "ui/pages/predict/answer_list.h"

#include "ui/pages/data/thumbnails.h"
#include "ui/pages/predict/verdict.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/wrapped_text.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace pupil::ui {
namespace {

enum AnswerColumn { FileColumn, LabelsColumn, ConfidenceColumn, EarlierColumn };

/// Draws all of a row in its first column.
class AnswerDelegate : public QStyledItemDelegate {
public:
    AnswerDelegate(const QList<Prediction>& answers, ModelState& model, Table& table)
        : QStyledItemDelegate(&table), m_answers(answers), m_model(model) {
        connect(&m_thumbnails, &Thumbnails::arrived, table.viewport(), qOverload<>(&QWidget::update));
        connect(&model, &ModelState::predictionsChanged, &m_thumbnails, &Thumbnails::clear);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const auto cell = [&](AnswerColumn column) {
            return index.siblingAtColumn(column).data().toString();
        };
        const QRect square(option.rect.topLeft() + QPoint(7, 4), QSize(1, 1) * (option.rect.height() - 8));
        const bool hasChanged = !cell(EarlierColumn).isEmpty();
        painter->save();
        painter->setClipRect(option.rect);
        painter->fillRect(option.rect, blended(option.palette.color(QPalette::Base),
                                               option.palette.color(QPalette::Highlight),
                                               option.state.testFlag(QStyle::State_Selected) ? 0.18 : 0));
        painter->fillRect(option.rect.left(), square.top(), 4, square.height(),
                          faded(colours::orange, hasChanged ? 1 : 0));
        if (index.row() < m_answers.size() && m_model.classifier() != nullptr) {
            drawFitted(*painter, square,
                       m_thumbnails.get(m_answers[index.row()].path, 2 * square.width(),
                                        m_model.classifier()->card().framing.exposure));
        }
        QPointF corner(square.right() + 8, square.top());
        const double room = option.rect.right() - corner.x() - 2;
        QFont bold = option.font;
        bold.setWeight(QFont::DemiBold);
        const QString name =
            option.fontMetrics.elidedText(cell(FileColumn), Qt::ElideLeft, static_cast<int>(room));
        for (bool isFirst = true;
             const QString& text : {cell(LabelsColumn), cell(ConfidenceColumn),
                                    hasChanged ? fill(tr("was %1"), cell(EarlierColumn)) : name}) {
            const WrappedText words(text, isFirst ? bold : option.font, room);
            painter->setPen(option.palette.color(std::exchange(isFirst, false) ? QPalette::Text
                                                                               : QPalette::PlaceholderText));
            words.draw(*painter, corner);
            corner.ry() += words.size().height();
        }
        painter->restore();
    }

private:
    const QList<Prediction>& m_answers;
    const ModelState& m_model;
    mutable Thumbnails m_thumbnails;
};

} // namespace

AnswerList::AnswerList(ModelState& model)
    : m_model(model),
      m_rows(named("answers", new TextTableModel(
                                  {tr("Image"), tr("Prediction"), tr("Confidence"), tr("Before")}, this))),
      m_table(named("answerTable", new Table(m_rows, tr("Predictions")))),
      m_changes(named("changedAnswers", heading({}, 1))) {
    m_table->horizontalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(4 * fontMetrics().height() + 8);
    for (const AnswerColumn column : {LabelsColumn, ConfidenceColumn, EarlierColumn}) {
        m_table->hideColumn(column);
    }
    m_table->setItemDelegate(new AnswerDelegate(m_shown, model, *m_table));
    m_changes->setWordWrap(true);
    setLayout(column({m_changes, m_table}));
    connect(&model, &ModelState::predictionsChanged, this, &AnswerList::refresh);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { Q_EMIT chosen(m_shown.value(index.row())); });
}

void AnswerList::refresh() {
    const QHash<QString, QStringList>& earlier = m_model.earlierAnswers();
    // A number always changes a little.
    const auto hasChanged = [earlier](const Prediction& answer) {
        return !answer.value && earlier.value(answer.path, answer.labels) != answer.labels;
    };
    m_shown.clear();
    m_rows->setRows(0, {});
    QList<Prediction> same;
    std::ranges::partition_copy(m_model.predictions().answers, std::back_inserter(m_shown),
                                std::back_inserter(same), hasChanged);
    m_changes->setText(
        fill(tr("The new model changed %1 of %2 answers."), m_shown.size(), m_shown.size() + same.size()));
    m_shown += same;
    m_changes->setVisible(!earlier.isEmpty() && !m_shown.isEmpty() && !m_shown.first().value);
    m_rows->setRows(
        m_shown.size() + m_model.predictions().unreadable.size(),
        [answers = m_shown, unreadable = m_model.predictions().unreadable, earlier, hasChanged](int i) {
            if (i >= answers.size()) {
                return cellsOf(unreadable[i - answers.size()]);
            }
            return cellsOf(answers[i])
                   << (hasChanged(answers[i]) ? answerText({.labels = earlier[answers[i].path]}) : QString());
        });
    m_table->selectRow(0);
}

} // namespace pupil::ui
