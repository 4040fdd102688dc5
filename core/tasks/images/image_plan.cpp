#include "core/tasks/images/image_plan.h"

#include "core/records/snapshot.h"

namespace pupil {

ImagePlan planFor(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    ImagePlan plan{
        .card = {.backbone = backboneOf(config).key,
                 .head = recipe.head,
                 .threshold = dataset.multiLabel ? std::optional(config.threshold) : std::nullopt,
                 .framing = framingOf(config, recipe, dataset.exposure),
                 .augmentation = config.augmentation,
                 .labelRule = dataset.labelRule,
                 .provenance = {.fingerprint = fingerprintOf(dataset), .splitRule = dataset.splitRule},
                 .isBalanced = config.balance},
        .config = config,
        .recipe = recipe};
    if (dataset.isNumeric) {
        plan.card.classes = {"value"};
        plan.card.scale.emplace();
    }
    for (const ClassInfo& info : dataset.isNumeric ? QList<ClassInfo>() : dataset.classes) {
        if (info.count(Split::Train) > 0) {
            plan.card.classes << info.name;
            plan.classWeights << (config.balance ? QList{balancingWeight(info, dataset)} : QList<double>());
        }
    }
    if (config.task == TaskKind::Anomaly) {
        plan.card.classes = anomalyClasses();
        plan.card.normal = config.normal;
        plan.card.threshold.reset();
    }
    plan.training = examplesFor(dataset, plan.card, Split::Train);
    plan.validation = examplesFor(dataset, plan.card, Split::Valid);
    if (dataset.isNumeric) {
        std::vector<double> values;
        std::ranges::transform(plan.training, std::back_inserter(values), &Example::value);
        plan.card.scale = scaleOf(values);
    }
    for (int place = 0; Example example : std::exchange(plan.training, {})) {
        example.place = place++;
        (dataset.items[example.item].tunes ? plan.tuning : plan.training) << example;
    }
    return plan;
}

} // namespace pupil
