#include "core/tasks/classify/examples.h"

#include "core/dataset/splitter.h"
#include "core/tasks/classify/settings.h"
#include "core/vision/vision_task.h"

namespace pupil {

Dataset datasetOfRun(const Plan& plan) {
    Dataset dataset = datasetOf(*plan.data);
    dataset.exposure = exposureFromJson(plan.details["exposure"]);
    if (plan.recipe.tuningShare > 0) {
        Job job;
        holdBackForTuning(dataset, plan.recipe.tuningShare, job);
    }
    return dataset;
}

RunExamples examplesOfRun(const Plan& plan, const Dataset& dataset) {
    const auto own = plan.settings.part<ClassifySettings>();
    RunExamples examples{.card = cardOf(plan)};
    ModelCard& card = examples.card;
    card.threshold = dataset.multiLabel ? std::optional(own.threshold) : std::nullopt;
    card.isBalanced = own.balance;
    if (dataset.isNumeric) {
        std::vector<double> values;
        std::ranges::transform(numberedExamplesOf(dataset, Split::Train), std::back_inserter(values),
                               &Example::value);
        card.classes = {"value"};
        card.scale = scaleOf(values);
    }
    for (const ClassInfo& info : dataset.isNumeric ? QList<ClassInfo>() : dataset.classes) {
        if (info.count(Split::Train) > 0) {
            card.classes << info.name;
            examples.classWeights << (own.balance ? QList{balancingWeight(info, dataset)} : QList<double>());
        }
    }
    for (int place = 0; Example example : examplesFor(dataset, card, Split::Train)) {
        example.place = place++;
        (dataset.items[example.item].tunes ? examples.tuning : examples.training) << example;
    }
    examples.validation = examplesFor(dataset, card, Split::Valid);
    return examples;
}

void countTuningImages(Plan& plan) {
    const Dataset dataset = datasetOfRun(plan);
    const qsizetype count =
        std::ranges::count_if(dataset.items, [](const Item& item) { return item.tunes && item.isUsed(); });
    if (fillsBatches(dataset.count(Split::Train) - count, plan.recipe, plan.settings.machine.workers)) {
        plan.details["tuning_count"] = count;
    } else {
        plan.recipe.tuningShare = 0;
    }
}

} // namespace pupil
