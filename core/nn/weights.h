#pragma once

#include "core/nn/layers.h"

namespace pupil {

/// Begins the names of what a checkpoint holds besides the weights. Loading passes over those.
inline constexpr std::string_view checkpointPrefix = "checkpoint.";

/// Parameters and norm statistics themselves, not copies.
[[nodiscard]] TensorMap stateOf(const Layer& layer, const std::string& prefix = {});
void randomiseAll(Layer& root, std::uint64_t seed);

/// Fills each of `own` from its namesake. Throws an Error if that is missing, has another shape or is not
/// finite, and if `given` has more, unless `isSpare` says that it may.
void copyWeights(const TensorMap& given, const TensorMap& own, const QString& title,
                 const std::function<bool(const std::string&)>& isSpare = {});

} // namespace pupil
