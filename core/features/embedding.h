#pragma once

#include "core/features/features.h"
#include "core/training/config.h"

namespace pupil {

/// The backbone that embeds. The settings mean what they do in a TrainingConfig.
struct EmbeddingConfig {
    QString model = Architecture().backbone;
    QString weights = pretrainedWeights;
    int size = Framing().size;
    Resize resize = Framing().resize;
    QString device = "auto";
    int height = 0;
    QRectF region;
    int tile = 0;
    quint32 seed = 0; ///< Of a backbone with no weights.

    [[nodiscard]] Framing framingWith(const Exposure& exposure) const {
        return {.size = size,
                .resize = resize,
                .height = height,
                .region = region,
                .tile = tile,
                .exposure = exposure};
    }
};

/// Stands for all that decides an embedding: the backbone, the content of its weights, and the framing.
[[nodiscard]] QString cacheNameOf(const EmbeddingConfig& config, const Exposure& exposure = {});

/// How many pictures embed() would have to show to the backbone.
[[nodiscard]] qsizetype countUncached(const Dataset& dataset, const EmbeddingConfig& config, Job& job);

/// The features of every picture at hand that can still be read: from `known`, else from the cache, else
/// from the backbone, which is loaded only if it is needed. `partial` gets those so far every few seconds.
[[nodiscard]] Features embed(const Dataset& dataset, const EmbeddingConfig& config, Job& job,
                             const Features& known = {},
                             const std::function<void(const Features&)>& partial = {});
void helpToEmbed(const QByteArray& order, Job& job); ///< What the other workers of its team do meanwhile.

} // namespace pupil
