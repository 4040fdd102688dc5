// From a file's own values and channels to the planes that are shown and learnt from.
#pragma once

#include "core/imaging/series.h"

#include <QJsonObject>
#include <QList>

#include <algorithm>
#include <optional>

namespace pupil {

inline constexpr int darkChannel = -1;
inline constexpr int surveyedChannels = 256;
inline constexpr int channelLimit = 4096; ///< That can be used at once.
inline constexpr int planeLimit = 48;   ///< Of a decoded image. Past it, neighbouring channels are averaged.
inline constexpr int viewedPlanes = 12; ///< That a backbone is shown. Past it, likewise.

/// The values, as a file stores them, that become black and white.
struct IntensityRange {
    double low = 0;
    double high = 1;
    bool operator==(const IntensityRange&) const = default;
};

/// `gain * first - otherGain * second + offset`, of two planes from 0 to 255.
struct Contrast {
    int first = 0;
    int second = 0;
    double gain = 1;
    double otherGain = 0;
    double offset = 0;
    bool operator==(const Contrast&) const = default;
};

struct Exposure {
    /// For files with more than 8 bits. With one, all images are decoded to floats; with none, to bytes.
    std::optional<IntensityRange> range;
    /// None for those that a viewer shows, three for red, green and blue, or more. They count from 0, through
    /// all pages of a file.
    QList<int> channels;
    StackView stack;
    /// How the models of format 6 and before learnt, and so how they go on reading: colour profiles are
    /// ignored, transparency is white, and a TIFF's pages are channels of which the first page's are used.
    bool isLiteral = false;
    QList<IntensityRange> ranges; ///< None, or one for each of usedChannels(). Then `range` spans them all.
    bool scalesBytes = false;     ///< The ranges hold for 8-bit files too.
    QList<Contrast> contrasts;    ///< Up to three that a run has fitted, for the backbone's last pass.
    bool stretches = false;       ///< Each image's own contrast, after all of that: see stretchOf().

    /// Each once and in their order, without the dark ones. Red, green and blue if none are picked.
    [[nodiscard]] QList<int> usedChannels() const;
    /// Of a decoded image.
    [[nodiscard]] int planes() const { return std::clamp(static_cast<int>(channels.size()), 3, planeLimit); }
    /// How often the backbone runs for one image, on three planes each time.
    [[nodiscard]] int passes() const {
        return (std::min(planes(), viewedPlanes) + 2) / 3 + (contrasts.isEmpty() ? 0 : 1);
    }
    void setRanges(const QList<IntensityRange>& all); ///< None, one for all channels, or one for each.
    bool operator==(const Exposure&) const = default;
};

/// What a file holds. The defaults are those of an ordinary image.
struct Depth {
    /// Of one channel: its mean, and its values without the lowest and the highest thousandth.
    struct Span {
        double low = 0;
        double mean = 0;
        double high = 0;
        double peak = 0; ///< The highest value of all, but for hot pixels.
        bool operator==(const Span&) const = default;
    };

    int bits = 8;
    double full = 255; ///< White, where no range says otherwise.
    int pages = 1;
    int channels = 3;  ///< Of all pages.
    int shown = 3;     ///< So many of the first channels make the image that a viewer shows.
    QList<Span> spans; ///< Only from a survey, and only of files that are deep or have more channels.
    StackFacts stack;

    [[nodiscard]] bool isDeep() const { return bits > 8; }
    /// At least three, of which the first are red, green and blue.
    [[nodiscard]] QList<int> channelsFor(const Exposure& exposure) const;
    /// For each of those.
    [[nodiscard]] QList<IntensityRange> rangesFor(const Exposure& exposure) const;
    /// Of the channels that are used, together. None if they have not been surveyed.
    [[nodiscard]] std::optional<Span> spanFor(const Exposure& exposure) const;
    [[nodiscard]] QList<int> unusedBy(const Exposure& exposure) const;
    bool operator==(const Depth&) const = default;
};

// As people write them: "100:4000" or "0:200,0:60000", and "5", "5,0,2" or "1-4,7", where channels count from
// 1 and 0 is dark. One channel is shown in grey. The parsers throw an Error for anything else.
[[nodiscard]] IntensityRange parseRange(const QString& text);
[[nodiscard]] QString rangeText(IntensityRange range);
[[nodiscard]] QList<IntensityRange> parseRanges(const QString& text);
[[nodiscard]] QString rangesText(const Exposure& exposure); ///< Empty if it has none.
[[nodiscard]] QList<int> parseChannels(const QString& text);
[[nodiscard]] QString channelsText(const QList<int>& channels);

/// Names the channels of such a file that are not used. Empty if all are.
[[nodiscard]] QString unusedText(const Depth& depth, const Exposure& exposure);

[[nodiscard]] QJsonObject toJson(const Exposure& exposure);
[[nodiscard]] Exposure exposureFromJson(const QJsonValue& json); ///< Throws an Error for an unsound one.
[[nodiscard]] QJsonObject toJson(const Depth& depth);
[[nodiscard]] Depth depthFromJson(const QJsonValue& json);

} // namespace pupil
