#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/tasks/recommend/recommendations.h"
#include "core/tasks/recommend/task.h"

#include <QJsonArray>

namespace pupil::cli {

Action recommendCommand(CLI::App& app) {
    struct Flags {
        QString model;
        QString user;
        QString item;
        int count = 10;
        bool lowest = false;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "MODEL", flags->model, "A model of ratings")->required();
    CLI::Option_group* question = app.add_option_group("Question");
    question->require_option(1);
    const CLI::Option* user = addText(*question, "--user", flags->user,
                                      "The items that this user would rate best, of those not yet rated");
    const CLI::Option* item =
        addText(*question, "--item", flags->item, "The items that are most like this one");
    question->add_flag("--biases", "The items that everyone rates higher than their taste would explain");
    app.add_option("--count", flags->count, "How many to list")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_flag("--lowest", flags->lowest, "List from the other end");

    return [flags, user, item](Console& console) {
        const auto model = openModelAs<RatingsModel>(flags->model, RecommendTask().title());
        ItemList list;
        if (user->count() > 0) {
            list = recommendTo(model, flags->user, console.job());
        } else {
            list = item->count() > 0 ? itemsLike(model, flags->item, console.job()) : itemBiases(model);
        }
        if (flags->lowest) {
            std::ranges::reverse(list.items);
        }
        Summary report{.json = {{"known", list.isKnown}},
                       .warnings = QStringList(list.note.isEmpty() ? 0 : 1, list.note)};
        QJsonArray items;
        for (const RankedItem& entry : list.items.mid(0, flags->count)) {
            items << QJsonObject{{"item", entry.item},
                                 {"name", entry.title},
                                 {"score", entry.score},
                                 {"ratings", entry.ratings}};
            report.lines << fill("%1\t%2\t%3", entry.score, entry.item, entry.title);
        }
        report.json["items"] = items;
        return report;
    };
}

} // namespace pupil::cli
