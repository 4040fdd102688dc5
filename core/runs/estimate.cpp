#include "core/runs/estimate.h"

#include "core/dataset/good_parts.h"
#include "core/runs/normal_patches.h"
#include "core/runs/solved_head.h"
#include "core/runs/subjects/pictures.h"

namespace pupil {

double secondsOf(const Recipe& recipe, const SplitCounts& pictures, qsizetype unstudied, const Pace& pace) {
    constexpr double loadingAndSaving = 1;
    const double steps = recipe.workOf(recipe.totalSteps());
    const double inferred = static_cast<double>(recipe.solvesHead ? unstudied : 0) +
                            static_cast<double>(recipe.totalEpochs()) * pictures.count(Split::Valid);
    return loadingAndSaving + steps / recipe.stepsPerEpoch * pictures.count(Split::Train) * pace.training +
           inferred * pace.inference;
}

QList<double> estimatePresets(const Dataset& pictures, const TrainingConfig& config, Job& job) {
    const Dataset dataset =
        config.task == TaskKind::Anomaly ? goodPartsOf(pictures, config.normal, job).dataset : pictures;
    const DataFacts facts = factsOf(dataset);
    QList<double> seconds;
    for (const auto& preset : presetChoices) {
        const TrainingConfig own = preset.value == config.preset ? config : withPreset(config, preset.value);
        const Recipe recipe = makeRecipe(own, facts);
        const Framing framing = framingOf(own, recipe, dataset.exposure);
        qsizetype unstudied =
            own.continues ? 0 : countUncached(picturesOfRun(dataset), embeddingFor(own, framing), job);
        if (own.reading() == Reading::Patches) { // nothing is cached, and normal pictures are seen twice
            unstudied = dataset.total() + std::min(dataset.count(Split::Train), mostCalibrating);
        }
        unstudied *= own.tile ? framing.tilesIn(facts.typicalSize).size() : 1;
        const Pace pace = paceOf(own, recipe, job);
        const int passes = dataset.exposure.passes();
        seconds << secondsOf(recipe, dataset, unstudied,
                             {.training = passes * pace.training, .inference = passes * pace.inference});
    }
    return seconds;
}

} // namespace pupil
