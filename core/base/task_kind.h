#pragma once

#include "core/base/choice.h"

#include <array>

namespace pupil {

enum class TaskKind { Images, Table, Ratings, Generate, Anomaly };

inline constexpr std::array taskChoices{
    Choice{TaskKind::Images, "images", QT_TR_NOOP("labelling pictures")},
    Choice{TaskKind::Table, "table", QT_TR_NOOP("predicting a table's column")},
    Choice{TaskKind::Ratings, "ratings", QT_TR_NOOP("predicting ratings")},
    Choice{TaskKind::Generate, "generate", QT_TR_NOOP("generating pictures")},
    Choice{TaskKind::Anomaly, "anomaly", QT_TR_NOOP("finding anomalies")},
};

[[nodiscard]] constexpr bool readsRows(TaskKind kind) {
    return kind == TaskKind::Table || kind == TaskKind::Ratings;
}

/// Whether its model answers for a picture.
[[nodiscard]] constexpr bool judgesPictures(TaskKind kind) {
    return kind == TaskKind::Images || kind == TaskKind::Anomaly;
}

/// What a task learns from, in the plural.
[[nodiscard]] inline QString examplesNoun(TaskKind kind) {
    return readsRows(kind) ? tr("rows") : tr("pictures");
}

} // namespace pupil
