// The axes of what an instrument recorded, and which part of it is the image.
#pragma once

#include <QJsonObject>
#include <QStringList>

#include <optional>

namespace pupil {

/// One recording in a file. An ordinary image is one series of one slice at one time.
struct Series {
    QString name;
    int x = 0;
    int y = 0;
    int z = 1;
    int c = 1;
    int t = 1;
    QStringList channelNames;        ///< One for each channel, or none.
    std::optional<double> pixelSize; ///< In micrometres.
};

/// All count from 0.
struct StackView {
    static constexpr int projected = -1; ///< For `z`: each pixel's highest value.
    static constexpr int each = -2;      ///< A dataset has an item for each slice or time.

    int series = 0;
    int z = projected;
    int t = 0;
    bool operator==(const StackView&) const = default;
};

/// What a scan keeps of a file's axes.
struct StackFacts {
    int series = 1;
    int slices = 1; ///< Of the series that was read, as are the next three.
    int times = 1;
    QStringList channelNames;
    std::optional<double> pixelSize;
    QString patient; ///< Equal for the files of one patient, whom it does not name. Empty if unknown.
    /// The values that the file asks to be shown as black and as white, as a DICOM window does.
    std::optional<std::pair<double, double>> window;
    bool operator==(const StackFacts&) const = default;
};

[[nodiscard]] QJsonObject toJson(const StackView& view);
[[nodiscard]] StackView stackViewFromJson(const QJsonValue& json);
[[nodiscard]] QJsonObject toJson(const StackFacts& facts);
[[nodiscard]] StackFacts stackFactsFromJson(const QJsonValue& json);

} // namespace pupil
