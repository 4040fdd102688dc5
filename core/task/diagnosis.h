#pragma once

#include "core/base/choice.h"
#include "core/metrics/assessment.h"
#include "core/training/events.h"

namespace pupil {

/// Something that went wrong in a run, in plain words and with what to try.
struct Diagnosis {
    enum class Kind { Overfits, Diverges, NoBetterThanBaseline };
    Kind kind;
    QString text;
};

inline constexpr std::array diagnosisChoices{
    Choice{Diagnosis::Kind::Overfits, "overfits", ""},
    Choice{Diagnosis::Kind::Diverges, "diverges", ""},
    Choice{Diagnosis::Kind::NoBetterThanBaseline, "no-better-than-baseline", ""},
};

/// What the losses so far show.
[[nodiscard]] QList<Diagnosis> diagnose(const StartEvent& start, const QList<EpochEvent>& epochs);
/// What a model's validation shows.
[[nodiscard]] QList<Diagnosis> diagnose(const Assessment& assessment);
[[nodiscard]] QList<Diagnosis> diagnose(const Regression& regression);
[[nodiscard]] QStringList textsOf(const QList<Diagnosis>& diagnoses);

} // namespace pupil
