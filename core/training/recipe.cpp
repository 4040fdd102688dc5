#include "core/training/recipe.h"

#include <algorithm>
#include <bit>

namespace pupil {
namespace {

/// Enough epochs for so many steps, within limits. There is one for each preset.
struct Effort {
    int steps;
    int least;
    int most;
};

int epochsFor(const std::array<Effort, 3>& efforts, const TrainingConfig& config, const Recipe& recipe) {
    const Effort& effort = efforts.at(static_cast<size_t>(config.preset));
    return std::clamp(ceilDivide(effort.steps, recipe.stepsPerEpoch), effort.least, effort.most);
}

/// A small dataset needs more steps per epoch, and a large one can afford steadier ones.
struct Batching {
    int stepsPerEpoch;
    int least;
    int most;
};

/// Each worker's norm layers see only its own share, which must not be tiny.
void chooseBatches(Recipe& recipe, const TrainingConfig& config, const DataFacts& data,
                   const Batching& usual) {
    const int count = std::max(data.trainingCount, 2);
    const auto alone = static_cast<int>(std::bit_floor(static_cast<unsigned>(count / usual.stepsPerEpoch)));
    const int automatic = std::max(std::clamp(alone, usual.least, usual.most), 8 * config.workers);
    recipe.batchSize = std::min(config.batchSize.value_or(automatic), count);
    recipe.stepsPerEpoch = std::min(ceilDivide(count, recipe.batchSize), count / 2);
}

/// The backbones shrink by 32, so small pictures gain from being doubled; more only costs time.
int automaticSize(int side) {
    return std::clamp(ceilDivide(2 * side, 32) * 32, 64, 224);
}

/// A tile keeps its pixels. A long region keeps its shape, with about as many pixels as a square would have.
void chooseSides(Recipe& recipe, const TrainingConfig& config, const DataFacts& data) {
    recipe.size =
        config.size.value_or(config.tile ? std::min(*config.tile, 512) : automaticSize(data.typicalSide));
    recipe.height = config.height.value_or(0);
    if (!config.region.isNull() && !config.size && !config.height && !config.tile) {
        const QSize unit = isInPixels(config.region) ? QSize(1, 1) : data.typicalSize;
        const QSizeF part(config.region.width() * unit.width(), config.region.height() * unit.height());
        const double stretch = std::sqrt(std::clamp(part.width() / part.height(), 1 / 16.0, 16.0));
        const int side = automaticSize(qRound(std::sqrt(part.width() * part.height())));
        const auto length = [side](double factor) { return std::max(1, qRound(side * factor / 32)) * 32; };
        const bool isLong = std::max(stretch, 1 / stretch) > 1.2;
        recipe.size = isLong ? length(stretch) : side;
        recipe.height = isLong ? length(1 / stretch) : 0;
    }
    recipe.height = recipe.height == recipe.size ? 0 : recipe.height;
}

/// A head on patches is solved, and that is all.
Recipe patchRecipe(const TrainingConfig& config, const DataFacts& data) {
    Recipe recipe{
        .solvesHead = true, .batchSize = 2, .rate = {.low = 1e-3, .high = 1e-3}, .stepsPerEpoch = 1};
    chooseSides(recipe, config, data);
    recipe.earlySize = recipe.size;
    return recipe;
}

/// Learning depends on the number of steps, so a small dataset is gone through more often.
int automaticEpochs(const TrainingConfig& config, const Recipe& recipe) {
    if (recipe.solvesHead && config.preset == Preset::Quick) {
        return 0;
    }
    if (backboneOf(config).patch > 0 && (recipe.solvesHead || config.continues)) {
        // A transformer's steps are slow, and it has less left to learn.
        return epochsFor({{{10, 1, 3}, {20, 1, 5}, {40, 2, 10}}}, config, recipe);
    }
    if (recipe.solvesHead || config.continues) {
        return epochsFor({{{20, 1, 5}, {40, 2, 10}, {100, 5, 20}}}, config, recipe);
    }
    return config.isFromScratch() ? epochsFor({{{60, 3, 20}, {200, 10, 60}, {400, 20, 120}}}, config, recipe)
                                  : epochsFor({{{20, 1, 10}, {60, 3, 30}, {100, 5, 50}}}, config, recipe);
}

/// About half the pixels. The backbones shrink by 32, and smaller pictures than these would lose too much.
int earlySizeFor(int size) {
    return size >= 128 ? (size * 5 / 7 + 16) / 32 * 32 : size;
}

bool fineTunes(const TrainingConfig& config) {
    return config.schedule == Schedule::FineTune && !config.isFromScratch();
}

RateRange automaticRate(const TrainingConfig& config) {
    if (const auto& own = backboneOf(config).rates) {
        return config.isFromScratch() ? RateRange{.low = 3e-4, .high = 3e-4}
                                      : RateRange{.low = own->first, .high = own->second};
    }
    if (fineTunes(config)) {
        return {.low = 3e-3, .high = 3e-3};
    }
    const bool single = config.isFromScratch() || config.freeze;
    return single ? RateRange{.low = 2e-3, .high = 2e-3} : RateRange{.low = 1e-4, .high = 1e-3};
}

Curve curveOf(const TrainingConfig& config, Schedule schedule, int epochs) {
    switch (schedule) {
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

Recipe pictureRecipe(const TrainingConfig& config, const DataFacts& data) {
    if (config.tile) {
        return patchRecipe(config, data);
    }
    const bool solvesHead = !config.head && !config.isFromScratch();
    Recipe recipe{.head = config.head.value_or(solvesHead ? Head::Plain : Head::ConcatPool),
                  .solvesHead = solvesHead,
                  .rate = config.rate.value_or(automaticRate(config))};
    chooseSides(recipe, config, data);
    chooseBatches(recipe, config, data, {.stepsPerEpoch = 32, .least = 16, .most = 64});
    recipe.epochs = config.epochs.value_or(automaticEpochs(config, recipe));
    if (fineTunes(config)) {
        recipe.frozenEpochs = config.freezeEpochs.value_or(solvesHead || config.continues ? 0 : 1);
        recipe.phases = fineTuning(config, recipe);
    } else if (recipe.epochs > 0) {
        recipe.phases = {{.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
                          .frozen = config.freeze,
                          .rates = recipe.rate,
                          .curve = curveOf(config, config.schedule, recipe.epochs)}};
    }
    recipe.earlySize = config.progressive.value_or(solvesHead && !config.epochs) && recipe.height == 0
                           ? earlySizeFor(recipe.size)
                           : recipe.size;
    // Whole epochs, and never the last one.
    recipe.earlySteps =
        recipe.earlySize < recipe.size ? qint64{recipe.totalEpochs() * 2 / 3} * recipe.stepsPerEpoch : 0;
    return recipe;
}

/// What a network that starts from nothing gets, in a single phase.
struct Habits {
    Batching batching;
    std::array<Effort, 3> efforts;
    double rate;
    Schedule schedule = Schedule::OneCycle; ///< In place of fine-tuning.
};

Recipe recipeOf(const Habits& habits, const TrainingConfig& config, const DataFacts& data) {
    Recipe recipe{.rate = config.rate.value_or(RateRange{.low = habits.rate, .high = habits.rate})};
    chooseBatches(recipe, config, data, habits.batching);
    recipe.epochs = config.epochs.value_or(epochsFor(habits.efforts, config, recipe));
    const Schedule schedule = config.schedule == Schedule::FineTune ? habits.schedule : config.schedule;
    recipe.phases = {{.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
                      .rates = recipe.rate,
                      .curve = curveOf(config, schedule, recipe.epochs)}};
    return recipe;
}

Recipe tableRecipe(const TrainingConfig& config, const DataFacts& data) {
    return recipeOf(
        {.batching = {64, 16, 512}, .efforts = {{{200, 2, 30}, {400, 4, 60}, {2000, 10, 150}}}, .rate = 3e-3},
        config, data);
}

/// A step moves every user and item, so their number per epoch does not grow with the table.
Recipe ratingsRecipe(const TrainingConfig& config, const DataFacts& data) {
    return recipeOf({.batching = {32, 16, batchLimit},
                     .efforts = {{{200, 5, 50}, {600, 15, 100}, {1500, 40, 200}}},
                     .rate = 1e-2},
                    config, data);
}

Recipe generatorRecipe(const TrainingConfig& config, const DataFacts& data) {
    Recipe recipe = recipeOf({.batching = {32, 16, 64},
                              .efforts = {{{400, 1, 100}, {1500, 3, 300}, {6000, 10, 1000}}},
                              .rate = 1e-3,
                              .schedule = Schedule::FlatCosine},
                             config, data);
    const int wanted = config.size.value_or(data.typicalSide <= 48 ? 32 : 64);
    recipe.size = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(wanted, largestGenerated))));
    return recipe;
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
    const double saving = earlySteps > 0 ? 1 - static_cast<double>(earlySize * earlySize) / (size * size) : 0;
    return static_cast<double>(steps) - saving * static_cast<double>(std::min(steps, earlySteps));
}

double tuningShareOf(const TrainingConfig& config, const Recipe& recipe) {
    const bool hasChoice = recipe.totalEpochs() + (recipe.solvesHead ? 1 : 0) > 1;
    return hasChoice && (config.keep == Keep::Best || config.patience > 0) ? config.tuningShare : 0;
}

bool fillsBatches(qsizetype count, const TrainingConfig& config, const Recipe& recipe) {
    return count / recipe.stepsPerEpoch >= 2 * config.workers;
}

Framing framingOf(const TrainingConfig& config, const Recipe& recipe, const Exposure& exposure) {
    Framing framing{
        .size = recipe.size, .resize = config.resize, .height = recipe.height, .exposure = exposure};
    if (judgesPictures(config.task)) {
        framing.region = config.region;
        framing.tile = config.tile.value_or(0);
    }
    return framing;
}

Recipe makeRecipe(const TrainingConfig& config, const DataFacts& data) {
    constexpr std::array byTask{pictureRecipe, tableRecipe, ratingsRecipe, generatorRecipe, patchRecipe};
    static_assert(byTask.size() == taskChoices.size());
    return byTask.at(static_cast<size_t>(config.task))(config, data);
}

} // namespace pupil
