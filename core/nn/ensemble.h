#pragma once

// Several backbones, each read at several depths, under one linear head. These are its plain values.

#include "core/base/choice.h"

#include <QJsonArray>
#include <QList>

namespace pupil {

enum class Pooling { Output, Mean, Maximum, Grid };
inline constexpr int gridSide = 4;
inline constexpr int mapCount = 4;

/// One way to make a row of features of what a backbone computes.
struct Tap {
    Pooling pooling = Pooling::Output;
    int map = 0; ///< Among its feature maps, from the shallowest. Its own output has none.

    bool operator==(const Tap&) const = default;
};

/// The bits of a view of an image. The flips come before the transposition.
namespace view_bit {
inline constexpr int mirrored = 1;
inline constexpr int upsideDown = 2;
inline constexpr int transposed = 4; ///< Only for a square input.
} // namespace view_bit

struct Member {
    QString backbone;
    QList<Tap> taps{Tap()}; ///< Their features lie side by side. The first is always the output.
    QList<int> views{0};    ///< Its features are the mean over these.
    /// For a transformer: the input is shrunk so that a patch stands for so many of its pixels. 0 leaves it.
    int stride = 0;

    [[nodiscard]] int inputSide(int side) const; ///< What the backbone gets of a side of the model's input.
    [[nodiscard]] qint64 widthOf(const Tap& tap) const;
    [[nodiscard]] qint64 width() const;
    [[nodiscard]] QStringList mapNames() const; ///< Of the modules that give the maps, as timm has them.
    bool operator==(const Member&) const = default;
};

/// Its first member's output is the model's embedding.
using Ensemble = QList<Member>;

[[nodiscard]] Member withAllTaps(Member member); ///< All that are worth trying on its backbone.
[[nodiscard]] qint64 widthOf(const Ensemble& ensemble);
[[nodiscard]] QString titleOf(const Ensemble& ensemble);      ///< Its backbones' titles.
[[nodiscard]] QString keyOf(const Tap& tap);                  ///< Such as "output" or "grid2".
[[nodiscard]] std::string prefixOfMember(qsizetype position); ///< Begins the names of its weights.
[[nodiscard]] QJsonArray toJson(const Ensemble& ensemble);
[[nodiscard]] Ensemble ensembleFromJson(const QJsonValue& json); ///< Throws an Error if it is damaged.

} // namespace pupil
