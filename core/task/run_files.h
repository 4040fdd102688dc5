#pragma once

// The files of a run's folder. Each name is added to the folder's path.

#include <QLatin1StringView>

#include <array>

namespace pupil::run_files {

inline constexpr QLatin1StringView config("/config.json");
inline constexpr QLatin1StringView plan("/plan.json");
inline constexpr QLatin1StringView record("/run.json");
inline constexpr QLatin1StringView images("/pictures.json");
inline constexpr QLatin1StringView table("/table.json");
inline constexpr QLatin1StringView name("/name.txt");
inline constexpr QLatin1StringView events("/events.jsonl");
inline constexpr QLatin1StringView checkpoint("/checkpoint.safetensors");
inline constexpr QLatin1StringView model("/model.safetensors");
inline constexpr QLatin1StringView reserve("/model.reserve"); ///< Room on the disk, until the model takes it.
inline constexpr QLatin1StringView lock("/run.lock");

/// In the order in which to delete them, so that what is left never passes for a run that can go on.
inline constexpr std::array all{reserve, record, checkpoint, model, images,
                                table,   name,   events,     plan,  config};

} // namespace pupil::run_files
