#include "core/training/schedule.h"

#include <cmath>
#include <numbers>

namespace pupil {
namespace {

constexpr double finalRatio = 1e-5;

/// Falls from 1 to 0 along half a cosine while `distance` grows to `span`.
double descent(double distance, double span) {
    return span > 0 ? (1 + std::cos(std::numbers::pi * distance / span)) / 2 : 1;
}

double height(const OneCycle& cycle, double progress) {
    return descent(progress - cycle.warmUp, progress < cycle.warmUp ? cycle.warmUp : 1 - cycle.warmUp);
}

double scale(const Constant& /*curve*/, double /*progress*/) {
    return 1;
}

double scale(const OneCycle& cycle, double progress) {
    return std::lerp(progress < cycle.warmUp ? cycle.startRatio : finalRatio, 1.0, height(cycle, progress));
}

double scale(const Sgdr& sgdr, double progress) {
    // Counted from 1 in lengths of the first cycle, cycle n runs from 2^n to 2^(n+1).
    const double time = 1 + progress * (std::exp2(sgdr.cycles) - 1);
    const double start = std::exp2(std::fmin(std::floor(std::log2(time + 1e-9)), sgdr.cycles - 1));
    return descent(time - start, start);
}

double scale(const FlatCosine& curve, double progress) {
    return progress < curve.flat ? 1
                                 : std::lerp(finalRatio, 1.0, descent(progress - curve.flat, 1 - curve.flat));
}

double scale(const Exponential& curve, double progress) {
    return std::pow(curve.endRatio, progress);
}

} // namespace

double rateScaleAt(const Curve& curve, double progress) {
    return std::visit([&](const auto& shape) { return scale(shape, progress); }, curve);
}

double momentumAt(const Curve& curve, double progress) {
    const auto* cycle = std::get_if<OneCycle>(&curve);
    return cycle != nullptr ? std::lerp(0.95, 0.85, height(*cycle, progress)) : 0.9;
}

std::vector<double> spread(RateRange range, int groups) {
    std::vector<double> rates(groups, range.high);
    for (int i = 0; i + 1 < groups; ++i) {
        rates[i] = range.low * std::pow(range.high / range.low, static_cast<double>(i) / (groups - 1));
    }
    return rates;
}

} // namespace pupil
