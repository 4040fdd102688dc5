#pragma once

#include "core/nn/safetensors.h"
#include "core/search/ridge.h"
#include "core/search/tap_source.h"
#include "core/vision/model_card.h"
#include "core/vision/outputs.h"

namespace pupil {

inline constexpr qsizetype mostInKernel =
    3000; ///< More examples are fitted in parts, within `widestInParts`.
inline constexpr qint64 widestInParts = 10'000; ///< Features.

/// How a search has weighed an ensemble's features.
struct ProbeWeights {
    QList<double> shares; ///< For each tap of each member, one for each pass. They add up to 1.
    double penalty = 1;
    bool favoursRare = false;
};
[[nodiscard]] QJsonObject toJson(const ProbeWeights& weights);
/// Throws an Error unless they fit the card.
[[nodiscard]] ProbeWeights probeWeightsFromJson(const QJsonValue& json, const ModelCard& card);

/// A linear probe on an ensemble's taps.
struct EnsembleProbe {
    Standard standard;
    at::Tensor weights; ///< Outputs x features.
    at::Tensor biases;
    Outputs outputs; ///< For all examples that it was given.
    Outputs heldOut; ///< The logits of the training examples, from fits without their families.

    [[nodiscard]] at::Tensor logitsOf(const at::Tensor& features) const; ///< As from TapSource.
    [[nodiscard]] TensorMap head() const;
};

/// Only the `training` examples decide it.
[[nodiscard]] EnsembleProbe fitEnsemble(const TapSource& source, const ModelCard& card,
                                        const ProbeWeights& weights, const QList<Example>& training,
                                        const QList<Example>& others = {});

} // namespace pupil
