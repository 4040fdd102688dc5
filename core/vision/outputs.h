#pragma once

#include "core/metrics/assessment.h"
#include "core/vision/image_set.h"

namespace pupil {

/// What a trained model makes of some images, by their content. It outlasts any change of labels, threshold
/// or temperature. Copies share the numbers, which never change.
struct Outputs {
    cv::Mat logits;  ///< Before the temperature.
    cv::Mat vectors; ///< What the head gets, at length 1.
    QHash<ContentHash, int> rows;
    // By row, and only of a batch that has been made from Views.
    QList<QList<QRect>> tiles; ///< For each class, the tile that gives it its logit.
    QStringList notes;

    [[nodiscard]] int rowOf(const Item& item) const { return rows.value(item.hash, -1); } ///< -1 if none.
    [[nodiscard]] Outputs joined(const Outputs& more) const;
    void append(const Outputs& batch); ///< Only while it is being made: the logits and the vectors.
};

QDataStream& operator<<(QDataStream& stream, const Outputs& outputs);
QDataStream& operator>>(QDataStream& stream, Outputs& outputs);

[[nodiscard]] Outputs
outputsFrom(const QByteArray& bytes); ///< From a Classifier's Evaluation::outputs, which may be empty.

/// Of those that have outputs.
[[nodiscard]] Assessment assess(const Outputs& outputs, const QList<Example>& examples,
                                const ModelCard& card);

/// Of the used images, in one split if that is given, that have outputs and a class that the model knows.
/// Throws an Error if they have more labels than the model can give.
[[nodiscard]] Assessment assess(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                                std::optional<Split> only);

} // namespace pupil
