#include "core/imaging/series.h"

#include <QJsonArray>

namespace pupil {

QJsonObject toJson(const StackView& view) {
    return {{"series", view.series}, {"z", view.z}, {"t", view.t}};
}

StackView stackViewFromJson(const QJsonValue& json) {
    return {
        .series = json["series"].toInt(), .z = json["z"].toInt(StackView::projected), .t = json["t"].toInt()};
}

QJsonObject toJson(const StackFacts& facts) {
    return {{"series", facts.series},
            {"slices", facts.slices},
            {"times", facts.times},
            {"channel_names", QJsonArray::fromStringList(facts.channelNames)},
            {"pixel_size", facts.pixelSize ? *facts.pixelSize : QJsonValue()},
            {"patient", facts.patient},
            {"window", facts.window ? QJsonArray{facts.window->first, facts.window->second} : QJsonValue()}};
}

StackFacts stackFactsFromJson(const QJsonValue& json) {
    const QJsonValue window = json["window"];
    return {.series = json["series"].toInt(1),
            .slices = json["slices"].toInt(1),
            .times = json["times"].toInt(1),
            .channelNames = json["channel_names"].toVariant().toStringList(),
            .pixelSize =
                json["pixel_size"].isDouble() ? std::optional(json["pixel_size"].toDouble()) : std::nullopt,
            .patient = json["patient"].toString(),
            .window = window.isArray() ? std::optional(std::pair(window[0].toDouble(), window[1].toDouble()))
                                       : std::nullopt};
}

} // namespace pupil
