// From a file's own values and channels to the red, green and blue that are shown and learnt from.
#pragma once

#include "core/imaging/series.h"

#include <QJsonObject>
#include <QList>

#include <optional>

namespace pupil {

inline constexpr int darkChannel = -1;
inline constexpr int surveyedChannels = 64;

/// The values, as a file stores them, that become black and white.
struct IntensityRange {
    double low = 0;
    double high = 1;
    bool operator==(const IntensityRange&) const = default;
};

struct Exposure {
    /// For files with more than 8 bits. With one, all pictures are decoded to floats; with none, to bytes.
    std::optional<IntensityRange> range;
    /// None, or those for red, green and blue. They count from 0, through all pages of a file.
    QList<int> channels;
    StackView stack;
    /// How the models of format 6 and before learnt, and so how they go on reading: colour profiles are
    /// ignored, transparency is white, and a TIFF's pages are channels of which the first page's are used.
    bool isLiteral = false;
    bool operator==(const Exposure&) const = default;
};

/// What a file holds. The defaults are those of an ordinary picture.
struct Depth {
    /// Of one channel: its mean, and its values without the lowest and the highest thousandth.
    struct Span {
        double low = 0;
        double mean = 0;
        double high = 0;
        bool operator==(const Span&) const = default;
    };

    int bits = 8;
    double full = 255; ///< White, where no range says otherwise.
    int pages = 1;
    int channels = 3;  ///< Of all pages.
    int shown = 3;     ///< So many of the first channels are used unless others are picked.
    QList<Span> spans; ///< Only from a survey, and only of files that are deep or have unused channels.
    StackFacts stack;

    [[nodiscard]] bool isDeep() const { return bits > 8; }
    /// Those for red, green and blue.
    [[nodiscard]] QList<int> channelsFor(const Exposure& exposure) const;
    /// Of the channels that are used, together. None if they have not been surveyed.
    [[nodiscard]] std::optional<Span> spanFor(const Exposure& exposure) const;
    [[nodiscard]] QList<int> unusedBy(const Exposure& exposure) const;
    bool operator==(const Depth&) const = default;
};

// As people write them: "100:4000", and "5", "5,1" or "5,0,2", where channels count from 1 and 0 is dark.
// One channel is shown in grey. The parsers throw an Error for anything else.
[[nodiscard]] IntensityRange parseRange(const QString& text);
[[nodiscard]] QString rangeText(IntensityRange range);
[[nodiscard]] QList<int> parseChannels(const QString& text);
[[nodiscard]] QString channelsText(const QList<int>& channels);

/// Names the channels of such a file that are not used. Empty if all are.
[[nodiscard]] QString unusedText(const Depth& depth, const Exposure& exposure);

[[nodiscard]] QJsonObject toJson(const Exposure& exposure);
[[nodiscard]] Exposure exposureFromJson(const QJsonValue& json); ///< Throws an Error for an unsound one.
[[nodiscard]] QJsonObject toJson(const Depth& depth);
[[nodiscard]] Depth depthFromJson(const QJsonValue& json);

} // namespace pupil
