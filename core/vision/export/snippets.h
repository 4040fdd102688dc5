#pragma once

// Short programs that use an exported file. Each classifies the images that its command line names.

#include "core/vision/model_card.h"

namespace pupil {

[[nodiscard]] QString pythonForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize);
[[nodiscard]] QString pythonForWhole(const ModelCard& card, const QString& path);
[[nodiscard]] QString cppForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize);
[[nodiscard]] QString pythonForWeights(const ModelCard& card, const QString& path);

} // namespace pupil
