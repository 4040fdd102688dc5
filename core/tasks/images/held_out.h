#pragma once

// Which of a folder's pictures a trained model can fairly be measured on.

#include "core/tasks/images/seen.h"

namespace pupil {

/// With the model's way of grouping, unless they have a regex of their own.
[[nodiscard]] DatasetRules groupedAs(const ModelCard& card, DatasetRules rules);

/// The same, with the model's own label rule if it finds as many of the model's classes as the proposed one.
[[nodiscard]] DatasetRules rulesFor(const ModelCard& card, const Scan& scan, const Curation& curation,
                                    DatasetRules rules, Job& job);

/// Sentences on the pictures that an evaluation cannot count.
[[nodiscard]] QStringList whatIsLeftOut(const Dataset& dataset, const ModelCard& card);
/// Why there is nothing to measure the model on.
[[nodiscard]] Error nothingToEvaluate(const Dataset& dataset, const ModelCard& card,
                                      std::optional<Split> only);

} // namespace pupil
