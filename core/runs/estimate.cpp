#include "core/runs/estimate.h"

#include "core/runs/setup.h"
#include "core/runs/solved_head.h"

namespace pupil {

double secondsOf(const Recipe& recipe, const SplitCounts& pictures, qsizetype unstudied, const Pace& pace) {
    constexpr double loadingAndSaving = 1;
    const double steps = recipe.workOf(recipe.totalSteps());
    const double inferred = static_cast<double>(recipe.solvesHead ? unstudied : 0) +
                            static_cast<double>(recipe.totalEpochs()) * pictures.count(Split::Valid);
    return loadingAndSaving + steps / recipe.stepsPerEpoch * pictures.count(Split::Train) * pace.training +
           inferred * pace.inference;
}

QList<double> estimatePresets(const Dataset& dataset, const TrainingConfig& config, Job& job) {
    const DataFacts facts = factsOf(dataset);
    const Recipe own = makeRecipe(config, facts);
    const Pace pace = paceOf(config, own, job);
    const qsizetype unstudied =
        config.continues ? 0 : countUncached(picturesOfRun(dataset), embeddingFor(config, own.size), job);
    QList<double> seconds;
    for (const auto& preset : presetChoices) {
        seconds << secondsOf(
            preset.value == config.preset ? own : makeRecipe(withPreset(config, preset.value), facts),
            dataset, unstudied, pace);
    }
    return seconds;
}

} // namespace pupil
