#pragma once

// A generator's pictures as PNG files.

#include "core/export/overwrite.h"
#include "core/tasks/generation/picture_generator.h"

namespace pupil {

inline constexpr int sampleLimit = 100'000;
inline constexpr int betweenLimit = 256;

// Both return the files' paths.
QStringList saveSamples(const PictureGenerator& generator, qint64 first, int count, const QString& folder,
                        Job& job, const OverwriteRule& rule = {});
QStringList saveBetween(const PictureGenerator& generator, qint64 from, qint64 to, int count,
                        const QString& folder, Job& job, const OverwriteRule& rule = {});

} // namespace pupil
