#include "core/training/recipe.h"

#include <algorithm>
#include <bit>

namespace pupil {
namespace {

int ceilDivide(int a, int b) {
    return (a + b - 1) / b;
}

/// The backbones shrink by 32, so small pictures gain from being doubled; more only costs time.
int automaticSize(const DataFacts& data) {
    return std::clamp(ceilDivide(2 * data.typicalSide, 32) * 32, 64, 224);
}

/// A small dataset needs more steps per epoch, and a large one can afford steadier ones.
int automaticBatchSize(const DataFacts& data) {
    return std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(data.trainingCount / 32))), 16,
                      64);
}

/// Learning depends on the number of steps, so a small dataset is gone through more often.
int automaticEpochs(const TrainingConfig& config, int stepsPerEpoch) {
    return config.isFromScratch() ? std::clamp(ceilDivide(200, stepsPerEpoch), 10, 60)
                                  : std::clamp(ceilDivide(60, stepsPerEpoch), 3, 30);
}

bool fineTunes(const TrainingConfig& config) {
    return config.schedule == Schedule::FineTune && !config.isFromScratch();
}

RateRange automaticRate(const TrainingConfig& config) {
    if (fineTunes(config)) {
        return {.low = 3e-3, .high = 3e-3};
    }
    const bool single = config.isFromScratch() || config.freeze;
    return single ? RateRange{.low = 2e-3, .high = 2e-3} : RateRange{.low = 1e-4, .high = 1e-3};
}

Curve curveOf(const TrainingConfig& config, int epochs) {
    switch (config.schedule) {
    case Schedule::Sgdr:
        // As many doubling cycles as fit with a first one of at least an epoch.
        return Sgdr{.cycles = std::bit_width(static_cast<unsigned>(epochs + 1)) - 1};
    case Schedule::FlatCosine:
        return FlatCosine{.flat = config.pctStart.value_or(FlatCosine().flat)};
    case Schedule::Constant:
        return Constant{};
    default:
        return OneCycle{.warmUp = config.pctStart.value_or(OneCycle().warmUp)};
    }
}

/// The head first, then everything: one rate is halved and spread tenfold, and a range is used as given.
/// Under fastai's hundredfold spread the body hardly moves, and pictures unlike ImageNet's are learnt badly.
std::vector<Phase> fineTuning(const TrainingConfig& config, const Recipe& recipe) {
    const double peak = recipe.rate.high;
    std::vector<Phase> phases;
    if (config.freezeEpochs > 0) {
        phases.push_back({.steps = qint64{config.freezeEpochs} * recipe.stepsPerEpoch,
                          .frozen = true,
                          .rates = {.low = peak / 10, .high = peak},
                          .curve = OneCycle{.warmUp = 0.99}});
    }
    phases.push_back(
        {.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
         .frozen = config.freeze,
         .rates = recipe.rate.low < peak ? recipe.rate : RateRange{.low = peak / 20, .high = peak / 2},
         .curve = OneCycle{.warmUp = config.pctStart.value_or(0.3), .startRatio = 0.2}});
    return phases;
}

} // namespace

qint64 Recipe::totalSteps() const {
    qint64 sum = 0;
    for (const Phase& phase : phases) {
        sum += phase.steps;
    }
    return sum;
}

Recipe makeRecipe(const TrainingConfig& config, const DataFacts& data) {
    const int count = std::max(data.trainingCount, 2);
    Recipe recipe{.size = config.size.value_or(automaticSize(data)),
                  .batchSize = std::min(config.batchSize.value_or(automaticBatchSize(data)), count),
                  .rate = config.rate.value_or(automaticRate(config))};
    recipe.stepsPerEpoch = std::min(ceilDivide(count, recipe.batchSize), count / 2);
    recipe.epochs = config.epochs.value_or(automaticEpochs(config, recipe.stepsPerEpoch));
    if (fineTunes(config)) {
        recipe.phases = fineTuning(config, recipe);
    } else {
        recipe.phases = {{.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
                          .frozen = config.freeze,
                          .rates = recipe.rate,
                          .curve = curveOf(config, recipe.epochs)}};
    }
    return recipe;
}

} // namespace pupil
