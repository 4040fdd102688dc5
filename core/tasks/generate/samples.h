#pragma once

// A generator's images as PNG files.

#include "core/output/overwrite.h"
#include "core/tasks/generate/predictor.h"

namespace pupil {

inline constexpr int sampleLimit = 100'000;
inline constexpr int betweenLimit = 256;

// Both return the files' paths.
QStringList saveSamples(const ImageGenerator& generator, qint64 first, int count, const QString& folder,
                        Job& job, const OverwriteRule& rule = {});
QStringList saveBetween(const ImageGenerator& generator, qint64 from, qint64 to, int count,
                        const QString& folder, Job& job, const OverwriteRule& rule = {});

} // namespace pupil
