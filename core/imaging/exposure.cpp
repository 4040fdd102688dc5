#include "core/imaging/exposure.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QJsonArray>
#include <QLocale>

namespace pupil {
namespace {

/// As in "2 to 5, 7", counting from 1.
QString runsText(const QList<int>& rising) {
    QStringList runs;
    for (qsizetype first = 0, last = 0; first < rising.size(); first = ++last) {
        while (last + 1 < rising.size() && rising[last + 1] == rising[last] + 1) {
            ++last;
        }
        runs << (first == last ? toText(rising[first] + 1)
                               : fill(tr("%1 to %2"), rising[first] + 1, rising[last] + 1));
    }
    return runs.join(", ");
}

} // namespace

QList<int> Depth::channelsFor(const Exposure& exposure) const {
    if (!exposure.channels.isEmpty()) {
        return exposure.channels;
    }
    return shown < 3 ? QList{0, 0, 0} : QList{0, 1, 2};
}

std::optional<Depth::Span> Depth::spanFor(const Exposure& exposure) const {
    std::optional<Span> all;
    int count = 0;
    for (const int channel : channelsFor(exposure)) {
        if (channel >= 0 && channel < spans.size()) {
            const Span& own = spans[channel];
            const Span before = all.value_or(own);
            all = {.low = std::min(before.low, own.low),
                   .mean = before.mean + (own.mean - before.mean) / ++count,
                   .high = std::max(before.high, own.high)};
        }
    }
    return all;
}

QList<int> Depth::unusedBy(const Exposure& exposure) const {
    QList<int> unused;
    for (int channel = exposure.channels.isEmpty() ? shown : 0; channel < channels; ++channel) {
        if (!exposure.channels.contains(channel)) {
            unused << channel;
        }
    }
    return unused;
}

IntensityRange parseRange(const QString& text) {
    // Nobody groups the thousands of a pixel value, so a comma is a decimal one.
    const QStringList parts = QString(text).replace(u',', u'.').split(u':');
    bool hasLow = false;
    bool hasHigh = false;
    const IntensityRange range{.low = parts.first().toDouble(&hasLow),
                               .high = parts.last().toDouble(&hasHigh)};
    constexpr double largest = 1e30;
    const bool rises = range.low > -largest && range.high < largest && range.high - range.low > 1 / largest;
    if (parts.size() != 2 || !hasLow || !hasHigh || !rises) {
        throw Error(fill(tr("\"%1\" is not an intensity range."), text),
                    tr("Give the value for black and a higher one for white, such as 100:4000."));
    }
    return range;
}

QString rangeText(IntensityRange range) {
    return QString::number(range.low, 'g', 12) + u':' + QString::number(range.high, 'g', 12);
}

QList<int> parseChannels(const QString& text) {
    QList<int> channels;
    for (const QString& part : text.split(u',')) {
        bool isWhole = false;
        const int number = part.toInt(&isWhole);
        channels << (isWhole && number >= 0 ? number - 1 : darkChannel - 1);
    }
    if (channels.size() > 3 || std::ranges::min(channels) < darkChannel || std::ranges::max(channels) < 0) {
        throw Error(
            fill(tr("\"%1\" is not a choice of channels."), text),
            tr("Give one, such as 5, or those for red, green and blue, such as 5,1,2. They count from "
               "1, and 0 leaves a colour dark."));
    }
    channels.resize(3, channels.size() == 1 ? channels.first() : darkChannel);
    return channels;
}

QString channelsText(const QList<int>& channels) {
    QStringList numbers;
    for (const int channel : channels) {
        numbers << toText(channel + 1);
    }
    return numbers.count(numbers.value(0)) == 3 ? numbers.first() : numbers.join(u',');
}

QString unusedText(const Depth& depth, const Exposure& exposure) {
    const QList<int> unused = depth.unusedBy(exposure);
    return unused.isEmpty()
               ? QString()
               : fill(depth.pages == depth.channels ? tr("Of %1 pages, these are not used: %2.")
                                                    : tr("Of %1 channels, these are not used: %2."),
                      depth.channels, runsText(unused));
}

QJsonObject toJson(const Exposure& exposure) {
    return {{"range", exposure.range ? rangeText(*exposure.range) : QJsonValue()},
            {"channels", exposure.channels.isEmpty() ? QJsonValue() : channelsText(exposure.channels)},
            {"stack", toJson(exposure.stack)},
            {"literal", exposure.isLiteral}};
}

Exposure exposureFromJson(const QJsonValue& json) {
    return {.range =
                json["range"].isString() ? std::optional(parseRange(json["range"].toString())) : std::nullopt,
            .channels =
                json["channels"].isString() ? parseChannels(json["channels"].toString()) : QList<int>(),
            .stack = stackViewFromJson(json["stack"]),
            .isLiteral = json["literal"].toBool()};
}

QJsonObject toJson(const Depth& depth) {
    QJsonArray spans;
    for (const auto& [low, mean, high] : depth.spans) {
        spans.append(QJsonArray{low, mean, high});
    }
    return {{"bits", depth.bits},          {"full", depth.full},   {"pages", depth.pages},
            {"channels", depth.channels},  {"shown", depth.shown}, {"spans", spans},
            {"stack", toJson(depth.stack)}};
}

Depth depthFromJson(const QJsonValue& json) {
    Depth depth;
    depth = {.bits = json["bits"].toInt(depth.bits),
             .full = json["full"].toDouble(depth.full),
             .pages = json["pages"].toInt(depth.pages),
             .channels = json["channels"].toInt(depth.channels),
             .shown = json["shown"].toInt(depth.shown),
             .stack = stackFactsFromJson(json["stack"])};
    for (const QJsonValue span : json["spans"].toArray()) {
        depth.spans.append(
            {.low = span[0].toDouble(), .mean = span[1].toDouble(), .high = span[2].toDouble()});
    }
    return depth;
}

} // namespace pupil
