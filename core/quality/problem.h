#pragma once

#include "core/base/choice.h"

#include <array>

namespace pupil {

/// Projects store these as bits, so new ones go last.
enum class Problem {
    WrongLabel,
    Duplicate,
    Leakage,
    Disagreeing,
    Outlier,
    Blurry,
    Dark,
    Tiny,
    Imbalance,
    Missing
};

struct ProblemInfo {
    Problem value;
    const char* key; ///< In JSON.
    const char* title;
    const char* help;
    const char* remedy;
};

inline constexpr auto problemChoices = std::to_array<ProblemInfo>({
    {Problem::WrongLabel, "wrong_labels", QT_TR_NOOP("Likely wrong labels"),
     QT_TR_NOOP("Judged by a classifier that never saw these labels. The likeliest come first."),
     QT_TR_NOOP("Relabel as suggested")},
    {Problem::Duplicate, "duplicates", QT_TR_NOOP("Duplicates"),
     QT_TR_NOOP("The same image more than once, perhaps resized, cropped or mirrored. The remedy excludes "
                "all but the starred one of each set."),
     QT_TR_NOOP("Keep the best of each")},
    {Problem::Leakage, "straddling", QT_TR_NOOP("Duplicates across the split"),
     QT_TR_NOOP("A model that is checked on an image it has learnt looks better than it is."),
     QT_TR_NOOP("Move each set to one side")},
    {Problem::Disagreeing, "disagreeing", QT_TR_NOOP("Duplicates that disagree"),
     QT_TR_NOOP("The same image with different labels: at least one of them is wrong."),
     QT_TR_NOOP("Give each set one label")},
    {Problem::Outlier, "outliers", QT_TR_NOOP("Outliers"),
     QT_TR_NOOP("Unlike all the other images. They may be here by mistake."), QT_TR_NOOP("Exclude")},
    {Problem::Blurry, "blurry", QT_TR_NOOP("Blurry"),
     QT_TR_NOOP("Much less sharp than is usual in this dataset."), QT_TR_NOOP("Exclude")},
    {Problem::Dark, "dark", QT_TR_NOOP("Dark"),
     QT_TR_NOOP("Dark all over, and much darker than is usual in this dataset."), QT_TR_NOOP("Exclude")},
    {Problem::Tiny, "tiny", QT_TR_NOOP("Tiny"), QT_TR_NOOP("Far fewer pixels than is usual in this dataset."),
     QT_TR_NOOP("Exclude")},
    {Problem::Imbalance, "imbalance", QT_TR_NOOP("Class imbalance"),
     QT_TR_NOOP("These images' classes are so rare that a model may ignore them. More images help most; "
                "failing that, training can count each of these for more."),
     QT_TR_NOOP("Balance the classes in training")},
    {Problem::Missing, "missing", QT_TR_NOOP("Missing files"),
     QT_TR_NOOP("They keep their labels, and are found again if they come back under any name."),
     QT_TR_NOOP("Exclude")},
});

[[nodiscard]] constexpr int bitOf(Problem problem) {
    return 1 << static_cast<int>(problem);
}

[[nodiscard]] constexpr const ProblemInfo& infoOf(Problem problem) {
    return problemChoices.at(static_cast<size_t>(problem));
}

} // namespace pupil
