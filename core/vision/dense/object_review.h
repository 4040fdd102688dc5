// A model's boxes or masks on a dataset's images, against their own.
#pragma once

#include "core/dataset/dataset.h"
#include "core/metrics/detection.h"
#include "core/task/evaluation.h"

namespace pupil {

namespace measures {
inline constexpr Measure ap50{.key = "ap50", .title = QT_TR_NOOP("AP50")};
} // namespace measures

struct ObjectReview {
    Dataset dataset;
    std::optional<Split> split;
    QStringList classes; ///< The model's, and then the dataset's others. The boxes' labels count in these.
    QList<int> items;    ///< The position of each image in the dataset.
    QList<BoxComparison> images; ///< With all that was found, however unsure.
    QStringList warnings;

    [[nodiscard]] const Item& item(qsizetype image) const { return dataset.items[items[image]]; }
    /// With its scope and its source, and a result for each group that `measureOf` gives one for.
    [[nodiscard]] Evaluation
    frame(const std::function<std::optional<Metrics>(const QList<qsizetype>& images)>& measureOf) const;
};

/// An object that the model and the annotation do not agree on.
struct ObjectMistake {
    int image = 0;
    ObjectOutcome::Kind kind = ObjectOutcome::Kind::Missed;
    std::optional<Box> truth;
    std::optional<Box> found;
    /// The model is so sure, or sees so little there, that the annotation is likely to be what is wrong.
    bool isLikelyAnnotation = false;
};

/// What a review comes to at one threshold.
struct ObjectTally {
    struct Class {
        int truths = 0;
        int found = 0;
        int hits = 0;
    };
    QList<Class> classes;
    QList<std::pair<int, int>> counts; ///< For each image, the true and the found.
    QList<ObjectMistake> mistakes;     ///< The surest first.

    [[nodiscard]] Class sum() const;
    [[nodiscard]] double countError() const;       ///< The mean, in objects.
    [[nodiscard]] double medianCountShare() const; ///< Of the error, among images that have objects.
    [[nodiscard]] QString text() const;
};

[[nodiscard]] ObjectTally tallyOf(const ObjectReview& review, double threshold);
[[nodiscard]] Evaluation evaluationOf(const ObjectReview& review, double threshold, Job& job);

} // namespace pupil
