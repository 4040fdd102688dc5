#pragma once

// Which of a folder's pictures a trained model can fairly be measured on.

#include "core/tasks/images/model_card.h"

namespace pupil {

/// The model's own label rule if it finds as many of the model's classes as the proposed one.
[[nodiscard]] DatasetRules rulesFor(const ModelCard& card, const Scan& scan, DatasetRules rules, Job& job);

[[nodiscard]] bool isMadeFrom(const ModelCard& card,
                              const Dataset& dataset); ///< By at least half of its paths.

/// If this is the data that the model was made from, gives its pictures the split they had then, so that
/// none that was trained on counts as held out.
void restoreSplits(Dataset& dataset, const ModelCard& card);

/// Sentences on the pictures that an evaluation cannot count.
[[nodiscard]] QStringList whatIsLeftOut(const Dataset& dataset, const ModelCard& card);
/// Why there is nothing to measure the model on.
[[nodiscard]] Error nothingToEvaluate(const Dataset& dataset, const ModelCard& card,
                                      std::optional<Split> only);

} // namespace pupil
