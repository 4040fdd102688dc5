#include "core/imaging/tiff_series.h"

namespace pupil::codec {
namespace {

/// Only of a projected map in metres: a pixel that is measured in degrees has no one size.
std::optional<double> mapPixelSize(const TiffFile& tiff) {
    constexpr int scaleTag = 33550;
    constexpr int keysTag = 34735;
    constexpr int modelKey = 1024;
    constexpr int projected = 1;
    constexpr int unitKey = 3076;
    constexpr int metre = 9001;
    const QList<quint16> words = tiff.array<quint16>(keysTag);
    QHash<int, int> keys;
    for (qsizetype at = 4; at + 3 < words.size(); at += 4) {
        keys[words[at]] = words[at + 3];
    }
    return keys[modelKey] == projected && keys[unitKey] == metre
               ? inMicrometres(tiff.array<double>(scaleTag).value(0), "m")
               : std::nullopt;
}

} // namespace

std::optional<double> inMicrometres(double length, const QString& unit) {
    static const QHash<QString, double> units{{"pm", 1e-6},      {"å", 1e-4}, {"nm", 1e-3},  {"µm", 1},
                                              {"μm", 1},         {"um", 1},   {"micron", 1}, {"microns", 1},
                                              {"micrometer", 1}, {"mm", 1e3}, {"cm", 1e4},   {"m", 1e6},
                                              {"meter", 1e6}};
    const double size = length * units.value(unit.toLower());
    return size > 0 && std::isfinite(size) ? std::optional(size) : std::nullopt;
}

std::optional<double> pixelSizeOf(const TiffFile& tiff) {
    if (const std::optional<double> size = mapPixelSize(tiff)) {
        return size;
    }
    const int unit = tiff.field(TIFFTAG_RESOLUTIONUNIT);
    const double perInch = tiff.field<float>(TIFFTAG_XRESOLUTION) * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);
    constexpr std::array printing{120.0, 144.0, 150.0, 180.0, 200.0, 240.0, 300.0,
                                  350.0, 360.0, 400.0, 600.0, 720.0, 1200.0};
    const bool isMeasured = perInch > 1200.5 || (unit == RESUNIT_CENTIMETER && perInch > 100.5 &&
                                                 !std::ranges::contains(printing, std::round(perInch)));
    return unit != RESUNIT_NONE && isMeasured ? inMicrometres(25.4 / perInch, "mm") : std::nullopt;
}

} // namespace pupil::codec
