#include "core/insight/health.h"

#include "app/cli/command.h"
#include "app/cli/data_flags.h"

namespace pupil::cli {
namespace {

Json findingJson(Problem problem, const Finding& finding, const Dataset& dataset) {
    const QStringList paths = pathsOf(dataset, finding.ids);
    switch (problem) {
    case Problem::WrongLabel:
        return {{"path", paths.first()},
                {"suggested", finding.labels.join(u';')},
                {"suggested_labels", finding.labels},
                {"labels", dataset.namesOf(dataset.find(finding.ids.first())->labels)},
                {"chance", finding.chance}};
    case Problem::Imbalance:
        return {{"class", finding.labels.first()}, {"count", paths.size()}};
    case Problem::Duplicate:
    case Problem::Straddling:
    case Problem::Disagreeing:
        return paths;
    default:
        return paths.first();
    }
}

} // namespace

QStringList pathsOf(const Dataset& dataset, const QList<int>& ids) {
    QStringList paths;
    for (const int id : ids) {
        paths << dataset.find(id)->name();
    }
    return paths;
}

Action healthCommand(CLI::App& app) {
    return withEmbeddings(app, [](const Dataset& dataset, const Features& features, Job& job) -> Report {
        const Health health = checkHealth(dataset, features, neighboursIn(features, job), job);
        Report report;
        for (const ProblemInfo& info : problemChoices) {
            const QList<Finding> findings = health.findings.value(info.value);
            report.json[info.key] = Json::array();
            report.lines << fill("%1: %2", tr(info.title), findings.size());
            for (const Finding& finding : findings) {
                report.json[info.key].push_back(findingJson(info.value, finding, dataset));
                report.lines << fill(
                    "  %1\t%2",
                    (info.value == Problem::Imbalance ? finding.labels : pathsOf(dataset, finding.ids))
                        .join(u'\t'),
                    finding.note);
            }
        }
        report.json["unreadable"] = dataset.unreadable;
        report.lines += toLines(dataset.unreadable);
        return report;
    });
}

} // namespace pupil::cli
