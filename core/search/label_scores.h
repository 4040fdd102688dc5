#pragma once

#include "core/embeddings/embedding.h"

namespace pupil {

/// Whether the labels of this dataset are checked by searchedLabelScores(), and not by the embeddings alone:
/// those must be the usual pretrained ones.
[[nodiscard]] bool isWorthSearching(const Dataset& dataset, const EmbeddingConfig& config);

/// For finding wrong labels: from the ensemble that the search for a recipe finds on all labelled images. A
/// run finds its features in the cache.
[[nodiscard]] LabelScores searchedLabelScores(const Dataset& dataset, const QString& device, Job& job);

} // namespace pupil
