#include "core/tasks/classify/search.h"

#include "core/search/ensemble_search.h"
#include "core/tasks/classify/examples.h"
#include "core/tasks/classify/recipe.h"
#include "core/tasks/classify/settings.h"
#include "core/tasks/classify/tile_trial.h"
#include "core/vision/throughput.h"
#include "core/vision/vision_task.h"

#include <ATen/ATen.h>

namespace pupil {
namespace {

constexpr double lightCost = 2; ///< Below it, a backbone is a small convolutional one.
constexpr int fewestTuningEpochs = 3;
constexpr int usualTuningEpochs = 10;

Plan withTestedAugmentation(Plan plan, Job& job, const EventSink& sink) {
    const Dataset dataset = datasetOfRun(plan);
    const RunExamples all = examplesOfRun(plan, dataset);
    Settings settings = plan.settings;
    settings.training.minutes.reset();
    settings.editPart<ImageSettings>([&](ImageSettings& image) {
        image.model = backboneOf(plan.settings).cost < lightCost ? image.model : QString(automaticModel);
    });
    Budget budget(settings, all.training, all.card.framing, 0, job);
    EnsembleSearch search(dataset, all.training, 0, all.card, settings, budget, job, sink);
    search.begin();
    search.testAugmentation();
    plan.details["augment"] = toJson(search.card().augmentation);
    plan.choices << search.choices;
    return plan;
}

/// A copy of the first backbone is fine-tuned on its own, and its answers are blended with the probe's.
class FineTuning {
public:
    FineTuning(const Plan& plan, const RunExamples& all, const EnsembleSearch& search, const Budget& budget)
        : m_settings(plan.settings), m_all(all), m_search(search), m_budget(budget),
          m_backbone(backboneNamed(search.scout().backbone)),
          m_recipe(batchedRecipe(
              {.stepsPerEpoch = 24, .least = 16, .most = largestUsualBatch(m_settings.machine)},
              m_settings.training, static_cast<int>(all.training.size()), m_settings.machine.workers)) {}

    /// Only steps use most kinds of augmentation, so setting that asks for some.
    [[nodiscard]] bool isAskedFor() const {
        const bool augments =
            m_settings.part<AugmentSettings>().augmentation.value_or(Augmentation()) != Augmentation();
        return augments && !m_budget.isQuick();
    }
    [[nodiscard]] bool isWanted() const {
        const auto rest = static_cast<qsizetype>(static_cast<double>(m_all.training.size()) *
                                                 (1 - m_settings.training.tuningShare));
        return (isAskedFor() || (m_budget.isGenerous() && !m_search.hasLittleToGain())) &&
               fillsBatches(rest, m_recipe, m_settings.machine.workers);
    }
    [[nodiscard]] double epochCost() const {
        return m_budget.epochCostOf(m_backbone, m_search.card().framing, m_recipe, m_all.training.size(),
                                    m_all.validation.size());
    }
    [[nodiscard]] int affordableEpochs() const {
        const int most = m_budget.isTimed() ? 200 : 2 * usualTuningEpochs;
        const int epochs =
            isWanted() ? static_cast<int>(std::clamp<double>(m_search.spare() / epochCost(), 0, most)) : 0;
        return epochs >= fewestTuningEpochs ? epochs : 0;
    }

    void addTo(Plan& plan, int epochs) const {
        if (epochs == 0) {
            plan.choices.append({.setting = "epochs", .value = "0", .reason = whyNot()});
            return;
        }
        // Images that are like those of pretraining are told by the last layer, which gentle steps keep
        // whole.
        const bool areFamiliar = m_search.best().shareOf([](const Tap& tap) { return tap == Tap(); }) > 0.6;
        const double usual =
            m_backbone.cost < lightCost ? 1e-3 : m_backbone.rates.value_or(std::pair(3e-4, 0.0)).first;
        const double rate = areFamiliar && m_backbone.cost < lightCost ? usual / 10 : usual;
        plan.recipe = m_recipe;
        plan.recipe.epochs = epochs;
        plan.recipe.rate = {.low = rate, .high = std::max(3 * rate, 1e-3)};
        plan.recipe.phases = {{.steps = qint64{epochs} * m_recipe.stepsPerEpoch,
                               .rates = plan.recipe.rate,
                               .curve = OneCycle()}};
        plan.recipe.tuningShare = m_settings.training.tuningShare;
        reserveMemory(plan.recipe, m_search.card().ensemble + Ensemble{m_search.scout()}, {m_search.scout()},
                      m_search.card().framing);
        plan.details["tuned"] = m_backbone.key;
        plan.choices.append(
            {.setting = "epochs",
             .value = toText(epochs),
             .reason = fill(tr("There is time to fine-tune a %1 for %2 epochs. Its answers are blended with "
                               "the probe's, as far as that helps on held-back training images."),
                            m_backbone.title, epochs)});
        plan.choices.append({.setting = "lr",
                             .value = rateText(plan.recipe.rate),
                             .reason = areFamiliar ? tr("The learning rate is gentle, because the pretrained "
                                                        "last layer holds most of the evidence.")
                                                   : tr("The learning rate is strong, because the pretrained "
                                                        "last layer misses much of the evidence.")});
    }

private:
    [[nodiscard]] QString whyNot() const {
        if (m_search.hasLittleToGain()) {
            return tr("No fine-tuning: the linear probe leaves little to gain.");
        }
        return m_budget.isGenerous()
                   ? tr("No fine-tuning: there is not enough time or data for it to pay.")
                   : tr("No fine-tuning: in this time, more backbones gain more. Best adds it.");
    }

    const Settings& m_settings;
    const RunExamples& m_all;
    const EnsembleSearch& m_search;
    const Budget& m_budget;
    const Backbone& m_backbone;
    Recipe m_recipe;
};

} // namespace

Plan searchedPlan(const Plan& plan, double began, Job& job, const EventSink& sink) {
    const at::NoGradGuard noGradients;
    if (!searches(plan.settings)) {
        return withTestedAugmentation(plan, job, sink);
    }
    const Dataset dataset = datasetOfRun(plan);
    const RunExamples all = examplesOfRun(plan, dataset);
    Budget budget(plan.settings, all.training + all.validation, all.card.framing, began, job);
    EnsembleSearch search(dataset, all.training, all.validation.size(), all.card, plan.settings, budget, job,
                          sink);
    search.begin();

    Plan found = plan;
    if (!budget.isQuick()) {
        const TileTrial tiles = tryTiles(plan, dataset, search, budget, job, sink);
        if (tiles.plan) {
            return *tiles.plan;
        }
        search.testAugmentation(); // before the input can grow, and with it the cost
        search.chooseFraming();
        search.choices << tiles.choices;
    }
    search.grow(0);
    const FineTuning tuning(plan, all, search, budget);
    if (tuning.isAskedFor() && !budget.isGenerous()) {
        budget.grant(fewestTuningEpochs * 1.01 * tuning.epochCost() - std::min(0.0, search.spare()));
    }
    const int wanted = std::min(usualTuningEpochs, tuning.affordableEpochs());
    search.grow(1, wanted > 0 ? wanted * tuning.epochCost() : 0);
    search.conclude();

    const ModelCard card = search.card();
    found.details["framing"] = toJson(card.framing);
    found.details["augment"] = toJson(card.augmentation);
    found.details["ensemble"] = toJson(card.ensemble);
    found.details["probe"] = toJson(search.weights());
    found.choices = search.choices + found.choices;
    found.warnings << search.warnings;
    tuning.addTo(found, job.isFinishingEarly() ? 0 : tuning.affordableEpochs());
    countTuningImages(found);
    return found;
}

double secondsOfSearchedRun(const Plan& plan, Job& job) {
    constexpr double solvingAndSaving = 3; // seconds
    const Dataset dataset = datasetOfRun(plan);
    const RunExamples all = examplesOfRun(plan, dataset);
    const QList<Example> images = byContent(all.training + all.tuning + all.validation);
    const Framing& framing = all.card.framing;
    const TapSource source(dataset, "cpu", job);
    const auto count = static_cast<double>(images.size());
    const double perPass = secondsPerPass(backboneNamed(quickestBackbone), plan.settings.machine.device, job);
    if (const std::optional<double>& minutes = plan.settings.training.minutes;
        minutes && (plan.isOpen || !plan.recipe.phases.empty())) {
        return 60 * *minutes;
    }
    if (plan.isOpen) {
        // It spends its budget at the most. What else Balanced and Best will try is not known, nor whether it
        // is cached.
        const QString named = plan.settings.part<ImageSettings>().model;
        const Member scout{.backbone = named == automaticModel ? quickestBackbone : backboneNamed(named).key};
        const double work =
            std::max(Budget(plan.settings, images, framing, 0, job).left(), count * workOf({scout}, framing));
        const double cacheable =
            plan.settings.training.preset == Preset::Quick ? work : count * workOf({scout}, framing);
        return solvingAndSaving +
               perPass * (work - cacheable * (1 - source.uncachedShare(scout, framing, images)));
    }
    double work = 0;
    for (const Member& member : all.card.ensemble) {
        work += count * workOf({member}, framing) * source.uncachedShare(member, framing, images);
    }
    if (!plan.recipe.phases.empty()) {
        work += plan.recipe.epochs * stepsPerPass * count *
                workOf({{.backbone = plan.details["tuned"].toString()}}, framing);
    }
    return solvingAndSaving + static_cast<double>(all.card.ensemble.size()) + perPass * work;
}

} // namespace pupil
