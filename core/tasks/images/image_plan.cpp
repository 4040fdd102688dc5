#include "core/tasks/images/image_plan.h"

#include "core/team/packing.h"

namespace pupil {

ImagePlan planFor(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    ImagePlan plan{.card = {.backbone = backboneNamed(config.model).key,
                            .head = recipe.head,
                            .threshold = dataset.multiLabel ? std::optional(config.threshold) : std::nullopt,
                            .framing = {.size = recipe.size, .resize = config.resize},
                            .augmentation = config.augmentation,
                            .labelRule = dataset.labelRule},
                   .config = config,
                   .recipe = recipe};
    for (const ClassInfo& info : dataset.classes) {
        if (info.count(Split::Train) > 0) {
            plan.card.classes << info.name;
            plan.classWeights << (config.balance ? QList{balancingWeight(info, dataset)} : QList<double>());
        }
    }
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            plan.card.splits[item.path] = item.split;
        }
    }
    plan.training = examplesOf(dataset, plan.card.classes, Split::Train);
    plan.validation = examplesOf(dataset, plan.card.classes, Split::Valid);
    return plan;
}

QByteArray toBytes(const ImagePlan& plan) {
    TrainingConfig config = plan.config;
    config.weights = noWeights;
    config.continues = false;
    const Recipe& recipe = plan.recipe;
    return pack(toMetadata(plan.card), toJson(config), plan.config.continues, recipe.head, recipe.solvesHead,
                recipe.size, recipe.earlySize, recipe.earlySteps, recipe.stepsPerEpoch, plan.training,
                plan.validation, plan.classWeights);
}

ImagePlan planFromBytes(const QByteArray& bytes) {
    ImagePlan plan;
    Recipe& recipe = plan.recipe;
    QJsonObject card;
    QJsonObject config;
    bool continues = false;
    unpack(bytes, card, config, continues, recipe.head, recipe.solvesHead, recipe.size, recipe.earlySize,
           recipe.earlySteps, recipe.stepsPerEpoch, plan.training, plan.validation, plan.classWeights);
    plan.card = cardFromMetadata(card);
    plan.config = withJson({}, config);
    plan.config.continues = continues;
    return plan;
}

} // namespace pupil
