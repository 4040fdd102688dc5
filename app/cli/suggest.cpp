#include "app/cli/embed.h"
#include "core/quality/suggestions.h"

namespace pupil::cli {

Action suggestCommand(CLI::App& app) {
    return withEmbeddings(
        app,
        [](const Dataset& dataset, const Features& features, const EmbeddingConfig& /*config*/,
           Job& job) -> Summary {
            const Suggestions suggestions = suggest(dataset, features, job);
            const QStringList next = pathsOf(dataset, mostInformative(dataset, features, suggestions, job));
            QJsonArray suggested;
            QStringList lines;
            for (const Item& item : dataset.items) {
                if (const auto found = suggestions.find(item.id); found != suggestions.end()) {
                    suggested << QJsonObject{{"path", item.name()},
                                             {"labels", arrayOf(found->labels)},
                                             {"confidence", found->confidence}};
                    lines << fill("%1\t%2\t%3", item.name(), found->labels.join(", "),
                                  percentText(found->confidence));
                }
            }
            QJsonArray groups;
            for (const QList<int>& group : lookAlikeGroups(dataset, features, job)) {
                groups << arrayOf(pathsOf(dataset, group));
            }
            lines << (next.isEmpty() ? tr("No image needs a label.")
                                     : fill(tr("Label these next: %1."), quotedList(next)));
            return {.json = {{"suggestions", suggested}, {"next", arrayOf(next)}, {"groups", groups}},
                    .lines = lines};
        });
}

} // namespace pupil::cli
