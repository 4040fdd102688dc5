#include "ui/tasks/recommend/task_ui.h"

#include "core/tasks/recommend/predictor.h"
#include "core/tasks/recommend/settings.h"
#include "core/tasks/recommend/task.h"
#include "ui/tasks/recommend/rating_tabs.h"
#include "ui/tasks/tabular/columns_page.h"
#include "ui/widgets/config_form.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QFileInfo>
#include <QSpinBox>
#include <QTabWidget>

namespace pupil::ui {

RecommendUi::RecommendUi() : TabularUi(RecommendTask().key()) {}

QList<TaskUi::Goal> RecommendUi::goals() const {
    return {{.title = tr("Recommend from ratings")}};
}

void RecommendUi::addSettings(ConfigForm& form, Section section) const {
    if (section != Section::Main) {
        return;
    }
    form.addChoice(
        {"filter", tr("Model"),
         tr("A dot product of the user's and the item's factors, or a small network on top of that.")},
        &RecommendSettings::filter, filterChoices);
    auto* factors = new QSpinBox;
    factors->setRange(1, factorLimit);
    form.bind(factors, &RecommendSettings::factors);
    form.add({"factors", tr("Factors"), tr("How many numbers describe each user's taste and each item.")},
             factors);
}

QString RecommendUi::modelName(const QJsonObject& runSettings) const {
    return capitalised(runSettings["filter"].toString());
}

QString RecommendUi::describe(const Predictor& model) const {
    const auto& own = dynamic_cast<const RatingsModel&>(model);
    return fill(tr("%1, for %2 users and %3 items."), titleOf(filterChoices, own.ratings().filter),
                own.users().categories.size(), own.items().categories.size());
}

void RecommendUi::addRoles(ColumnsPage& page) const {
    page.addRole("userColumn", tr("User"), tr("The column that says who rated."), &TableChoices::user);
    page.addRole("itemColumn", tr("Item"), tr("The column that says what was rated."), &TableChoices::item);
    TabularUi::addRoles(page);
    auto* titles = named("itemNames", new QPushButton);
    addField(page.form(), tr("Item names"), titles,
             tr("A table with each item in its first column and its name in the second. You can also drop it "
                "here."));
    QObject::connect(titles, &QPushButton::clicked, &page, [&page, &state = page.state()] {
        const bool removes = !state.view().choices.titles.isEmpty();
        if (const QString path =
                removes ? QString()
                        : askForTableFile(tr("Choose the table of item names"), state.path(), &page);
            removes || !path.isEmpty()) {
            state.edit([&](TableChoices& choices) { choices.titles = path; });
        }
    });
    page.follow([titles](const TableChoices& choices) {
        titles->setText(choices.titles.isEmpty()
                            ? tr("From a table…")
                            : fill(tr("Remove %1"), menuText(QFileInfo(choices.titles).fileName())));
    });
}

QString RecommendUi::describeTable(const TableData& table) const {
    const QList<Feature>& sides = table.encoder.features;
    return fill(tr("%1 users and %2 items."), sides[0].categories.size(), sides[1].categories.size());
}

void RecommendUi::addPredictTabs(QTabWidget& tabs, ModelState& model) const {
    tabs.addTab(recommendationsTab(model), tr("Recommendations"));
    tabs.addTab(similarItemsTab(model), tr("Similar items"));
    tabs.addTab(biasesTab(model), tr("Item biases"));
}

} // namespace pupil::ui
