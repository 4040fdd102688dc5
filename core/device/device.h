#pragma once

// Devices and what their checks found, as plain values.

#include "core/device/precision.h"

#include <QJsonObject>

#include <functional>
#include <optional>

namespace pupil {

/// In the order in which they are checked.
enum class Family {
    Convolution,
    Pooling,
    Normalisation,
    Attention,
    Embedding,
    TransposedConvolution,
    Speed,
    Recurrent ///< Last, so that a crash in it loses no other result.
};

inline constexpr std::array familyChoices{
    Choice{Family::Convolution, "convolution", QT_TR_NOOP("Convolution")},
    Choice{Family::Pooling, "pooling", QT_TR_NOOP("Pooling")},
    Choice{Family::Normalisation, "normalisation", QT_TR_NOOP("Normalisation")},
    Choice{Family::Attention, "attention", QT_TR_NOOP("Attention")},
    Choice{Family::Embedding, "embedding", QT_TR_NOOP("Embedding")},
    Choice{Family::TransposedConvolution, "transposed-convolution", QT_TR_NOOP("Transposed convolution")},
    Choice{Family::Speed, "speed", QT_TR_NOOP("Training speed")},
    Choice{Family::Recurrent, "recurrent", QT_TR_NOOP("Recurrent layer")},
};

struct Check {
    enum class Outcome { Passed, OnCpu, Wrong, Failed, Crashed, Hung };

    Family family = Family::Convolution;
    Precision precision = Precision::Fp32;
    Outcome outcome = Outcome::Passed;
    /// The relative error. For the speed, ResNet-18 images of 224 x 224 that are trained on per second.
    double value = 0;
    QString detail; ///< The operators that ran on the CPU, or a library's words.

    [[nodiscard]] bool isSound() const { return outcome == Outcome::Passed || outcome == Outcome::OnCpu; }
};

/// Digits are given up only for a real gain, and bf16, whose gradients need no scaling, comes first.
[[nodiscard]] Precision fastestOf(const std::function<double(Precision)>& speedIn);

inline constexpr std::array outcomeChoices{
    Choice{Check::Outcome::Passed, "passed", QT_TR_NOOP("Passed")},
    Choice{Check::Outcome::OnCpu, "on-cpu", QT_TR_NOOP("Uses the CPU")},
    Choice{Check::Outcome::Wrong, "wrong", QT_TR_NOOP("Wrong numbers")},
    Choice{Check::Outcome::Failed, "failed", QT_TR_NOOP("Failed")},
    Choice{Check::Outcome::Crashed, "crashed", QT_TR_NOOP("Crashed")},
    Choice{Check::Outcome::Hung, "hung", QT_TR_NOOP("Hung")},
};

struct Version {
    QString name;
    QString compiled; ///< Empty for what Pupil is not compiled against, such as a driver.
    QString loaded;
};

struct Device {
    QString name;   ///< As flags spell it: "cpu", "cuda:0", "mps", "xpu", "xla", "plugin".
    QString title;  ///< For people.
    QString reason; ///< Why it cannot be used, and the remedy; empty if it can.
    QList<Precision> precisions{Precision::Fp32}; ///< That its hardware has.
    QList<Version> libraries;
    QList<Check> checks;
    bool hasCrashed = false; ///< In earlier use.

    [[nodiscard]] bool isUsable() const { return reason.isEmpty(); }
    /// Its first unsound check, but for the recurrent layer: no model has one, and it only tests the
    /// libraries.
    [[nodiscard]] std::optional<Check> failureIn(Precision precision) const;
    [[nodiscard]] double speedIn(Precision precision) const; ///< 0 unless all its checks are sound.
    [[nodiscard]] Precision bestPrecision() const;           ///< For ResNet-18.
    [[nodiscard]] double speed() const { return speedIn(bestPrecision()); }
};

[[nodiscard]] QJsonObject toJson(const Check& check);
[[nodiscard]] QJsonObject toJson(const Device& device);
[[nodiscard]] Check checkFromJson(const QJsonValue& json);
[[nodiscard]] Device deviceFromJson(const QJsonValue& json);

/// The device of that name. "auto" is the fastest that is usable, else the first, which is the CPU.
/// Throws an Error that gives the reason if the device cannot be used.
[[nodiscard]] Device chooseDevice(const QString& name, const QList<Device>& devices);
/// Throws an Error for a precision that the device lacks or has failed in.
[[nodiscard]] Precision choosePrecision(Precision wanted, const Device& device);

/// What a check that is not sound means, and what to do about it.
[[nodiscard]] QString findingOf(const Check& check);

} // namespace pupil
