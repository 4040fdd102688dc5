#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Reads a picture's group, such as its patient, from its path.
class Grouper {
public:
    explicit Grouper(
        const QString& pattern); ///< Throws an Error for a bad one. An empty one finds no groups.
    [[nodiscard]] QString groupOf(const QString& path) const; ///< Empty if it has none.

private:
    std::optional<Labeller> m_inPath;
};

/// Splits the used pictures that are not yet placed, topping each class up to its validation share. They
/// are taken in the order of the SHA-256 of "seed:path", so neither the system nor their order matters.
/// Copies and groups go whole, and follow a member that is already placed.
void deal(Dataset& dataset, Job& job);

} // namespace pupil
