#include "core/tasks/images/held_out.h"

#include "core/dataset/label_numbers.h"
#include "core/dataset/pixels.h"
#include "core/dataset/readiness.h"
#include "core/tasks/images/picture_set.h"
#include "core/tasks/images/views.h"

namespace pupil {

DatasetRules rulesFor(const ModelCard& card, const Scan& scan, DatasetRules rules, Job& job) {
    rules.isNumeric = card.scale.has_value();
    rules.groupPattern = rules.groupPattern.isEmpty() ? card.groupPattern : rules.groupPattern;
    const auto known = [&] { return examplesFor(makeDataset(scan, rules, job), card, {}).size(); };
    const qsizetype byProposal = known();
    rules.labels = card.labelRule;
    rules.labels = known() >= byProposal ? rules.labels : std::nullopt;
    return rules;
}

bool isMadeFrom(const ModelCard& card, const Dataset& dataset) {
    const auto known = std::ranges::count_if(
        dataset.items, [&](const Item& item) { return card.splits.contains(item.path); });
    return known > 0 && 2 * known >= card.splits.size();
}

void restoreSplits(Dataset& dataset, const ModelCard& card) {
    if (isMadeFrom(card, dataset)) {
        if (card.normal && dataset.total() == 0) {
            dataset = withoutLabels(dataset);
            dataset.classes.first().name = *card.normal;
        }
        for (Item& item : dataset.items) {
            item.split = card.splits.value(item.path, item.split);
        }
        dataset.recount();
    }
}

QStringList whatIsLeftOut(const Dataset& dataset, const ModelCard& card) {
    QStringList unknown;
    const QList<double> numbers = card.scale ? numbersOfClasses(dataset) : QList<double>();
    for (qsizetype i = 0; i < dataset.classes.size(); ++i) {
        if (const ClassInfo& info = dataset.classes[i];
            info.total() > 0 && !card.normal &&
            (card.scale ? std::isnan(numbers[i]) : !card.classes.contains(info.name))) {
            unknown << info.name;
        }
    }
    QStringList warnings;
    if (!unknown.isEmpty()) {
        warnings << fill(card.scale ? tr("Left out because these labels are not numbers: %1.")
                                    : tr("Left out because the model has no such class: %1."),
                         quotedList(unknown));
    }
    if (const QString note = noteOn(pixelFactsOf(dataset).widest, card.framing.exposure); !note.isEmpty()) {
        warnings << note;
    }
    if (const QStringList paths = dataset.unlabelled(); !paths.isEmpty()) {
        warnings << fill(tr("Left out because they have no label: %1."), quotedList(paths));
    }
    return warnings;
}

Error nothingToEvaluate(const Dataset& dataset, const ModelCard& card, std::optional<Split> only) {
    if (card.normal && examplesFor(dataset, card, {}).isEmpty()) {
        return Error(fill(tr("No class is named \"%1\", so it is not clear which pictures are normal."),
                          *card.normal),
                     tr("Give the normal pictures that label."))
            .about(dataset.root);
    }
    return Error(fill(tr("No picture%1 has %2."),
                      only ? fill(tr(" in the %1 split"), keyOf(splitChoices, *only)) : QString(),
                      card.scale
                          ? tr("a number as its label")
                          : fill(tr("one of the model's classes, which are %1"), quotedList(card.classes))),
                 tr("Check the folder, the labelling rule and the split."))
        .about(dataset.root);
}

} // namespace pupil
