#include "core/quality/query.h"

#include <bit>

namespace pupil {
namespace {

using Scope = Query::Scope;
using Order = Query::Order;

bool isInScope(const Item& item, Scope scope, int label) {
    switch (scope) {
    case Scope::Class:
        return !item.excluded && item.labels.contains(label);
    case Scope::Unlabelled:
        return item.needsLabel();
    case Scope::Excluded:
        return item.excluded;
    default:
        return !item.excluded;
    }
}

/// Images that lack what is sorted by come last.
double rankOf(const Item& item, Order order, const Suggestions& suggestions, const Health& health) {
    const double last = qInf();
    const auto suggestion = suggestions.constFind(item.id);
    switch (order) {
    case Order::Class:
        return item.labels.isEmpty() ? last : item.labels.first();
    case Order::Split:
        return item.isUsed() ? static_cast<int>(item.split) : last;
    case Order::Origin:
        return item.isLabelled() ? static_cast<int>(item.origin) : last;
    case Order::Problem:
        return std::countr_zero(static_cast<unsigned>(health.problems.value(item.id)));
    default:
        if (suggestion == suggestions.cend()) {
            return last;
        }
        return order == Order::MostSure ? -suggestion->confidence : suggestion->confidence;
    }
}

} // namespace

QList<int> select(const Dataset& dataset, const Query& query, const Suggestions& suggestions,
                  const Health& health) {
    const auto label = static_cast<int>(dataset.classNames().indexOf(query.className));
    QList<int> rows;
    const auto consider = [&](const Item& item) {
        if (isInScope(item, query.scope, label) && item.path.startsWith(query.folder) &&
            item.path.contains(query.text, Qt::CaseInsensitive) &&
            (!query.split || (item.isLabelled() && item.split == query.split)) &&
            (!query.origin || (item.isLabelled() && item.origin == query.origin)) &&
            (query.problems == 0 || (health.problems.value(item.id) & query.problems) != 0)) {
            rows << static_cast<int>(&item - dataset.items.constData());
        }
    };
    if (query.only) {
        for (const int id : *query.only) {
            if (const Item* item = dataset.find(id)) {
                consider(*item);
            }
        }
    } else {
        std::ranges::for_each(dataset.items, consider);
    }

    if (query.order == Order::Name) {
        std::ranges::stable_sort(rows, naturalLess, [&](int row) {
            const QString& path = dataset.items[row].path;
            return QStringView(path).sliced(path.lastIndexOf(u'/') + 1);
        });
    } else if (query.order != Order::Natural) {
        std::vector<double> ranks(dataset.items.size());
        for (const int row : rows) {
            ranks[row] = rankOf(dataset.items[row], query.order, suggestions, health);
        }
        std::ranges::stable_sort(rows, {}, [&](int row) { return ranks[row]; });
    }
    return rows;
}

} // namespace pupil
