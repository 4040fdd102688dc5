#include "core/imaging/recording.h"
#include "core/imaging/slide_source.h"

#include <QFileInfo>

namespace pupil::codec {

std::optional<Recording> openSlide(const QString& path, const Wish& wish) {
    const auto open = reinterpret_cast<OpenSlideSource>(moduleFunction("pupil-slides", "pupilOpenSlide"));
    const std::shared_ptr<SlideSource> slide(open(qUtf8Printable(QFileInfo(path).absoluteFilePath())));
    if (!slide) {
        return {};
    }
    if (slide->levels.isEmpty()) {
        throw damaged(slide->problem());
    }
    const QSize size = slide->levels.first();
    Recording recording{
        .series = {{.x = size.width(),
                    .y = size.height(),
                    .c = 3,
                    .pixelSize = slide->pixelSize > 0 ? std::optional(slide->pixelSize) : std::nullopt}},
        .levels = slide->levels,
        .readsParts = true,
        .profile = slide->profile};
    const auto colours = [slide](const Place& place) {
        cv::Mat pixels = slide->read(place.level, place.area);
        if (pixels.empty()) {
            throw damaged(slide->problem());
        }
        return pixels;
    };
    recording.plane = [colours](const Place& place, int channel) {
        cv::Mat plane;
        cv::extractChannel(colours(place), plane, channel);
        plane.convertTo(plane, CV_32F);
        return plane;
    };
    if (takesColours(wish, recording.depth)) {
        recording.colours = colours;
    }
    return recording;
}

} // namespace pupil::codec
