#include "core/metrics/regression.h"

#include <cmath>
#include <numeric>

namespace pupil {
namespace {

double meanOver(const QList<QPointF>& pairs, const auto& figure) {
    return std::transform_reduce(pairs.begin(), pairs.end(), 0.0, std::plus(), figure) /
           static_cast<double>(pairs.size());
}

double meanSquareFrom(const QList<QPointF>& pairs, double centre) {
    return meanOver(pairs, [centre](QPointF pair) { return std::pow(pair.x() - centre, 2); });
}

} // namespace

double Regression::rmse() const {
    return std::sqrt(meanOver(pairs, [](QPointF pair) { return std::pow(pair.y() - pair.x(), 2); }));
}

double Regression::meanAbsoluteError() const {
    return meanOver(pairs, [](QPointF pair) { return std::abs(pair.y() - pair.x()); });
}

double Regression::loss() const {
    return std::pow(rmse() / scale.deviation, 2);
}

double Regression::baseline() const {
    return std::sqrt(meanSquareFrom(pairs, scale.centre));
}

std::optional<double> Regression::explained() const {
    if (std::ranges::adjacent_find(pairs, std::not_equal_to(), &QPointF::x) == pairs.end()) {
        return {};
    }
    return 1 - std::pow(rmse(), 2) / meanSquareFrom(pairs, meanOver(pairs, std::mem_fn(&QPointF::x)));
}

QList<int> Regression::byError() const {
    QList<int> order(total());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), [this](int i) { return std::abs(error(i)); });
    return order;
}

QString summaryOf(const Regression& regression) {
    const std::optional<double> explained = regression.explained();
    return fill(
        tr("The %1 answers are off by %2 on average.%3 Always answering the mean would have an RMSE of %4."),
        regression.total(), numberText(regression.meanAbsoluteError()),
        explained ? fill(tr(" R² is %1."), *explained) : QString(), numberText(regression.baseline()));
}

QString answerText(const Regression& regression, int i) {
    const double error = regression.error(i);
    return fill("%1 (%2%3)", numberText(regression.pairs[i].y()), error < 0 ? "−" : "+",
                toText(std::abs(error)));
}

} // namespace pupil
