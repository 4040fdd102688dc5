#include "core/task/evaluation.h"

#include "core/base/json_lists.h"

#include <ranges>

namespace pupil {
namespace {

QJsonObject mergedOver(QJsonObject json, const QJsonObject& more) {
    for (const QString& key : more.keys()) {
        const QJsonValue value = more[key];
        json[key] = value.isObject() && json.value(key).isObject()
                        ? mergedOver(json.value(key).toObject(), value.toObject())
                        : value;
    }
    return json;
}

} // namespace

Summary summaryOf(const Evaluation& evaluation) {
    Summary summary = evaluation.details;
    if (evaluation.isEmpty()) {
        return summary;
    }
    const Metrics& own = evaluation.headline;
    QJsonObject headline{{"measure", own.measure.key}, {"score", own.score}, {"count", own.count}};
    if (evaluation.interval) {
        headline["low"] = evaluation.interval->first;
        headline["high"] = evaluation.interval->second;
    }
    QJsonObject metrics = withMetrics({}, own);
    for (const auto& [measure, value, interval] : evaluation.metrics) {
        const QString key = measure.key;
        metrics[key] = value;
        if (interval) {
            metrics[key + "_low"] = interval->first;
            metrics[key + "_high"] = interval->second;
        }
    }
    summary.json = mergedOver({{"headline", headline}, {"metrics", metrics}}, summary.json);
    summary.lines.prepend(fill("%1. %2", titledScoreText(own), evaluation.text).trimmed());
    return summary;
}

Summary summaryOf(const QList<Evaluation::Item>& items) {
    return {.json = {{"top_losses", toJsonArray(items | std::views::transform(&Evaluation::Item::json))}}};
}

Summary summaryOf(const QList<GroupResult>& groups) {
    QJsonArray entries;
    QStringList lines;
    if (!groups.isEmpty()) {
        lines << groupsText(groups)
              << "  " + groupTableHeaders(tr("Group"), groups.first().metrics.measure).join(u'\t');
    }
    for (const GroupResult& group : groups) {
        entries << withMetrics({{"name", group.name}, {"pictures", group.images}}, group.metrics);
        lines << "  " + groupTableRow(group).join(u'\t');
    }
    return {.json = {{"groups", entries}}, .lines = lines};
}

} // namespace pupil
