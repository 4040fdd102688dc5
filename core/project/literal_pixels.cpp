#include "core/project/literal_pixels.h"

#include <algorithm>

namespace pupil {
namespace {

void setLiteral(ProjectData& data, bool isLiteral) {
    data.rules.exposure.isLiteral = isLiteral;
    for (qsizetype i = 0; !isLiteral && i < data.scan.images.size(); ++i) {
        ScannedImage& image = data.scan.images[i];
        image.surveyed = image.surveyed && image.depth == Depth();
    }
}

} // namespace

void upgradePixels(ProjectData& data) {
    setLiteral(data, !data.rules.exposure.channels.isEmpty());
}

ProjectData withRules(ProjectData data, const DatasetRules& rules) {
    const Exposure before = std::exchange(data.rules, rules).exposure;
    const QList<int>& channels = rules.exposure.channels;
    const auto hasPages = [](const ScannedImage& image) { return image.depth.pages > 1; };
    data.rules.exposure.isLiteral = false;
    if (before.isLiteral) {
        setLiteral(data, channels == before.channels ||
                             (!channels.isEmpty() && std::ranges::any_of(data.scan.images, hasPages)));
    }
    return data;
}

} // namespace pupil
