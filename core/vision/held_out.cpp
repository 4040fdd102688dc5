#include "core/vision/held_out.h"

#include "core/dataset/pixels.h"
#include "core/task/data_source.h"
#include "core/vision/views.h"
#include "core/vision/vision_task.h"

namespace pupil {
namespace {

DatasetRules groupedAs(const ModelCard& card, DatasetRules rules) {
    const SplitRule& own = card.provenance.splitRule;
    rules.groupPattern = rules.groupPattern.isEmpty() ? own.groupPattern : rules.groupPattern;
    rules.autoGroups = rules.autoGroups && own.autoGroups;
    rules.modelClasses = card.classes;
    return rules;
}

} // namespace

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

ModelRules rulesOf(const ModelCard& card) {
    return {.isNumeric = card.scale.has_value(),
            .stack = card.framing.exposure.stack,
            .forFolder = [card](const ProjectData& data, Job& job) {
                return data.rules.labels ? groupedAs(card, data.rules)
                                         : rulesFor(card, data.scan, data.curation, data.rules, job);
            }};
}

QStringList whatIsLeftOut(const Dataset& dataset, const ModelCard& card) {
    QStringList warnings = card.definition().unknownLabels(dataset, card);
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

} // namespace pupil
