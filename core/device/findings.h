#pragma once

// A device report in words.

#include "core/device/doctor.h"

namespace pupil {

/// What is amiss with the machine, its libraries or its devices, each with its remedy.
[[nodiscard]] QStringList findingsOf(const DeviceReport& report);
[[nodiscard]] QString cudaPackageAdvice(); ///< For a build without CUDA.
/// Why training there would be slower than it need be, if it would.
[[nodiscard]] QStringList slownessOf(const Device& device, Precision precision, const Device& cpu);

[[nodiscard]] QString speedText(double imagesPerSecond);
[[nodiscard]] QStringList describe(const Machine& machine);
[[nodiscard]] QString describe(const Version& version);
[[nodiscard]] QString describe(const Check& check);
[[nodiscard]] QString describeChoice(const DeviceReport& report); ///< What Auto takes.
[[nodiscard]] QString reportText(const DeviceReport& report);     ///< All of it, for a bug report.
[[nodiscard]] QJsonObject toJson(const DeviceReport& report);

} // namespace pupil
