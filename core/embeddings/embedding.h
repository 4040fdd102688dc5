#pragma once

#include "core/embeddings/features.h"
#include "core/vision/image_settings.h"

namespace pupil {

/// The backbone that embeds. Its members mean what they do in the settings of a run.
struct EmbeddingConfig {
    QString model = Architecture().backbone;
    QString weights = pretrainedWeights;
    Framing framing; ///< Its exposure is not used: that is the dataset's.
    QString device = "auto";
    quint32 seed = 0;          ///< Of a backbone with no weights.
    Ensemble ensemble;         ///< Empty, or the one member whose taps take the place of the plain embedding.
    Augmentation augmentation; ///< Each image is changed once, by a draw that its content decides.
};

/// Stands for all that decides an embedding: the backbone, the content of its weights, and the framing.
[[nodiscard]] QString cacheNameOf(const EmbeddingConfig& config, const Exposure& exposure = {});

/// How many images embed() would have to show to the backbone.
[[nodiscard]] qsizetype countUncached(const Dataset& dataset, const EmbeddingConfig& config, Job& job);

/// The features of every image at hand that can still be read: from `known`, else from the cache, else
/// from the backbone, which is loaded only if it is needed. `partial` gets those so far every few seconds.
[[nodiscard]] Features embed(const Dataset& dataset, const EmbeddingConfig& config, Job& job,
                             const Features& known = {},
                             const std::function<void(const Features&)>& partial = {});
/// Throws an Error for an image that embed() has passed over.
void requireFeatures(const Dataset& dataset, const Features& features, const Framing& framing);
void requireAsScanned(const QString& file, ContentHash hash); ///< Throws an Error otherwise.

void helpToEmbed(const QByteArray& details,
                 Job& job); ///< What the other workers of its process group do meanwhile.

} // namespace pupil
