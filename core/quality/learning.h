#pragma once

#include "core/embeddings/features.h"
#include "core/jobs/job.h"

namespace pupil {

inline constexpr int fewestToLearn = 5; ///< Images of a class.

/// How a linear probe does on the labels so far. Each image is judged by a fit that saw neither it nor its
/// relatives. Test images and accepted suggestions take no part.
struct Learning {
    struct Class {
        int labelled = 0;
        int checked = 0;
        int found = 0; ///< Among those that were checked.

        [[nodiscard]] std::optional<double> accuracy() const; ///< None until it has enough images.
    };
    enum class Outlook { Unknown, Rising, Level, Done };

    QMap<QString, Class> classes;     ///< Empty if the labels are not classes.
    QSet<int> agreed;                 ///< Image ids.
    QHash<int, QStringList> disputed; ///< By image id, the probe's own answer.
    Outlook outlook = Outlook::Unknown;
    double accuracyFromHalf = 0; ///< Of the labels. Only with an outlook.

    [[nodiscard]] bool hasBegun() const { return !agreed.isEmpty() || !disputed.isEmpty(); }
    [[nodiscard]] double accuracy() const;
    [[nodiscard]] QString neediestClass() const; ///< Empty if none stands out.
    [[nodiscard]] QString advice() const;        ///< On what to label next, and whether that would help.
};

/// It begins once two classes have enough images. `early` gets all but the outlook, which takes as long
/// again.
[[nodiscard]] Learning learn(const Dataset& dataset, const Features& features, Job& job,
                             const std::function<void(const Learning&)>& early = {});

} // namespace pupil
