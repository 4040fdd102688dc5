#include "core/imaging/jpeg2000.h"
#include "core/imaging/plane_reader.h"

#include <opencv2/core.hpp>

namespace pupil::codec {
namespace {

/// A .jp2 file, decoded at one level. Its palette and alpha show only then.
struct DecodedJp2 {
    DecodedJp2(const QByteArray& bytes, int wished) : level(wished) {
        Jpeg2000 image(bytes);
        const QSize size = image.levels().at(level);
        const auto turn = admit(size.width(), qint64{size.height()} * ((image.components() + 3) / 4));
        planes = image.decode(false, level);
        hasAlpha = image.endsInAlpha();
        profile = image.profile();
    }

    int level;
    std::vector<cv::Mat> planes;
    bool hasAlpha = false;
    QByteArray profile;
};

} // namespace

PlaneReader openJpeg2000(const QByteArray& bytes, const Wish& wish) {
    const Jpeg2000 header(bytes);
    PlaneReader reader{.levels = header.levels()};
    const QSize size = reader.levels.first();
    std::ignore = admit(size.width(), size.height());
    const auto decoded = std::make_shared<DecodedJp2>(bytes, static_cast<int>(reader.levels.size()) - 1);
    const auto channels = static_cast<int>(decoded->planes.size());
    reader.series = {{.x = size.width(), .y = size.height(), .c = channels}};
    reader.profile = decoded->profile;
    reader.endsInOpacity = decoded->hasAlpha && (channels == 2 || channels == 4);

    Depth& depth = reader.depth;
    depth = deepDepth(header.bits(), channels);
    depth.bits = std::max(depth.bits, header.isSigned() ? 16 : 8);
    depth.full = std::exp2(header.bits() - (header.isSigned() ? 1 : 0)) - 1;
    if (!reader.endsInOpacity) {
        depth.shown = channels == 3 || channels == 4 ? 3 : 1;
    }
    reader.plane = [bytes, decoded](const Place& place, int channel) {
        if (decoded->level != place.level) {
            *decoded = DecodedJp2(bytes, place.level);
        }
        return decoded->planes.at(channel)(toCv(place.area)).clone();
    };
    if (depth.shown >= 3 && depth.shown == channels && !header.isSigned() && takesColours(wish, depth)) {
        reader.alpha = Alpha::Straight;
        reader.colours = [plane = reader.plane, channels, gain = 255 / depth.full](const Place& place) {
            return mergedPlanes(channels, CV_8U, gain, [&](int channel) { return plane(place, channel); });
        };
    }
    return reader;
}

} // namespace pupil::codec
