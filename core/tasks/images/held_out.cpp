#include "core/tasks/images/held_out.h"

#include "core/dataset/label_numbers.h"
#include "core/dataset/pixels.h"
#include "core/dataset/readiness.h"
#include "core/tasks/images/picture_set.h"
#include "core/tasks/images/views.h"

namespace pupil {

DatasetRules groupedAs(const ModelCard& card, DatasetRules rules) {
    const SplitRule& own = card.provenance.splitRule;
    rules.groupPattern = rules.groupPattern.isEmpty() ? own.groupPattern : rules.groupPattern;
    rules.autoGroups = rules.autoGroups && own.autoGroups;
    rules.modelClasses = card.classes;
    return rules;
}

DatasetRules rulesFor(const ModelCard& card, const Scan& scan, const Curation& curation, DatasetRules rules,
                      Job& job) {
    rules.isNumeric = card.scale.has_value();
    rules.exposure.stack = card.framing.exposure.stack;
    rules = groupedAs(card, rules);
    const auto known = [&] { return examplesFor(makeDataset(scan, rules, job, curation), card, {}).size(); };
    const qsizetype byProposal = known();
    rules.labels = card.labelRule;
    rules.labels = known() >= byProposal ? rules.labels : std::nullopt;
    return rules;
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
    if (const auto count = std::ranges::count_if(
            dataset.items,
            [](const Item& item) { return item.isUsed() && !item.isTruth() && !item.isLearnt; });
        count > 0) {
        warnings << fill(tr("Left out because their labels are accepted suggestions: %1 images."), count);
    }
    if (const QStringList paths = dataset.unlabelled(); !paths.isEmpty()) {
        warnings << fill(tr("Left out because they have no label: %1."), quotedList(paths));
    }
    return warnings;
}

Error nothingToEvaluate(const Dataset& dataset, const ModelCard& card, std::optional<Split> only) {
    const auto isLearnt = [&](const Example& example) { return dataset.items[example.item].isLearnt; };
    const bool knowsSome = std::ranges::any_of(examplesFor(dataset, card, Split::Train), isLearnt);
    if (knowsSome && examplesFor(dataset, card, {}).isEmpty()) {
        return Error(tr("The model has learnt from all of these images or from their relatives, so they "
                        "cannot show how it does on new ones."),
                     tr("Evaluate it on other images, or choose the training images (--only train) to see "
                        "how well it has fitted them."))
            .about(dataset.root);
    }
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
