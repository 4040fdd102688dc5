#include "core/base/text.h"
#include "core/imaging/plane_reader.h"
#include "core/imaging/slide_source.h"
#include "core/jobs/modules.h"

#include <QFileInfo>

namespace pupil::codec {

std::optional<PlaneReader> openSlide(const QString& path, const Wish& wish) {
    const auto open = reinterpret_cast<OpenSlideSource>(
        moduleFunction("pupil-slides", "pupilOpenSlide", tr("The slide reader")));
    const std::shared_ptr<SlideSource> slide(open(qUtf8Printable(QFileInfo(path).absoluteFilePath())));
    if (!slide) {
        return {};
    }
    if (slide->levels.isEmpty()) {
        throw damaged(slide->problem());
    }
    const QSize size = slide->levels.first();
    PlaneReader reader{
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
    reader.plane = [colours](const Place& place, int channel) { return floatsOf(colours(place), channel); };
    if (takesColours(wish, reader.depth)) {
        reader.colours = colours;
    }
    return reader;
}

} // namespace pupil::codec
