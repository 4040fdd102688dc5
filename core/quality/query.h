#pragma once

#include "core/quality/health.h"
#include "core/quality/suggestions.h"

namespace pupil {

/// Which images to show, and in what order.
struct Query {
    enum class Scope { All, Class, Unlabelled, Excluded };
    enum class Order { Natural, Name, Class, Split, Origin, Problem, MostSure, LeastSure };

    Scope scope = Scope::All;
    QString className;
    QString folder; ///< Empty, or a relative path that ends in '/'.
    QString text;   ///< Somewhere in the path, in any letter case.
    std::optional<Split> split;
    std::optional<Origin> origin;
    int problems = 0;        ///< If not 0, an image must have one of these bits.
    std::optional<Ids> only; ///< These images, whose natural order is then this one.
    Order order = Order::Natural;

    [[nodiscard]] bool needsHealth() const { return problems != 0 || order == Order::Problem; }
    bool operator==(const Query&) const = default;
};

/// Positions in Dataset::items.
[[nodiscard]] QList<int> select(const Dataset& dataset, const Query& query,
                                const Suggestions& suggestions = {}, const Health& health = {});

} // namespace pupil
