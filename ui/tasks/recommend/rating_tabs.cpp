#include "ui/tasks/recommend/rating_tabs.h"

#include "core/tasks/recommend/recommendations.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>
#include <QCompleter>
#include <QLineEdit>
#include <QStringListModel>

namespace pupil::ui {
namespace {

/// A list of items under the control that asks for it.
class ItemTab : public QWidget {
public:
    using Query = std::function<ItemList(const RatingsModel&, Job&)>;

    ItemTab(ModelState& model, const char* name, const QString& scoreTitle, QLayout* question)
        : m_model(model),
          m_items(named(name, new TextTableModel({tr("Item"), scoreTitle, tr("Ratings")}, this))),
          m_note(new Notice(Notice::Tone::Warning)) {
        m_note->setObjectName(fill("%1Note", name));
        setLayout(column({holder(question), m_note, new Table(m_items, scoreTitle)}));
        layout()->setContentsMargins(0, 8, 0, 0);
        connect(&m_runner, &JobRunner::failed, m_note, &Notice::say);
    }

    void ask(const Query& query) {
        const auto own = std::dynamic_pointer_cast<const RatingsModel>(m_model.current());
        if (!own) {
            return;
        }
        m_runner.start([query, own](Job& job) { return query(*own, job); },
                       [this](const ItemList& list) {
                           m_note->say(list.note);
                           m_items->setRows(list.items.size(), [items = list.items](int i) {
                               const RankedItem& entry = items[i];
                               return QStringList{entry.title.isEmpty() ? entry.item : entry.title,
                                                  numberText(entry.score), toText(entry.ratings)};
                           });
                       });
    }

    /// Calls `refresh` now and for each new model, if that is one of ratings.
    void follow(const std::function<void(const RatingsModel&)>& refresh) {
        const auto guarded = [this, refresh] {
            if (const auto* own = m_model.as<RatingsModel>()) {
                refresh(*own);
            }
        };
        connect(&m_model, &ModelState::modelChanged, this, guarded);
        guarded();
    }

private:
    ModelState& m_model;
    TextTableModel* m_items;
    Notice* m_note;
    JobRunner m_runner{this};
};

struct NamedQuestion {
    const char* name;
    QString prompt;
    QString scoreTitle;
    QStringList (*names)(const RatingsModel&); ///< Those with most ratings first.
    ItemList (*answer)(const RatingsModel&, const QString&, Job&);
};

QWidget* tabFor(ModelState& model, const NamedQuestion& question) {
    auto* field = new QLineEdit;
    field->setObjectName(fill("%1Field", question.name));
    explain(field, question.prompt, tr("Type a part of a name, and pick from those that match."));
    field->setClearButtonEnabled(true);
    auto* names = new QStringListModel(field);
    auto* completer = new QCompleter(names, field);
    completer->setFilterMode(Qt::MatchContains);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    field->setCompleter(completer);
    QLabel* prompt = plainLabel(question.prompt);
    prompt->setWordWrap(false);
    auto* tab = new ItemTab(model, question.name, question.scoreTitle, row({prompt, field}));
    const auto ask = [tab, field, answer = question.answer] {
        tab->ask([answer, name = field->text()](const RatingsModel& own, Job& job) {
            return answer(own, name, job);
        });
    };
    QObject::connect(field, &QLineEdit::textChanged, tab, ask);
    tab->follow([=, list = question.names](const RatingsModel& own) {
        names->setStringList(list(own));
        field->setText(names->stringList().value(0));
        ask();
    });
    return tab;
}

QStringList itemNames(const RatingsModel& own) {
    QStringList names = own.items().categories;
    for (qsizetype i = 0; i < names.size(); ++i) {
        names[i] = own.ratings().titles.value(i).isEmpty() ? names[i] : own.ratings().titles[i];
    }
    return names;
}

} // namespace

QWidget* recommendationsTab(ModelState& model) {
    return tabFor(model, {.name = "recommended",
                          .prompt = tr("For the user"),
                          .scoreTitle = tr("Predicted rating"),
                          .names = [](const RatingsModel& own) { return own.users().categories; },
                          .answer = recommendTo});
}

QWidget* similarItemsTab(ModelState& model) {
    return tabFor(model, {.name = "similar",
                          .prompt = tr("Like the item"),
                          .scoreTitle = tr("Similarity"),
                          .names = itemNames,
                          .answer = itemsLike});
}

QWidget* biasesTab(ModelState& model) {
    auto* lowest = named("lowestFirst", new QCheckBox(tr("Lowest first")));
    explain(lowest, {}, tr("Begins the list with the items that are liked least."));
    QHBoxLayout* question = row({lowest});
    question->insertWidget(
        0,
        hintLabel(
            tr("How much higher than usual an item is rated, whoever rates it and whatever their taste.")),
        1);
    auto* tab = new ItemTab(model, "biases", tr("Bias"), question);
    const auto ask = [tab, lowest] {
        tab->ask([reverses = lowest->isChecked()](const RatingsModel& own, Job& /*job*/) {
            ItemList list = itemBiases(own);
            if (reverses) {
                std::ranges::reverse(list.items);
            }
            return list;
        });
    };
    QObject::connect(lowest, &QCheckBox::toggled, tab, ask);
    tab->follow([ask](const RatingsModel& /*own*/) { ask(); });
    return tab;
}

} // namespace pupil::ui
