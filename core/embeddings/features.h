#pragma once

#include "core/dataset/dataset.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

/// For each labelled image and each class, a score from a fit that saw neither the image nor its relatives.
struct LabelScores {
    QStringList classes;
    cv::Mat scores;
    QHash<ContentHash, int> rows;

    /// Whether it has all used images and their classes. It outlasts changes among those.
    [[nodiscard]] bool covers(const Dataset& dataset) const {
        const auto hasClass = [this](const ClassInfo& info) {
            return info.total() == 0 || classes.contains(info.name);
        };
        const auto hasItem = [this](const Item& item) { return !item.isUsed() || rows.contains(item.hash); };
        return std::ranges::all_of(dataset.classes, hasClass) && std::ranges::all_of(dataset.items, hasItem);
    }
};

/// What a pretrained backbone makes of some images. Copies share the numbers, which never change.
struct Features {
    cv::Mat vectors;              ///< One embedding of length 1 in each row.
    QList<float> lengths;         ///< By row: what the length was before it was made 1.
    QList<float> sharpness;       ///< By row.
    QHash<ContentHash, int> rows; ///< Files with the same bytes share a row.

    [[nodiscard]] int rowOf(const Item& item) const { return rows.value(item.hash, -1); } ///< -1 if none.
};

} // namespace pupil
