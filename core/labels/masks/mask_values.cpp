#include "core/labels/masks/mask_values.h"

#include "core/annotations/masks.h"
#include "core/imaging/mask_file.h"

#include <QFileInfo>

namespace pupil {
namespace {

constexpr int nearlyEqual = 24; ///< Levels, in any of red, green and blue.

int colourFor(const MaskValue& value) {
    return value.colour >= 0 ? value.colour : std::min(value.number, 255) * 0x010101;
}

int gapBetween(const MaskValue& a, const MaskValue& b) {
    const auto gap = [&](int shift) {
        return std::abs((colourFor(a) >> shift & 255) - (colourFor(b) >> shift & 255));
    };
    return std::max({gap(0), gap(8), gap(16)});
}

/// One at an edge is scattered in lines of a pixel's width.
bool fillsAnArea(const Mask& mask) {
    return thicknessOf(mask) >= 1.2;
}

/// The values that soft edges lie between: the largest areas first, and black and white where nothing else
/// is.
void addPlateaus(QList<MaskValue>& usual, const std::map<MaskValue, Mask>& areas) {
    QList<std::pair<qint64, MaskValue>> plateaus;
    const MaskValue black{.number = 0};
    const MaskValue white{.number = 255};
    for (const auto& [value, mask] : areas) {
        const MaskValue extreme = gapBetween(value, black) <= nearlyEqual ? black : white;
        if (gapBetween(value, extreme) <= nearlyEqual) {
            plateaus.emplace_back(areaOf(mask), extreme);
        } else if (constexpr int leastArea = 64; fillsAnArea(mask) && areaOf(mask) >= leastArea) {
            plateaus.emplace_back(areaOf(mask), value);
        }
    }
    std::ranges::sort(plateaus, std::greater());
    for (const MaskValue& value : plateaus | std::views::values) {
        if (std::ranges::none_of(
                usual, [&](const MaskValue& own) { return gapBetween(own, value) <= nearlyEqual; })) {
            usual << value;
        }
    }
    if (usual.size() < 2) { // a thin line may never reach white
        usual << (usual.contains(black) ? white : black);
    }
}

/// Small objects fill no area either, but their numbers do not lie all over the way from black to white.
bool hasSoftEdges(const std::map<MaskValue, Mask>& areas, const QString& path) {
    const auto values = areas | std::views::keys;
    const MaskValue highest = std::ranges::max(values, {}, &MaskValue::number);
    if (QFileInfo(path).suffix().startsWith(u"jp", Qt::CaseInsensitive)) {
        return true;
    }
    constexpr qsizetype fewest = 6;
    const qsizetype scattered = std::ranges::count_if(areas | std::views::values, std::not_fn(fillsAnArea));
    const bool spansLevels = highest.number >= 128 || std::ranges::any_of(values, [](const MaskValue& value) {
                                 return value.number < 0;
                             });
    return highest.number <= 255 && spansLevels && scattered >= fewest &&
           4 * scattered >= 3 * std::ssize(areas);
}

} // namespace

MaskAreas areasInFile(const QString& path, QList<MaskValue>& usual) {
    const MaskFile file = readMaskFile(path);
    MaskAreas own{.size = {file.values.cols, file.values.rows}};
    for (const auto& [number, mask] : masksIn(file.values)) {
        // A grey in a file of colours is what it is in a file that has no other.
        const bool isGrey = number == (number & 255) * 0x010101;
        const MaskValue ofColour = isGrey ? MaskValue{.number = number & 255} : MaskValue{.colour = number};
        own.areas[file.areColours ? ofColour
                                  : MaskValue{.number = number, .colour = file.palette.value(number, -1)}] =
            mask;
    }
    own.wasSoft = hasSoftEdges(own.areas, path);
    if (own.wasSoft) {
        addPlateaus(usual, own.areas);
        std::map<MaskValue, QList<Run>> runs;
        for (const auto& [value, mask] : std::exchange(own.areas, {})) {
            runs[std::ranges::min(usual, {}, std::bind_front(gapBetween, value))] += mask.runs;
        }
        for (const auto& [value, all] : runs) {
            own.areas[value] = unionOf(all);
        }
    }
    return own;
}

} // namespace pupil
