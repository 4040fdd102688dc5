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
/// Each worker's norm layers see only its own share, which must not be tiny.
int automaticBatchSize(const DataFacts& data, int workers) {
    const auto alone = static_cast<int>(std::bit_floor(static_cast<unsigned>(data.trainingCount / 32)));
    return std::max(std::clamp(alone, 16, 64), 8 * workers);
}

/// Learning depends on the number of steps, so a small dataset is gone through more often.
int automaticEpochs(const TrainingConfig& config, const Recipe& recipe) {
    const auto by = [&](int quick, int balanced, int best) {
        return std::array{quick, balanced, best}.at(static_cast<size_t>(config.preset));
    };
    const auto enoughFor = [&](int steps, int least, int most) {
        return std::clamp(ceilDivide(steps, recipe.stepsPerEpoch), least, most);
    };
    if (recipe.solvesHead && config.preset == Preset::Quick) {
        return 0;
    }
    if (recipe.solvesHead || config.continues) {
        return enoughFor(by(20, 40, 100), by(1, 2, 5), by(5, 10, 20));
    }
    return config.isFromScratch() ? enoughFor(by(60, 200, 400), by(3, 10, 20), by(20, 60, 120))
                                  : enoughFor(by(20, 60, 100), by(1, 3, 5), by(10, 30, 50));
}

/// About half the pixels. The backbones shrink by 32, and smaller pictures than these would lose too much.
int earlySizeFor(int size) {
    return size >= 128 ? (size * 5 / 7 + 16) / 32 * 32 : size;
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
    if (recipe.frozenEpochs > 0) {
        phases.push_back({.steps = qint64{recipe.frozenEpochs} * recipe.stepsPerEpoch,
                          .frozen = true,
                          .rates = {.low = peak / 10, .high = peak},
                          .curve = OneCycle{.warmUp = 0.99}});
    }
    if (recipe.epochs == 0) {
        return phases;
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

double Recipe::workOf(qint64 steps) const {
    const double saving = 1 - static_cast<double>(earlySize * earlySize) / (size * size);
    return static_cast<double>(steps) - saving * static_cast<double>(std::min(steps, earlySteps));
}

Recipe makeRecipe(const TrainingConfig& config, const DataFacts& data) {
    const int count = std::max(data.trainingCount, 2);
    const bool solvesHead = !config.head && !config.isFromScratch();
    Recipe recipe{.head = config.head.value_or(solvesHead ? Head::Plain : Head::ConcatPool),
                  .solvesHead = solvesHead,
                  .size = config.size.value_or(automaticSize(data)),
                  .batchSize =
                      std::min(config.batchSize.value_or(automaticBatchSize(data, config.workers)), count),
                  .rate = config.rate.value_or(automaticRate(config))};
    recipe.stepsPerEpoch = std::min(ceilDivide(count, recipe.batchSize), count / 2);
    recipe.epochs = config.epochs.value_or(automaticEpochs(config, recipe));
    if (fineTunes(config)) {
        recipe.frozenEpochs = config.freezeEpochs.value_or(solvesHead || config.continues ? 0 : 1);
        recipe.phases = fineTuning(config, recipe);
    } else if (recipe.epochs > 0) {
        recipe.phases = {{.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
                          .frozen = config.freeze,
                          .rates = recipe.rate,
                          .curve = curveOf(config, recipe.epochs)}};
    }
    recipe.earlySize =
        config.progressive.value_or(solvesHead && !config.epochs) ? earlySizeFor(recipe.size) : recipe.size;
    // Whole epochs, and never the last one.
    recipe.earlySteps =
        recipe.earlySize < recipe.size ? qint64{recipe.totalEpochs() * 2 / 3} * recipe.stepsPerEpoch : 0;
    return recipe;
}

} // namespace pupil
