#include "core/runs/subjects/picture_run.h"

#include "core/runs/normal_patches.h"
#include "core/runs/solved_head.h"
#include "core/runs/tile_head.h"

namespace pupil {

std::optional<EpochEvent> PictureRun::begin(Job& job) {
    if (!recipe().solvesHead) {
        return config().continues
                   ? std::optional(EpochEvent{.frozen = true, .trainLoss = qQNaN(), .valid = validate(job)})
                   : std::nullopt;
    }
    const ModelCard& card = model().card();
    if (card.normal) {
        m_kept = learnNormalPatches(m_dataset, config().seed, model(), job);
        return EpochEvent{.frozen = true,
                          .trainLoss = qQNaN(),
                          .valid = metricsOf(assess(m_kept, m_dataset, card, Split::Valid))};
    }
    const SolvedHead head = card.framing.tile > 0 ? solveTileHead(m_dataset, config(), model(), job)
                                                  : solveHead(m_dataset, config(), card, job);
    m_kept = head.outputs;
    setPlainHead(head.weights, head.biases);
    // Training goes on from a head that has not seen the tuning images, or no epoch could beat it on them.
    Dataset fitted = m_dataset;
    for (Item& item : fitted.items) {
        item.split = item.tunes ? Split::Valid : item.split;
    }
    fitted.recount();
    SolvedHead start = head;
    if (fitted.count(Split::Train) < m_dataset.count(Split::Train)) {
        m_solved = copyOf(weights());
        start = solveHead(fitted, config(), card, job);
        setPlainHead(start.weights, start.biases);
    }
    return EpochEvent{.frozen = true,
                      .trainLoss = metricsOf(assess(m_kept, m_dataset, card, Split::Train)).loss,
                      .valid = metricsOf(assess(m_kept, m_dataset, card, Split::Valid)),
                      .tuning = tuningMetricsOf(start.outputs)};
}

TensorMap PictureRun::noteBest() {
    // Not a solved head's outputs: those come from the cache, and a resumed run could not make the very same.
    m_kept = lastOutputs();
    return m_solved.empty() ? copyOf(weights()) : std::exchange(m_solved, {});
}

NetworkTask::Conclusion PictureRun::conclude(bool isLatest, Job& job) {
    const bool hasTrained = !recipe().phases.empty();
    if (!isLatest && m_kept.rows.isEmpty()) {
        validate(job);
    }
    const Outputs outputs = hasTrained && (isLatest || m_kept.rows.isEmpty()) ? lastOutputs() : m_kept;
    // The validation pictures' embeddings cost nothing more. Where they are few, training pictures join them.
    constexpr int enough = 256;
    const int lacking = hasTrained ? enough - outputs.vectors.rows : 0;
    ModelCard card = model().card();
    if (!card.normal) { // that is its very answer
        card.familiarity =
            familiarityOf((lacking > 0 ? outputs.joined(trainingOutputs(lacking, job)) : outputs).vectors);
    }
    return {.metadata = toMetadata(card), .outputs = outputs};
}

} // namespace pupil
