#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "core/insight/suggestions.h"

namespace pupil::cli {

Action suggestCommand(CLI::App& app) {
    return withEmbeddings(app, [](const Dataset& dataset, const Features& features, Job& job) -> Report {
        const Suggestions suggestions = suggest(dataset, features, job);
        const QStringList next = pathsOf(dataset, mostInformative(dataset, features, suggestions, job));
        Report report{.json = {{"suggestions", Json::array()}, {"next", next}, {"groups", Json::array()}}};
        for (const Item& item : dataset.items) {
            if (const auto found = suggestions.find(item.id); found != suggestions.end()) {
                report.json["suggestions"].push_back(
                    {{"path", item.name()}, {"labels", found->labels}, {"confidence", found->confidence}});
                report.lines << fill("%1\t%2\t%3", item.name(), found->labels.join(", "),
                                     percentText(found->confidence));
            }
        }
        for (const QList<int>& group : lookAlikeGroups(dataset, features, job)) {
            report.json["groups"].push_back(pathsOf(dataset, group));
        }
        report.lines << (next.isEmpty() ? tr("No picture needs a label.")
                                        : fill(tr("Label these next: %1."), quotedList(next)));
        return report;
    });
}

} // namespace pupil::cli
