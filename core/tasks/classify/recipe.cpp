#include "core/tasks/classify/recipe.h"

#include "core/tasks/classify/task.h"

namespace pupil {
namespace {

bool startsFromProbe(const Settings& settings) {
    return !settings.part<ClassifySettings>().head && !settings.training.isFromScratch();
}

bool fineTunes(const TrainingSettings& training) {
    return training.schedule == Schedule::FineTune && !training.isFromScratch();
}

/// Learning depends on the number of steps, so a small dataset is gone through more often.
int automaticEpochs(const Settings& settings, const Recipe& recipe) {
    const TrainingSettings& training = settings.training;
    const auto enough = [&](const Efforts& efforts) {
        return epochsFor(efforts, training.preset, recipe.stepsPerEpoch);
    };
    if (recipe.fitsProbe && training.preset == Preset::Quick) {
        return 0;
    }
    if (recipe.fitsProbe || training.continues) {
        // A transformer's steps are slow, and it has less left to learn.
        return backboneOf(settings).patch > 0 ? enough({{{10, 1, 3}, {20, 1, 5}, {40, 2, 10}}})
                                              : enough({{{20, 1, 5}, {40, 2, 10}, {100, 5, 20}}});
    }
    return training.isFromScratch() ? enough({{{60, 3, 20}, {200, 10, 60}, {400, 20, 120}}})
                                    : enough({{{20, 1, 10}, {60, 3, 30}, {100, 5, 50}}});
}

RateRange automaticRate(const Settings& settings) {
    const bool isFromScratch = settings.training.isFromScratch();
    if (const auto& own = backboneOf(settings).rates) {
        return isFromScratch ? RateRange{.low = 3e-4, .high = 3e-4}
                             : RateRange{.low = own->first, .high = own->second};
    }
    if (fineTunes(settings.training)) {
        return {.low = 3e-3, .high = 3e-3};
    }
    const bool single = isFromScratch || settings.part<ClassifySettings>().freeze;
    return single ? RateRange{.low = 2e-3, .high = 2e-3} : RateRange{.low = 1e-4, .high = 1e-3};
}

/// The head first, then everything: one rate is halved and spread tenfold, and a range is used as given.
/// Under fastai's hundredfold spread the backbone hardly moves, and images unlike ImageNet's are learnt
/// badly.
std::vector<Phase> phasesOf(const TrainingSettings& training, bool freezes, const Recipe& recipe) {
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
    Phase& last = phases.emplace_back(Phase{.steps = qint64{recipe.epochs} * recipe.stepsPerEpoch,
                                            .frozen = freezes,
                                            .rates = recipe.rate,
                                            .curve = curveOf(training, training.schedule, recipe.epochs)});
    if (fineTunes(training)) {
        last.rates = recipe.rate.low < peak ? recipe.rate : RateRange{.low = peak / 20, .high = peak / 2};
        last.curve = OneCycle{.warmUp = training.pctStart.value_or(0.3), .startRatio = 0.2};
    }
    return phases;
}

} // namespace

bool mayTest(const Settings& settings) {
    return settings.part<ClassifySettings>().search && settings.training.weights == pretrainedWeights &&
           settings.machine.device.toLower() != u"xla" && !settings.part<ImageSettings>().tile;
}

bool searches(const Settings& settings) {
    const TrainingSettings& training = settings.training;
    const auto own = settings.part<ClassifySettings>();
    const bool namesSteps = training.epochs || training.batchSize || training.rate || training.pctStart ||
                            training.patience > 0 || training.schedule != Schedule::FineTune;
    return mayTest(settings) && !namesSteps &&
           own == ClassifySettings{.balance = own.balance, .threshold = own.threshold};
}

Head headOf(const Settings& settings) {
    return settings.part<ClassifySettings>().head.value_or(startsFromProbe(settings) ? Head::Plain
                                                                                     : Head::ConcatPool);
}

int earlySizeFor(int size) {
    // About half the pixels. The backbones shrink by 32, and smaller images than these would lose too much.
    return size >= 128 ? (size * 5 / 7 + 16) / 32 * 32 : size;
}

Recipe ClassifyTask::recipe(const Settings& settings, const DataFacts& facts) const {
    if (reading(settings) != Reading::Whole) {
        return VisionTask::recipe(settings, facts);
    }
    const TrainingSettings& training = settings.training;
    const auto own = settings.part<ClassifySettings>();
    Recipe recipe =
        batchedRecipe({.stepsPerEpoch = 32, .least = 16, .most = largestUsualBatch(settings.machine)},
                      training, facts.trainingCount, settings.machine.workers);
    recipe.fitsProbe = startsFromProbe(settings);
    recipe.rate = training.rate.value_or(automaticRate(settings));
    if (searches(settings)) {
        return recipe; // the search adds any steps
    }
    recipe.epochs = training.epochs.value_or(automaticEpochs(settings, recipe));
    if (fineTunes(training)) {
        recipe.frozenEpochs = own.freezeEpochs.value_or(recipe.fitsProbe || training.continues ? 0 : 1);
    }
    recipe.phases = phasesOf(training, own.freeze, recipe);
    recipe.tuningShare = tuningShareOf(training, recipe);
    const Framing input = framing(settings, facts);
    if (const int early = earlySizeFor(input.size);
        early < input.size && input.height == 0 &&
        own.progressive.value_or(recipe.fitsProbe && !training.epochs)) {
        // Whole epochs, and never the last one.
        recipe.earlySteps = qint64{recipe.totalEpochs() * 2 / 3} * recipe.stepsPerEpoch;
        recipe.earlyCost = static_cast<double>(early * early) / (input.size * input.size);
    }
    return recipe;
}

} // namespace pupil
