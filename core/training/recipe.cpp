#include "core/training/recipe.h"

#include <QJsonArray>

#include <bit>
#include <numeric>

namespace pupil {
namespace {

// A curve is stored as its position in the variant, and then its numbers.

QJsonArray curveToJson(const Curve& curve) {
    QJsonArray json{static_cast<int>(curve.index())};
    if (const auto* cycle = std::get_if<OneCycle>(&curve)) {
        json << cycle->warmUp << cycle->startRatio;
    } else if (const auto* restarts = std::get_if<Sgdr>(&curve)) {
        json << restarts->cycles;
    } else if (const auto* flat = std::get_if<FlatCosine>(&curve)) {
        json << flat->flat;
    }
    return json;
}

Curve curveFromJson(const QJsonValue& json) {
    const auto share = [&](int i) { return std::clamp(json[i].toDouble(), 0.0, 1.0); };
    const QList<Curve> curves{Constant(), OneCycle{share(1), share(2)},
                              Sgdr{std::clamp(json[1].toInt(), 1, 30)}, FlatCosine{share(1)}};
    return curves.value(json[0].toInt());
}

} // namespace

qint64 Recipe::totalSteps() const {
    return std::transform_reduce(phases.begin(), phases.end(), qint64{0}, std::plus(),
                                 std::mem_fn(&Phase::steps));
}

double Recipe::workOf(qint64 steps) const {
    return static_cast<double>(steps) - (1 - earlyCost) * static_cast<double>(std::min(steps, earlySteps));
}

QJsonObject toJson(const Recipe& recipe) {
    QJsonArray phases;
    for (const Phase& phase : recipe.phases) {
        phases << QJsonObject{{"steps", phase.steps},
                              {"frozen", phase.frozen},
                              {"lr", rateText(phase.rates)},
                              {"curve", curveToJson(phase.curve)}};
    }
    return {{"batch_size", recipe.batchSize},
            {"steps_per_epoch", recipe.stepsPerEpoch},
            {"epochs", recipe.epochs},
            {"frozen_epochs", recipe.frozenEpochs},
            {"lr", rateText(recipe.rate)},
            {"phases", phases},
            {"linear_probe", recipe.fitsProbe},
            {"early_steps", recipe.earlySteps},
            {"early_cost", recipe.earlyCost},
            {"tuning_share", recipe.tuningShare},
            {"samples", recipe.samples},
            {"fixed_bytes", recipe.fixedBytes},
            {"bytes_per_sample", recipe.bytesPerSample}};
}

Recipe recipeFromJson(const QJsonValue& json) {
    Recipe recipe{.batchSize = json["batch_size"].toInt(),
                  .stepsPerEpoch = json["steps_per_epoch"].toInt(),
                  .samples = json["samples"].toInt(),
                  .epochs = json["epochs"].toInt(),
                  .frozenEpochs = json["frozen_epochs"].toInt(),
                  .rate = parseRate(json["lr"].toString()),
                  .fitsProbe = json["linear_probe"].toBool(),
                  .earlySteps = json["early_steps"].toInteger(),
                  .earlyCost = json["early_cost"].toDouble(),
                  .tuningShare = json["tuning_share"].toDouble(),
                  .fixedBytes = json["fixed_bytes"].toInteger(),
                  .bytesPerSample = json["bytes_per_sample"].toInteger()};
    requireWithin(tr("batch size"), recipe.batchSize, 2, batchLimit);
    requireWithin(tr("number of steps per epoch"), recipe.stepsPerEpoch, 1, std::numeric_limits<int>::max());
    requireWithin(tr("tuning share"), recipe.tuningShare, 0, 0.3);
    for (const QJsonValue phase : json["phases"].toArray()) {
        requireWithin(tr("number of epochs"), phase["steps"].toDouble() / recipe.stepsPerEpoch, 1,
                      epochLimit);
        recipe.phases.push_back({.steps = phase["steps"].toInteger(),
                                 .frozen = phase["frozen"].toBool(),
                                 .rates = parseRate(phase["lr"].toString()),
                                 .curve = curveFromJson(phase["curve"])});
    }
    requireWithin(tr("number of steps"), recipe.totalSteps(), recipe.fitsProbe ? 0 : 1, 1e15);
    return recipe;
}

Recipe batchedRecipe(const Batching& usual, const TrainingSettings& settings, int trainingCount,
                     int workers) {
    const int count = std::max(trainingCount, 2);
    const auto alone = static_cast<int>(std::bit_floor(static_cast<unsigned>(count / usual.stepsPerEpoch)));
    // Each worker's norm layers see only its own share, which must not be tiny.
    const int automatic = std::max(std::clamp(alone, usual.least, usual.most), 8 * workers);
    const int batchSize = std::min(settings.batchSize.value_or(automatic), count);
    return {.batchSize = batchSize, .stepsPerEpoch = std::min(ceilDivide(count, batchSize), count / 2)};
}

int epochsFor(const Efforts& efforts, Preset preset, int stepsPerEpoch) {
    const Effort& effort = efforts.at(static_cast<size_t>(preset));
    return std::clamp(ceilDivide(effort.steps, stepsPerEpoch), effort.least, effort.most);
}

Curve curveOf(const TrainingSettings& settings, Schedule schedule, int epochs) {
    switch (schedule) {
    case Schedule::Sgdr: // As many doubling cycles as fit with a first one of at least an epoch.
        return Sgdr{.cycles = std::bit_width(static_cast<unsigned>(epochs + 1)) - 1};
    case Schedule::FlatCosine:
        return FlatCosine{.flat = settings.pctStart.value_or(FlatCosine().flat)};
    case Schedule::Constant:
        return Constant{};
    default:
        return OneCycle{.warmUp = settings.pctStart.value_or(OneCycle().warmUp)};
    }
}

double tuningShareOf(const TrainingSettings& settings, const Recipe& recipe) {
    const bool hasChoice = recipe.totalEpochs() + (recipe.fitsProbe ? 1 : 0) > 1;
    return hasChoice && (settings.keep == Keep::Best || settings.patience > 0) ? settings.tuningShare : 0;
}

Recipe recipeOf(const RecipeDefaults& usual, const TrainingSettings& settings, int trainingCount,
                int workers) {
    Recipe recipe = batchedRecipe(usual.batching, settings, trainingCount, workers);
    recipe.rate = settings.rate.value_or(RateRange{.low = usual.rate, .high = usual.rate});
    recipe.epochs = settings.epochs.value_or(epochsFor(usual.efforts, settings.preset, recipe.stepsPerEpoch));
    const Schedule schedule = settings.schedule == Schedule::FineTune ? usual.schedule : settings.schedule;
    recipe.phases = {{.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
                      .rates = recipe.rate,
                      .curve = curveOf(settings, schedule, recipe.epochs)}};
    recipe.tuningShare = tuningShareOf(settings, recipe);
    return recipe;
}

bool fillsBatches(qsizetype count, const Recipe& recipe, int workers) {
    return count / recipe.stepsPerEpoch >= 2 * workers;
}

} // namespace pupil
