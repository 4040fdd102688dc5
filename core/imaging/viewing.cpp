#include "core/imaging/viewing.h"

#include "core/base/text.h"
#include "core/imaging/planes.h"
#include "core/imaging/stack_part.h"

#include <QRegularExpression>
#include <QSet>

namespace pupil {

Depth forEachChannel(const QString& path, const Exposure& exposure,
                     const std::function<void(int, const cv::Mat&)>& take) {
    const codec::Stored stored = codec::readPart(
        path,
        {.keepsBits = true, .picksChannels = true, .stack = exposure.stack, .isLiteral = exposure.isLiteral});
    QSet<int> seen{darkChannel};
    for (const int channel : stored.depth.channelsFor(exposure)) {
        if (!seen.contains(channel)) {
            seen << channel;
            take(channel, codec::turnedUpright(codec::channelOf(stored, channel), stored.orientation));
        }
    }
    return stored.depth;
}

std::vector<cv::Mat> ownValues(const QString& path, const Exposure& exposure) {
    constexpr size_t mostValues = size_t{1} << 26;
    std::vector<cv::Mat> planes;
    forEachChannel(path, exposure, [&](int /*channel*/, const cv::Mat& values) {
        if (planes.empty() || (planes.size() + 1) * values.total() <= mostValues) {
            planes.push_back(values);
        }
    });
    return planes;
}

QString withSteps(const QString& name, int slice, int time) {
    const QString file = withoutPart(name);
    QString steps;
    for (const auto& [axis, wanted] : {std::pair("s", 0), {"z", slice}, {"t", time}}) {
        steps += wanted > 0 ? axis + toText(wanted)
                            : QRegularExpression(fill(R"(%1\d+)", axis)).match(name, file.size()).captured();
    }
    return steps.isEmpty() ? file : file + u'#' + steps;
}

Exposure withOneChannel(Exposure exposure, int channel) {
    if (const qsizetype place = exposure.usedChannels().indexOf(channel);
        place >= 0 && place < exposure.ranges.size()) {
        exposure.range = exposure.ranges[place];
    }
    exposure.ranges.clear();
    exposure.contrasts.clear();
    exposure.channels = QList<int>(3, channel);
    return exposure;
}

} // namespace pupil
