#pragma once

// What Pupil chooses where the user has not, and the phases that a config stands for.

#include "core/training/config.h"

namespace pupil {

struct DataFacts {
    int trainingCount = 0;
    int typicalSide = 224;       ///< The median of the pictures' longer sides.
    QSize typicalSize{224, 224}; ///< Of a picture that has it.
};

/// A config's open settings, decided.
struct Recipe {
    Head head = Head::Plain;
    bool solvesHead = false; ///< On cached features, before any phase.
    int size = 0;
    int height = 0;    ///< As in Framing.
    int earlySize = 0; ///< For the first earlySteps.
    qint64 earlySteps = 0;
    int batchSize = 0;
    int epochs = 0;
    int frozenEpochs = 0;
    RateRange rate;
    int stepsPerEpoch = 0;
    std::vector<Phase> phases; ///< None if the solved head is all.

    [[nodiscard]] int pixels() const { return size * (height > 0 ? height : size); }
    [[nodiscard]] qint64 totalSteps() const;
    [[nodiscard]] double workOf(qint64 steps) const; ///< Of the first `steps`, in steps of the full size.
    [[nodiscard]] int totalEpochs() const { return static_cast<int>(totalSteps() / stepsPerEpoch); }
};

/// For the config's task.
[[nodiscard]] Recipe makeRecipe(const TrainingConfig& config, const DataFacts& data);

/// The share of the training data that the run holds back: none if it has no epoch to choose.
[[nodiscard]] double tuningShareOf(const TrainingConfig& config, const Recipe& recipe);
/// Whether `count` samples are enough for the recipe's steps, which holding some back does not make fewer.
[[nodiscard]] bool fillsBatches(qsizetype count, const TrainingConfig& config, const Recipe& recipe);
[[nodiscard]] Framing framingOf(const TrainingConfig& config, const Recipe& recipe, const Exposure& exposure);

[[nodiscard]] constexpr int ceilDivide(int a, int b) {
    return (a + b - 1) / b;
}

/// Where batch `step` begins among an epoch's `count` samples. The samples are dealt out evenly, so none is
/// dropped and there is never a last batch of one, on which norm layers would fail.
[[nodiscard]] inline int batchStart(int count, int stepsPerEpoch, qint64 step) {
    return static_cast<int>(step * count / stepsPerEpoch);
}

} // namespace pupil
