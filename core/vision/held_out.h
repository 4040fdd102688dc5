#pragma once

// Which of a folder's images a trained model can fairly be measured on.

#include "core/vision/seen.h"

namespace pupil {

struct ModelRules;

/// For DataSource::imagesFor().
[[nodiscard]] ModelRules rulesOf(const ModelCard& card);
/// With the model's way of grouping, unless they have a regex of their own, and with its label rule if that
/// finds as many of its classes as the proposed one.
[[nodiscard]] DatasetRules rulesFor(const ModelCard& card, const Scan& scan, const Curation& curation,
                                    DatasetRules rules, Job& job);

/// Sentences on the images that an evaluation cannot count.
[[nodiscard]] QStringList whatIsLeftOut(const Dataset& dataset, const ModelCard& card);

} // namespace pupil
