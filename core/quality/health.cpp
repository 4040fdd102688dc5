#include "core/quality/health.h"

#include "core/imaging/sketch.h"
#include "core/quality/duplicates.h"
#include "core/quality/wrong_labels.h"

#include <cmath>

namespace pupil {
namespace {

double medianOf(std::vector<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? 0 : *middle;
}

/// One number about each image at hand that has it.
struct Gauge {
    Gauge(const Dataset& dataset, const std::function<std::optional<double>(const Item&)>& valueOf) {
        for (const Item& item : dataset.items) {
            if (const auto value = item.isAtHand() ? valueOf(item) : std::nullopt) {
                items << &item;
                values.push_back(*value);
            }
        }
        usual = medianOf(values);
    }

    /// Like a standard deviation, but the odd ones do not widen it.
    [[nodiscard]] double spread() const {
        std::vector<double> deviations(values.size());
        std::ranges::transform(values, deviations.begin(),
                               [this](double value) { return std::abs(value - usual); });
        return 1.4826 * medianOf(deviations);
    }

    [[nodiscard]] QList<Finding> below(double limit) const {
        QMultiMap<double, Finding> lowestFirst;
        for (qsizetype i = items.size() - 1; i >= 0; --i) {
            if (values[i] < limit) {
                lowestFirst.insert(
                    values[i], {.ids = {items[i]->id},
                                .note = fill("%1 x %2", items[i]->size.width(), items[i]->size.height())});
            }
        }
        return lowestFirst.values();
    }

    QList<const Item*> items;
    std::vector<double> values;
    double usual = 0;
};

void findOddImages(const Dataset& dataset, const Features& features, const Neighbours& neighbours,
                   Health& health) {
    const Gauge side(dataset,
                     [](const Item& item) { return std::min(item.size.width(), item.size.height()); });
    health.findings[Problem::Tiny] = side.below(std::min(100.0, side.usual / 3));
    const Gauge light(dataset, [](const Item& item) { return highlightOf(item.sketch); });
    health.findings[Problem::Dark] = light.below(std::min(64.0, light.usual / 3));

    const Gauge sharpness(dataset, [&](const Item& item) {
        const int row = features.rowOf(item);
        return row >= 0 ? std::optional(features.sharpness[row]) : std::nullopt;
    });
    health.findings[Problem::Blurry] = sharpness.below(sharpness.usual / 2);
    // How like an image its farthest listed neighbour is: a handful of strays cannot vouch for each other.
    const Gauge company(dataset, [&](const Item& item) {
        const int row = features.rowOf(item);
        return row >= 0 && !neighbours[row].empty() ? std::optional(neighbours[row].back().likeness)
                                                    : std::nullopt;
    });
    health.findings[Problem::Outlier] =
        company.below(company.usual - std::max({0.02, (1 - company.usual) / 2, 3 * company.spread()}));
}

/// Labels set by hand weigh most, then those that the classifier does not doubt, then the majority.
QStringList agreedLabels(const Dataset& dataset, const QList<const Item*>& set,
                         const QHash<int, float>& doubts) {
    QMap<QList<int>, double> votes;
    for (const Item* item : set) {
        votes[item->labels] += (item->origin == Origin::Hand ? 100 : 1) * (1.01 - doubts.value(item->id));
    }
    return dataset.namesOf(
        std::ranges::max(set, {}, [&](const Item* item) { return votes[item->labels]; })->labels);
}

void findDuplicates(const Dataset& dataset, const Features& features, const Neighbours& neighbours,
                    Health& health) {
    QHash<int, float> doubts;
    for (const Finding& wrong : health.findings.value(Problem::WrongLabel)) {
        doubts[wrong.ids.first()] = wrong.chance;
    }
    const auto differ = [](const QList<const Item*>& set, auto field) {
        return std::ranges::adjacent_find(set, std::not_equal_to(), field) != set.end();
    };
    const auto idsOf = [](const QList<const Item*>& set) {
        Ids ids;
        std::ranges::transform(set, std::back_inserter(ids), &Item::id);
        return ids;
    };
    for (int number = 0; QList<const Item*> set : duplicateSets(dataset, features, neighbours)) {
        const QString name = fill(tr("set %1"), ++number);
        health.findings[Problem::Duplicate].append(
            {.ids = idsOf(set), .note = name + (differ(set, &Item::hash) ? tr(", near") : tr(", exact"))});
        set.removeIf([](const Item* item) { return !item->isLabelled(); });
        if (differ(set, &Item::split)) {
            // Toward training: a model may already have learnt the copy that is there.
            health.findings[Problem::Leakage].append(
                {.ids = idsOf(set), .note = name, .split = std::ranges::min(set, {}, &Item::split)->split});
        }
        if (!dataset.hasPlaces() && differ(set, &Item::labels)) {
            const QStringList labels = agreedLabels(dataset, set, doubts);
            health.findings[Problem::Disagreeing].append(
                {.ids = idsOf(set), .note = fill("%1 → %2", name, labels.join(", ")), .labels = labels});
        }
    }
}

QList<Finding> findRareClasses(const Dataset& dataset) {
    constexpr int ratio = 4;
    int largest = 0;
    for (const ClassInfo& info : dataset.classes) {
        largest = std::max(largest, info.total());
    }
    QMap<int, Finding> rare;
    for (const Item& item : dataset.items) {
        for (const int label : item.isUsed() ? item.labels : QList<int>()) {
            if (const ClassInfo& info = dataset.classes[label]; ratio * info.total() <= largest) {
                Finding& finding = rare[label];
                finding.ids << item.id;
                finding.note = fill(tr("%1 against %2"), info.total(), largest);
                finding.labels = {info.name};
            }
        }
    }
    return rare.values();
}

} // namespace

Neighbours neighboursIn(const Features& features, Job& job) {
    return nearestNeighbours(features.vectors, std::clamp(features.vectors.rows / 8, 2, 12), job);
}

Health checkHealth(const Dataset& dataset, const Features& features, const Neighbours& neighbours, Job& job,
                   const LabelScores& scores) {
    Health health;
    for (const WrongLabel& wrong : findWrongLabels(dataset, features, job, scores)) {
        health.findings[Problem::WrongLabel].append({.ids = {wrong.id},
                                                     .note = "→ " + wrong.suggested.join(", "),
                                                     .labels = wrong.suggested,
                                                     .chance = wrong.chance});
    }
    findDuplicates(dataset, features, neighbours, health);
    findOddImages(dataset, features, neighbours, health);
    health.findings[Problem::Imbalance] =
        dataset.annotationKind() != AnnotationKind::Classes ? QList<Finding>() : findRareClasses(dataset);
    for (const Item& item : dataset.items) {
        if (item.missing && !item.excluded) {
            health.findings[Problem::Missing].append({.ids = {item.id}});
        }
    }
    for (auto&& [problem, findings] : health.findings.asKeyValueRange()) {
        const int bit = bitOf(problem);
        findings.removeIf([&](const Finding& finding) {
            return std::ranges::all_of(finding.ids,
                                       [&](int id) { return (dataset.find(id)->dismissed & bit) != 0; });
        });
        for (const Finding& finding : std::as_const(findings)) {
            for (const int id : finding.ids) {
                health.problems[id] |= bit;
            }
        }
    }
    return health;
}

Edit remedyFor(Problem problem, const QList<Finding>& findings) {
    QHash<int, QStringList> labels;
    std::array<Ids, splitChoices.size()> bySplit;
    Ids unwanted;
    for (const Finding& finding : findings) {
        unwanted += finding.ids.mid(problem == Problem::Duplicate ? 1 : 0);
        bySplit.at(static_cast<size_t>(finding.split)) += finding.ids;
        for (const int id : finding.ids) {
            labels[id] = finding.labels;
        }
    }
    if (problem == Problem::WrongLabel || problem == Problem::Disagreeing) {
        return edits::acceptSuggestions(labels);
    }
    if (problem != Problem::Leakage) {
        return edits::exclude(unwanted);
    }
    return {.title = tr("move duplicates to one side"),
            .change = [bySplit](Curation& curation, const Dataset& dataset) {
                for (const auto& choice : splitChoices) {
                    edits::moveTo(bySplit.at(static_cast<size_t>(choice.value)), choice.value)
                        .change(curation, dataset);
                }
            }};
}

} // namespace pupil
