#pragma once

#include "core/embeddings/embedding.h"
#include "core/vision/image_set.h"

#include <ATen/core/Tensor.h>

namespace pupil {

/// Gives the taps of pretrained backbones for a dataset's examples, by way of the cache. That keeps all taps
/// of each view, so another choice among them needs no new pass.
class TapSource {
public:
    /// `poll` is called every few seconds of a pass, and may throw to end it.
    TapSource(const Dataset& dataset, QString device, Job& job, std::function<void()> poll = {})
        : m_dataset(dataset), m_device(std::move(device)), m_job(job), m_poll(std::move(poll)) {}

    /// Examples x passes x the members' taps. Throws an Error for an image that is not as it was scanned.
    [[nodiscard]] at::Tensor features(const Ensemble& ensemble, const Framing& framing,
                                      const QList<Example>& examples,
                                      const Augmentation& augmentation = {}) const;
    /// The share of the examples that the member's first view has yet to see.
    [[nodiscard]] double uncachedShare(const Member& member, const Framing& framing,
                                       const QList<Example>& examples) const;
    [[nodiscard]] Job& job() const { return m_job; }

private:
    [[nodiscard]] EmbeddingConfig configFor(Member member, int bits, const Framing& framing) const;
    [[nodiscard]] Dataset datasetWith(const QList<Example>& examples, const Framing& framing) const;
    [[nodiscard]] at::Tensor viewOf(const EmbeddingConfig& config, const QList<Example>& examples) const;

    const Dataset& m_dataset;
    QString m_device;
    Job& m_job;
    std::function<void()> m_poll;
};

/// In an order that is as good as random and that their content decides, so that a few more images leave the
/// front much as it was.
[[nodiscard]] QList<Example> byContent(QList<Example> examples);

} // namespace pupil
