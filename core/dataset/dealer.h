#pragma once

#include "core/base/partition.h"
#include "core/dataset/dataset.h"

namespace pupil {

/// The name of a captured frame's file, which tells its clip.
[[nodiscard]] QString frameName(quint64 clip, qint64 frame);
[[nodiscard]] QString clipOf(const QString& path); ///< Empty unless it is such a file.

/// Reads a picture's group, such as its patient or else its clip, from its path.
class Grouper {
public:
    explicit Grouper(
        const QString& pattern); ///< Throws an Error for a bad one. An empty one finds no groups.
    [[nodiscard]] QString groupOf(const QString& path) const; ///< Empty if it has none.

private:
    std::optional<Labeller> m_inPath;
};

/// The items, by position, in the sets that no split may part: copies, groups and clips.
[[nodiscard]] Partition inseparables(Dataset dataset, Job& job);

/// Splits the used pictures that are not yet placed, topping each class up to its validation share. They
/// are taken in the order of the SHA-256 of "seed:path", so neither the system nor their order matters.
/// Copies, groups and clips go whole, and follow a member that is already placed.
void deal(Dataset& dataset, Job& job);

} // namespace pupil
