// Which images a trained model has learnt from. They are known by their content, whatever their names.
#pragma once

#include "core/vision/model_card.h"

namespace pupil {

/// How a dataset stands to the data that a model was made from.
struct Overlap {
    bool isKnown = false;   ///< Without the model's run, only that very data can be told.
    bool isOwnData = false; ///< It has at least half of those images.
};

/// Gives the model's own images the split that they had in its run. Those that it has learnt from, their
/// copies and their relatives get Item::isLearnt and the training split.
Overlap restoreSplits(Dataset& dataset, const ModelCard& card, Job& job);
/// The same for a model that takes any dataset's labels as they are.
Overlap restoreSplits(Dataset& dataset, const Provenance& provenance, Job& job);

/// For a run that starts from a trained model: keeps in training what that has learnt from, holds out others
/// in their place, and notes the rest in Dataset::inherited. Returns what to warn of.
[[nodiscard]] QStringList inherit(Dataset& dataset, const ModelCard& earlier, Job& job);

/// Says which images do not count because the model knows them, or that this cannot be told.
[[nodiscard]] QStringList overlapWarnings(const Dataset& dataset, const Overlap& overlap);

} // namespace pupil
