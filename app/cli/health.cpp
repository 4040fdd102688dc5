#include "core/quality/health.h"

#include "app/cli/embed.h"
#include "core/search/label_scores.h"
#include "core/vision/unreadable.h"

namespace pupil::cli {
namespace {

QJsonValue findingJson(Problem problem, const Finding& finding, const Dataset& dataset) {
    const QStringList paths = pathsOf(dataset, finding.ids);
    switch (problem) {
    case Problem::WrongLabel:
        return QJsonObject{{"path", paths.first()},
                           {"suggested", finding.labels.join(u';')},
                           {"suggested_labels", arrayOf(finding.labels)},
                           {"labels", arrayOf(dataset.namesOf(dataset.find(finding.ids.first())->labels))},
                           {"chance", finding.chance}};
    case Problem::Imbalance:
        return QJsonObject{{"class", finding.labels.first()}, {"count", paths.size()}};
    case Problem::Duplicate:
    case Problem::Leakage:
    case Problem::Disagreeing:
        return arrayOf(paths);
    default:
        return paths.first();
    }
}

} // namespace

Action healthCommand(CLI::App& app) {
    return withEmbeddings(
        app,
        [](const Dataset& dataset, const Features& features, const EmbeddingConfig& config,
           Job& job) -> Summary {
            const LabelScores scores = isWorthSearching(dataset, config)
                                           ? searchedLabelScores(dataset, config.device, job)
                                           : LabelScores();
            const Health health = checkHealth(dataset, features, neighboursIn(features, job), job, scores);
            Summary report;
            for (const ProblemInfo& info : problemChoices) {
                const QList<Finding> findings = health.findings.value(info.value);
                QJsonArray entries;
                report.lines << fill("%1: %2", tr(info.title), findings.size());
                for (const Finding& finding : findings) {
                    entries << findingJson(info.value, finding, dataset);
                    report.lines << fill(
                        "  %1\t%2",
                        (info.value == Problem::Imbalance ? finding.labels : pathsOf(dataset, finding.ids))
                            .join(u'\t'),
                        finding.note);
                }
                report.json[info.key] = entries;
            }
            report.json["unreadable"] = jsonOf(dataset.unreadable);
            report.lines += linesOf(dataset.unreadable);
            return report;
        });
}

} // namespace pupil::cli
