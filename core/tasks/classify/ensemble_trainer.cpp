#include "core/tasks/classify/ensemble_trainer.h"

#include "core/task/matrices.h"
#include "core/vision/vision_task.h"

#include <ATen/ATen.h>

namespace pupil {
namespace {

const std::string blendShareName = std::string(checkpointPrefix) + "blend";

/// The probe's backbones never change, so a resumed run needs them as they are published too.
Settings pretrainedOnCpu(Settings settings) {
    settings.training.weights = pretrainedWeights;
    settings.machine.device = "cpu";
    return settings;
}

EnsembleProbe probeOfPlan(const Plan& plan, const Dataset& dataset, const RunExamples& all, Job& job) {
    return fitEnsemble(TapSource(dataset, plan.settings.machine.device, job), all.card,
                       probeWeightsFromJson(plan.details["probe"], all.card), all.training + all.tuning,
                       all.validation);
}

EpochEvent epochOfProbe(const Outputs& outputs, const RunExamples& all) {
    return {.frozen = true,
            .trainLoss = metricsOf(assess(outputs, all.training, all.card)).loss,
            .valid = metricsOf(assess(outputs, all.validation, all.card))};
}

RunExamples forFineTuning(RunExamples all, const Plan& plan) {
    all.card.backbone = plan.details["tuned"].toString();
    all.card.ensemble = {{.backbone = all.card.backbone}};
    return all;
}

ModelCard withNormalisation(ModelCard card) {
    card.normalisation = backboneNamed(card.backbone).normalisation;
    return card;
}

} // namespace

EnsembleTrainer::EnsembleTrainer(const Plan& plan, Job& job, const EventSink& sink)
    : EnsembleTrainer(plan, datasetOfRun(plan), job, sink) {}

EnsembleTrainer::EnsembleTrainer(const Plan& plan, Dataset dataset, Job& job, const EventSink& sink)
    : OneGoTrainer(
          plan, ImageModel::starting(examplesOfRun(plan, dataset).card, pretrainedOnCpu(plan.settings), job),
          job, sink),
      m_dataset(std::move(dataset)) {}

std::optional<EpochEvent> EnsembleTrainer::begin(Job& job) {
    const RunExamples all = examplesOfRun(plan(), m_dataset);
    const EnsembleProbe probe = probeOfPlan(plan(), m_dataset, all, job);
    const at::NoGradGuard noGradients;
    const TensorMap own = weights();
    for (const auto& [name, tensor] : probe.head()) {
        own.at(name).copy_(tensor);
    }
    m_outputs = probe.outputs;
    return epochOfProbe(m_outputs, all);
}

Metrics EnsembleTrainer::check(Job& /*job*/) {
    return metricsOf(assess(m_outputs, m_dataset, model().card(), Split::Valid));
}

Trainer::Conclusion EnsembleTrainer::conclude(bool /*isLatest*/, Job& /*job*/) {
    ModelCard card = model().card();
    card.familiarity = familiarityOf(m_outputs.vectors);
    return {.metadata = toMetadata(card), .outputs = pack(m_outputs)};
}

BlendTrainer::BlendTrainer(const Plan& plan, const Dataset& dataset, Job& job, const EventSink& sink)
    : ClassifyTrainer(plan, dataset, forFineTuning(examplesOfRun(plan, dataset), plan), job, sink),
      m_examples(examplesOfRun(plan, dataset)), m_card(withNormalisation(m_examples.card)),
      m_probe(probeOfPlan(plan, dataset, m_examples, job)),
      m_fixed(ImageModel::starting(m_card, pretrainedOnCpu(plan.settings), job)->network().state()) {
    m_card.ensemble << model().card().ensemble;
}

/// The fine-tuned backbone's own head is no part of the model, and only a checkpoint has it.
std::string BlendTrainer::nameInBlend(const std::string& name) const {
    const std::string own = prefixOfMember(0);
    return name.starts_with(own)
               ? prefixOfMember(plan().details["ensemble"].toArray().size()) + name.substr(own.size())
               : std::string(checkpointPrefix) + name;
}

TensorMap BlendTrainer::weights() const {
    const at::NoGradGuard noGradients;
    const TensorMap tuned = ClassifyTrainer::weights();
    TensorMap all = m_fixed;
    for (const auto& [name, tensor] : tuned) {
        all[nameInBlend(name)] = tensor;
    }
    const auto joined = [passes = m_card.framing.exposure.passes()](const at::Tensor& first,
                                                                    const at::Tensor& second) {
        return at::cat({first.unflatten(-1, {passes, -1}), second.cpu().unflatten(-1, {passes, -1})}, -1)
            .flatten(-2);
    };
    all[ensemble_head::centre] = joined(m_probe.standard.centre, tuned.at(ensemble_head::centre));
    all[ensemble_head::scale] = joined(m_probe.standard.scale, tuned.at(ensemble_head::scale));
    all[ensemble_head::weights] =
        joined(m_probe.weights * (1 - m_share), tuned.at(ensemble_head::weights) * m_share);
    all[ensemble_head::biases] = at::lerp(m_probe.biases, tuned.at(ensemble_head::biases).cpu(), m_share);
    all[blendShareName] = at::full({}, m_share, at::kFloat);
    std::erase_if(all, [this](const auto& entry) {
        return m_isConcluded && entry.first.starts_with(checkpointPrefix);
    });
    return all;
}

void BlendTrainer::setWeights(const TensorMap& tensors) {
    TensorMap tuned;
    for (const auto& [name, tensor] : ClassifyTrainer::weights()) {
        if (const auto found = tensors.find(nameInBlend(name)); found != tensors.end()) {
            tuned[name] = found->second;
        }
    }
    ClassifyTrainer::setWeights(tuned);
    m_share = tensors.contains(blendShareName) ? tensors.at(blendShareName).item<double>() : 0;
}

std::optional<EpochEvent> BlendTrainer::begin(Job& /*job*/) {
    return epochOfProbe(m_probe.outputs, m_examples);
}

Outputs BlendTrainer::blended(const Outputs& probed, const QList<Example>& examples, double share) const {
    Outputs blend;
    for (const Example& example : examples) {
        const Outputs& own = probed.rows.contains(example.hash) ? probed : m_probe.outputs;
        blend.rows[example.hash] = blend.logits.rows;
        blend.append({.logits = own.logits.row(own.rows[example.hash]) * (1 - share) +
                                outputs().logits.row(outputs().rows[example.hash]) * share,
                      .vectors = m_probe.outputs.vectors.row(m_probe.outputs.rows[example.hash])});
    }
    return blend;
}

Metrics BlendTrainer::check(Job& job) {
    const Metrics alone = ClassifyTrainer::check(job);
    if (!isFirst() || !std::isfinite(alone.loss)) {
        return alone;
    }
    // Few tuning images say little, so a share is drawn toward what usually does well.
    constexpr double usual = 0.3;
    constexpr double pull = 8;
    const auto costOf = [&](int sixteenths) {
        const double share = sixteenths / 16.0;
        const QList<Example>& tuning = m_examples.tuning;
        const double loss =
            tuning.isEmpty()
                ? 0
                : metricsOf(assess(blended(m_probe.heldOut, tuning, share), tuning, m_card)).loss;
        // As a log-likelihood for each image.
        const double each = m_card.scale
                                ? std::log(loss + 1e-6) / 2
                                : loss * static_cast<double>(m_card.threshold ? m_card.classes.size() : 1);
        return each * static_cast<double>(tuning.size()) + pull * (share - usual) * (share - usual);
    };
    m_share = std::ranges::min(std::views::iota(0, 14), {}, costOf) / 16.0;
    return metricsOf(
        assess(blended(m_probe.outputs, m_examples.validation, m_share), m_examples.validation, m_card));
}

Trainer::Conclusion BlendTrainer::conclude(bool /*isLatest*/, Job& /*job*/) {
    m_isConcluded = true;
    ModelCard card = m_card;
    card.familiarity = familiarityOf(m_probe.outputs.vectors);
    return {.metadata = toMetadata(card),
            .outputs = pack(blended(m_probe.outputs, m_examples.validation, m_share))};
}

} // namespace pupil
