#include "core/imaging/jpeg2000.h"
#include "core/imaging/recording.h"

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

Recording openJpeg2000(const QByteArray& bytes, const Wish& wish) {
    const Jpeg2000 header(bytes);
    Recording recording{.levels = header.levels()};
    const QSize size = recording.levels.first();
    std::ignore = admit(size.width(), size.height());
    const auto decoded = std::make_shared<DecodedJp2>(bytes, static_cast<int>(recording.levels.size()) - 1);
    const auto channels = static_cast<int>(decoded->planes.size());
    recording.series = {{.x = size.width(), .y = size.height(), .c = channels}};
    recording.profile = decoded->profile;
    recording.endsInOpacity = decoded->hasAlpha && (channels == 2 || channels == 4);

    Depth& depth = recording.depth;
    depth = deepDepth(header.bits(), channels);
    depth.bits = std::max(depth.bits, header.isSigned() ? 16 : 8);
    depth.full = std::exp2(header.bits() - (header.isSigned() ? 1 : 0)) - 1;
    if (!recording.endsInOpacity) {
        depth.shown = channels == 3 || channels == 4 ? 3 : 1;
    }
    recording.plane = [bytes, decoded](const Place& place, int channel) {
        if (decoded->level != place.level) {
            *decoded = DecodedJp2(bytes, place.level);
        }
        return decoded->planes.at(channel)(toCv(place.area)).clone();
    };
    if (depth.shown >= 3 && depth.shown == channels && !header.isSigned() && takesColours(wish, depth)) {
        recording.alpha = Alpha::Straight;
        recording.colours = [plane = recording.plane, channels, gain = 255 / depth.full](const Place& place) {
            return mergedBytes(channels, gain, [&](int channel) { return plane(place, channel); });
        };
    }
    return recording;
}

} // namespace pupil::codec
