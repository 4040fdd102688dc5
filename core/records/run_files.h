#pragma once

// The files of a run's folder. Each name is added to the folder's path.

#include <QString>

#include <array>

namespace pupil::run_files {

inline constexpr QLatin1StringView config("/config.json");
inline constexpr QLatin1StringView record("/run.json");
inline constexpr QLatin1StringView pictures("/pictures.json");
inline constexpr QLatin1StringView name("/name.txt");
inline constexpr QLatin1StringView events("/events.jsonl");
inline constexpr QLatin1StringView checkpoint("/checkpoint.safetensors");
inline constexpr QLatin1StringView model("/model.safetensors");
inline constexpr QLatin1StringView lock("/run.lock");

/// In the order in which to delete them, so that what is left never passes for a run that can go on.
inline constexpr std::array all{record, checkpoint, model, pictures, name, events, config};

} // namespace pupil::run_files
