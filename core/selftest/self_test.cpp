#include "core/selftest/self_test.h"

#include "core/device/backend.h"
#include "core/device/fallback.h"
#include "core/runs/pace.h"
#include "core/selftest/trials.h"

namespace pupil {
namespace {

/// Some ten times what rounding costs. NVIDIA cards multiply fp32 with the digits of fp16.
double toleranceOf(Precision precision) {
    if (precision == Precision::Fp32) {
        return 2e-3;
    }
    return precision == Precision::Bf16 ? 4e-2 : 8e-3;
}

double errorOn(const QString& device, Family family, Precision precision) {
    const auto got = runTrial(
        family, {.device = torchDevice(device), .type = scalarTypeOf(precision), .onXla = device == "xla"});
    const auto expected = runTrial(family, {.device = at::kCPU, .type = at::kDouble});
    double worst = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
        const auto error = ((got[i] - expected[i]).norm() / expected[i].norm()).item<double>();
        worst = std::max(worst, std::isfinite(error) ? error : 1);
    }
    return worst;
}

/// Only a large batch shows what a card can do, and it would keep a laptop busy for minutes. So the work
/// grows until a step takes a noticeable time, and the result is scaled by the number of pixels.
double speedOn(const QString& device, Precision precision) {
    Job job;
    Treadmill treadmill({.device = device, .precision = precision}, job);
    double speed = 0;
    for (const auto& [count, size] : {std::pair(8, 64), {16, 128}, {32, 224}}) {
        const double seconds = treadmill.trainingSeconds(count, size);
        speed = count * std::pow(size / 224.0, 2) / seconds;
        if (seconds > 0.4) {
            break;
        }
    }
    return speed;
}

} // namespace

Check check(const QString& device, Family family, Precision precision) {
    Check result{.family = family, .precision = precision};
    if (device == "xla" && family != Family::Speed && !isMadeOfLayers(family)) {
        result.outcome = Check::Outcome::OnCpu;
        result.detail = tr("not written for XLA");
        return result;
    }
    forgetFallbacks();
    try {
        result.value =
            family == Family::Speed ? speedOn(device, precision) : errorOn(device, family, precision);
    } catch (const std::exception&) {
        result.outcome = Check::Outcome::Failed;
        result.detail = currentError().cause();
        return result;
    }
    QStringList lacking;
    std::ranges::transform(fallbacksSoFar(), std::back_inserter(lacking), &Fallback::name);
    if (family != Family::Speed && result.value > toleranceOf(precision)) {
        result.outcome = Check::Outcome::Wrong;
    } else if (!lacking.isEmpty()) {
        result.outcome = Check::Outcome::OnCpu;
        result.detail = lacking.join(", ");
    }
    return result;
}

} // namespace pupil
