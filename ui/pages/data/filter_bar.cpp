#include "ui/pages/data/filter_bar.h"

#include "ui/widgets/parts.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>

namespace pupil::ui {
namespace {

QComboBox* boxOf(const char* name, const QString& accessibleName, const QString& help,
                 const QStringList& first, const auto& choices) {
    auto* box = named(name, new QComboBox);
    explain(box, accessibleName, help);
    box->addItems(first);
    for (const auto& choice : choices) {
        const QString title = tr(choice.title);
        box->addItem(title.first(1).toUpper() + title.sliced(1));
    }
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
    return box;
}

constexpr std::array orders{
    Choice{Query::Order::Natural, "", QT_TR_NOOP("Unsorted")},
    Choice{Query::Order::Name, "", QT_TR_NOOP("By name")},
    Choice{Query::Order::Class, "", QT_TR_NOOP("By class")},
    Choice{Query::Order::Split, "", QT_TR_NOOP("By split")},
    Choice{Query::Order::Origin, "", QT_TR_NOOP("By origin")},
    Choice{Query::Order::Problem, "", QT_TR_NOOP("By problem")},
    Choice{Query::Order::MostSure, "", QT_TR_NOOP("Most confident")},
    Choice{Query::Order::LeastSure, "", QT_TR_NOOP("Least confident")},
};

} // namespace

FilterBar::FilterBar()
    : m_text(named("filterText", new QLineEdit)),
      m_split(boxOf("filterSplit", tr("Filter by split"),
                    tr("Shows only the training, the validation or the test images."), {tr("Any split")},
                    splitChoices)),
      m_origin(boxOf("filterOrigin", tr("Filter by origin"),
                     tr("Shows only the images whose label came about in that way."), {tr("Any origin")},
                     originChoices)),
      m_problem(boxOf("filterProblem", tr("Filter by problem"),
                      tr("Shows only the images that the health check has marked."),
                      {tr("Problem or not"), tr("Any problem")}, problemChoices)),
      m_order(boxOf("sortOrder", tr("Sort"), tr("The order in which the images are shown."), {}, orders)) {
    m_text->setPlaceholderText(tr("Find a name"));
    explain(m_text, tr("Filter by name"), tr("Shows only the images whose path holds this text."));
    m_text->setClearButtonEnabled(true);
    m_text->setFixedWidth(170);
    setLayout(row({m_split, m_origin, m_problem, m_order}));
    layout()->setContentsMargins(0, 6, 0, 6);
    connect(m_text, &QLineEdit::textEdited, this, &FilterBar::changed);
    for (const QComboBox* box : {m_split, m_origin, m_problem, m_order}) {
        connect(box, &QComboBox::activated, this, &FilterBar::changed);
    }
}

Query FilterBar::query() const {
    Query query{.text = m_text->text(), .order = orders.at(m_order->currentIndex()).value};
    if (m_split->currentIndex() > 0) {
        query.split = splitChoices.at(m_split->currentIndex() - 1).value;
    }
    if (m_origin->currentIndex() > 0) {
        query.origin = originChoices.at(m_origin->currentIndex() - 1).value;
    }
    if (const int index = m_problem->currentIndex(); index > 0) {
        query.problems = index == 1 ? ~0 : bitOf(problemChoices.at(index - 2).value);
    }
    return query;
}

void FilterBar::setExpanded(bool isExpanded) {
    setHidden(!isExpanded);
    if (!isExpanded) {
        for (QComboBox* box : {m_split, m_origin, m_problem}) {
            box->setCurrentIndex(0);
        }
        Q_EMIT changed();
    }
}

void FilterBar::reset(Query::Order order) {
    m_text->clear();
    for (QComboBox* box : {m_split, m_origin, m_problem}) {
        box->setCurrentIndex(0);
    }
    m_order->setCurrentIndex(static_cast<int>(order));
}

} // namespace pupil::ui
