// The batches and phases of a run, and the rules of thumb that tasks choose them by.
#pragma once

#include "core/training/training_settings.h"

namespace pupil {

struct Recipe {
    int batchSize = 2;
    int stepsPerEpoch = 1;
    int samples = 0; ///< Of an epoch, if those are not the training items, one each.
    int epochs = 0;
    int frozenEpochs = 0; ///< Before those.
    RateRange rate;
    std::vector<Phase> phases; ///< None if the linear probe is all.
    bool fitsProbe = false;    ///< On cached features, before any phase.
    qint64 earlySteps = 0;     ///< These come first, on smaller inputs.
    double earlyCost = 1;      ///< Of one of them, in steps of the full size.
    double tuningShare = 0;    ///< Of the training data, held back to choose the epoch on.
    // Of main memory on the CPU, so that a batch that would not fit can be split.
    qint64 fixedBytes = 0;
    qint64 bytesPerSample = 0;

    [[nodiscard]] qint64 totalSteps() const;
    [[nodiscard]] double workOf(qint64 steps) const; ///< Of the first `steps`, in steps of the full size.
    [[nodiscard]] int totalEpochs() const { return static_cast<int>(totalSteps() / stepsPerEpoch); }
};

[[nodiscard]] QJsonObject toJson(const Recipe& recipe);
[[nodiscard]] Recipe recipeFromJson(const QJsonValue& json); ///< Throws an Error if it is damaged.

/// Enough epochs for so many steps, within limits.
struct Effort {
    int steps;
    int least;
    int most;
};
using Efforts = std::array<Effort, presetChoices.size()>;

/// A small dataset needs more steps per epoch, and a large one can afford steadier ones.
struct Batching {
    int stepsPerEpoch;
    int least;
    int most;
};

/// What a network that starts from random weights gets, in a single phase.
struct RecipeDefaults {
    Batching batching;
    Efforts efforts;
    double rate;
    Schedule schedule = Schedule::OneCycle; ///< In place of fine-tuning.
};

/// A recipe that has only its batch size and its steps per epoch.
[[nodiscard]] Recipe batchedRecipe(const Batching& usual, const TrainingSettings& settings, int trainingCount,
                                   int workers);
[[nodiscard]] int epochsFor(const Efforts& efforts, Preset preset, int stepsPerEpoch);
[[nodiscard]] Curve curveOf(const TrainingSettings& settings, Schedule schedule, int epochs);
/// For Recipe::tuningShare: none if the run has no epoch to choose.
[[nodiscard]] double tuningShareOf(const TrainingSettings& settings, const Recipe& recipe);
/// A whole recipe of one phase.
/// Of images. A CPU gains nothing from more, and a GPU is not kept busy by so few.
[[nodiscard]] inline int largestUsualBatch(const MachineSettings& machine) {
    return machine.device == u"cpu" || machine.device == u"auto" ? 64 : 256;
}

[[nodiscard]] Recipe recipeOf(const RecipeDefaults& usual, const TrainingSettings& settings,
                              int trainingCount, int workers);

/// Whether `count` samples are enough for the recipe's steps, which holding some back does not make fewer.
[[nodiscard]] bool fillsBatches(qsizetype count, const Recipe& recipe, int workers);

[[nodiscard]] constexpr int ceilDivide(int a, int b) {
    return (a + b - 1) / b;
}

/// Where batch `step` begins among an epoch's `count` samples. The samples are spread evenly, so none is
/// dropped and there is never a last batch of one, on which norm layers would fail.
[[nodiscard]] inline int batchStart(int count, int stepsPerEpoch, qint64 step) {
    return static_cast<int>(step * count / stepsPerEpoch);
}

} // namespace pupil
