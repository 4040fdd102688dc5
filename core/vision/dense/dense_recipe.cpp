#include "core/vision/dense/dense_recipe.h"

namespace pupil {
namespace {

/// `epoch` is the work of fine-tuning on each window once.
DenseBudget budgetOf(const TrainingSettings& training, const DenseEffort& effort, double epoch,
                     double passesPerSecond) {
    DenseBudget budget = effort.presets.at(std::to_underlying(training.preset));
    if (training.minutes) {
        constexpr double spentOnSteps = 0.7;
        const double all = spentOnSteps * 60 * *training.minutes * passesPerSecond;
        const DenseBudget& quick = effort.presets.front();
        const double share = std::min(1.0, all / (quick.maps + quick.head));
        const double rest = all - quick.maps - quick.head;
        budget = {share * quick.maps, share * quick.head, rest > quick.head ? rest : 0, 1000};
    }
    if (effort.backbone->patch > 0) { // its steps are so slow that more kept views teach more
        const bool fineTunes =
            training.epochs || training.isFromScratch() || budget.fineTuning / 2 >= 1.5 * epoch;
        budget.maps += (fineTunes ? 0.4 : 0.5) * budget.fineTuning;
        budget.head += (fineTunes ? 0.1 : 0.4) * budget.fineTuning;
        budget.fineTuning *= fineTunes ? 0.5 : 0;
    }
    return budget;
}

/// The work of one window.
struct WindowCost {
    explicit WindowCost(const DenseEffort& effort) : head(effort.headStep) {
        const double area = effort.input.width() * effort.input.height() / (224.0 * 224);
        const bool hasPatches = effort.backbone->patch > 0;
        maps = area * effort.backbone->cost * (hasPatches ? 0.8 + 0.12 * area : 0.7 + effort.deepest / 80.0);
        step = head + maps * (hasPatches ? 2.4 : 3.2);
    }

    double maps;
    double head; ///< A step of the head alone.
    double step; ///< One of fine-tuning.
};

void addPhase(Recipe& recipe, const TrainingSettings& training, int epochs, bool isFrozen, RateRange rates) {
    const Schedule schedule =
        training.schedule == Schedule::FineTune ? Schedule::OneCycle : training.schedule;
    TrainingSettings warmed = training;
    warmed.pctStart = training.pctStart.or_else(
        [&] { return schedule == Schedule::OneCycle ? std::optional(0.15) : std::nullopt; });
    recipe.phases.push_back({.steps = qint64{epochs} * recipe.stepsPerEpoch,
                             .frozen = isFrozen,
                             .rates = rates,
                             .curve = curveOf(warmed, schedule, epochs)});
}

} // namespace

DenseRecipe denseRecipe(const Settings& settings, const DenseEffort& effort, int windows,
                        double passesPerSecond) {
    const TrainingSettings& training = settings.training;
    const Backbone& backbone = *effort.backbone;
    windows = std::max(1, windows);
    const WindowCost cost(effort);
    const DenseBudget budget = budgetOf(training, effort, cost.step * windows, passesPerSecond);

    Recipe recipe{.batchSize = training.batchSize.value_or(std::max(4, 2 * settings.machine.workers))};
    // An epoch of a few windows shows each several times, and one of very many only a part.
    const bool fineTunes = budget.fineTuning > 0 || training.isFromScratch();
    const double affordable = fineTunes ? std::max(budget.fineTuning, budget.head) / cost.step / 3 : qInf();
    const int samples = training.epochs ? windows
                                        : std::max(effort.fewestSamples,
                                                   static_cast<int>(std::min<double>(windows, affordable)));
    recipe.stepsPerEpoch = ceilDivide(samples, recipe.batchSize);
    recipe.samples = recipe.stepsPerEpoch * recipe.batchSize;
    const auto epochsOf = [&](double shown) {
        return std::clamp(qRound(shown / recipe.samples), 1, epochLimit);
    };
    const double leastShown = training.minutes ? 0 : 2.0 * windows;
    const int headEpochs = epochsOf(
        std::max(leastShown, std::min(budget.head / cost.head, effort.headShowings * (50 + windows))));
    const int fineEpochs = epochsOf(
        std::max(leastShown, training.isFromScratch() && budget.fineTuning == 0
                                 ? std::min((budget.maps + budget.head) / cost.step, 60.0 * windows)
                                 : std::min(budget.fineTuning / cost.step, budget.showings * windows)));
    recipe.epochs = training.epochs.value_or(fineTunes ? fineEpochs : headEpochs);
    recipe.frozenEpochs = fineTunes && !training.isFromScratch()
                              ? std::min(headEpochs, training.epochs ? 3 * *training.epochs : epochLimit)
                              : 0;

    const double usualRate = training.isFromScratch() ? 3e-3 : 1e-2;
    recipe.rate = training.rate.value_or(RateRange{.low = usualRate, .high = usualRate});
    const int frozen = fineTunes ? recipe.frozenEpochs : recipe.epochs;
    if (frozen > 0) {
        addPhase(recipe, training, frozen, true, {.low = recipe.rate.high, .high = recipe.rate.high});
    }
    if (fineTunes) {
        // One rate is the head's while it learns alone, and fine-tuning takes shares of it.
        const bool isAsGiven = training.isFromScratch() || recipe.rate.low < recipe.rate.high;
        // A short phase has no time to win back what a high one would undo.
        const double length = 1.0 * recipe.epochs * recipe.stepsPerEpoch;
        const double high = recipe.rate.high * std::clamp(0.1 * std::sqrt(length / 400), 0.07, 0.25);
        const double low = high * (backbone.rates ? 3e-4 : 0.1);
        addPhase(recipe, training, recipe.epochs, false,
                 isAsGiven ? recipe.rate : RateRange{.low = low, .high = high});
        recipe.earlySteps = qint64{frozen} * recipe.stepsPerEpoch;
        recipe.earlyCost = cost.head / cost.step;
    }
    recipe.tuningShare = training.tuningShare;
    recipe.fixedBytes = (qint64{1} << 30) + 20 * backbone.parameters;
    recipe.bytesPerSample = qint64{fineTunes ? backbone.trainingBytesPerPixel : 100} * effort.input.width() *
                            effort.input.height();

    const double shown = 1.0 * frozen * recipe.samples;
    constexpr double mostViews = 24;
    const auto views = static_cast<int>(
        std::clamp(std::min(budget.maps / (cost.maps * windows) + 0.3, shown / windows / 3), 1.0, mostViews));
    const double work = std::min(shown, 1.0 * views * windows) * cost.maps + shown * cost.head +
                        (fineTunes ? 1.0 * recipe.epochs * recipe.samples * cost.step : 0);
    constexpr double withChecking = 1.2;
    return {.recipe = recipe, .views = views, .work = withChecking * work};
}

} // namespace pupil
