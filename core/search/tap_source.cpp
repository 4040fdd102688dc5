#include "core/search/tap_source.h"

#include "core/task/matrices.h"
#include "core/vectors/matrix.h"

#include <ATen/ATen.h>

namespace pupil {

EmbeddingConfig TapSource::configFor(Member member, int bits, const Framing& framing) const {
    member.views = {bits};
    return {
        .model = member.backbone, .framing = framing, .device = m_device, .ensemble = {withAllTaps(member)}};
}

Dataset TapSource::datasetWith(const QList<Example>& examples, const Framing& framing) const {
    Dataset some;
    some.root = m_dataset.root;
    some.exposure = framing.exposure;
    for (const Example& example : examples) {
        some.items << m_dataset.items[example.item];
    }
    return some;
}

at::Tensor TapSource::viewOf(const EmbeddingConfig& config, const QList<Example>& examples) const {
    const Dataset some = datasetWith(examples, config.framing);
    const Features found = embed(some, config, m_job, {}, [this](const Features& /*soFar*/) {
        if (m_poll && m_job.processGroup == nullptr) { // other workers cannot be left in the middle of a pass
            m_poll();
        }
    });
    requireFeatures(some, found, config.framing);
    std::vector<int> rows;
    std::vector<float> lengths;
    for (const Example& example : examples) {
        lengths.push_back(found.lengths[rows.emplace_back(found.rows[example.hash])]);
    }
    return (asTensor(gather(found.vectors, rows)) * at::tensor(lengths).unsqueeze(1))
        .unflatten(1, {config.framing.exposure.passes(), -1});
}

at::Tensor TapSource::features(const Ensemble& ensemble, const Framing& framing,
                               const QList<Example>& examples, const Augmentation& augmentation) const {
    std::vector<at::Tensor> parts;
    for (const Member& member : ensemble) {
        at::Tensor sum;
        for (const int bits : member.views) {
            EmbeddingConfig config = configFor(member, bits, framing);
            config.augmentation = augmentation;
            const at::Tensor seen = viewOf(config, examples);
            sum = sum.defined() ? sum.add_(seen) : seen;
        }
        const QList<Tap> all = withAllTaps(member).taps;
        for (const Tap& tap : member.taps) {
            const Member before{.backbone = member.backbone, .taps = all.mid(0, all.indexOf(tap))};
            parts.push_back(sum.narrow(2, before.width(), member.widthOf(tap)) / member.views.size());
        }
    }
    return at::cat(parts, 2);
}

double TapSource::uncachedShare(const Member& member, const Framing& framing,
                                const QList<Example>& examples) const {
    const QList<Example> some = examples.mid(0, 500);
    const qsizetype lacking =
        countUncached(datasetWith(some, framing), configFor(member, member.views.first(), framing), m_job);
    return static_cast<double>(lacking) / static_cast<double>(std::max<qsizetype>(1, some.size()));
}

QList<Example> byContent(QList<Example> examples) {
    std::ranges::stable_sort(examples, {},
                             [](const Example& example) { return Random{example.hash}.next(); });
    return examples;
}

} // namespace pupil
