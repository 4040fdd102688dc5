#include "core/insight/cross_validation.h"

#include "core/base/files.h"
#include "core/dataset/folds.h"
#include "core/runs/train.h"

#include <QTemporaryDir>

namespace pupil {
namespace {

std::optional<double> commonestShare(const Dataset& dataset, bool isBalanced) {
    const auto size = [](const SplitCounts& counts) { return counts.total() - counts.count(Split::Test); };
    if (dataset.multiLabel || dataset.isNumeric) {
        return {};
    }
    if (isBalanced) {
        return 1.0 / static_cast<double>(std::ranges::count_if(dataset.classes, size));
    }
    return static_cast<double>(size(std::ranges::max(dataset.classes, {}, size))) / size(dataset);
}

} // namespace

QString CrossValidation::text() const {
    QString sentences =
        fill(tr("Over %1 folds: %2 (mean and standard deviation)."), folds.size(), spreadOf(folds).text());
    if (baseline) {
        sentences +=
            u' ' + fill(tr("Always giving the commonest class would get %1."), percentText(*baseline));
    }
    return sentences;
}

CrossValidation crossValidate(const Dataset& dataset, TrainingConfig config, int folds, Job& job,
                              const EventSink& sink) {
    requireWithin(tr("number of folds"), folds, 2, foldLimit);
    if (config.task != TaskKind::Images || config.continues) {
        throw Error(config.continues
                        ? tr("A model that is trained on has already seen some of every fold.")
                        : fill(tr("Cross-validation is not for %1."), titleOf(taskChoices, config.task)),
                    tr("Use it with a new model for labelling pictures."));
    }

    CrossValidation result;
    result.dataset = dataset;
    result.foldOfItem = foldsOf(dataset, folds, job);
    result.baseline = commonestShare(dataset, config.balance);
    const EventSink warn = [&](const Event& event) {
        if (const auto* notice = std::get_if<NoticeEvent>(&event);
            notice != nullptr && !result.warnings.contains(notice->text)) {
            result.warnings << notice->text;
            sink(event);
        }
    };
    makeFolder(cacheFolder());
    QList<Assessment> assessments;
    for (int fold = 0; fold < folds; ++fold) {
        const QTemporaryDir scratch(cacheFolder() + "/pupil-fold-XXXXXX");
        const TrainingResult trained = trainModel(subjectOf(holdingOut(dataset, result.foldOfItem, fold)),
                                                  config, scratch.path(), job, warn);
        if (job.isFinishingEarly()) {
            throw Cancelled(); // some of the folds, or a fold cut short, would give a figure that misleads
        }
        // The later folds get what Pupil chose for the first, so that one description holds for all.
        if (fold == 0) {
            config = result.config = trained.config;
        }
        assessments << trained.findings.assessment;
        result.folds.append({.name = toText(fold + 1),
                             .pictures = static_cast<int>(assessments.last().items.size()),
                             .metrics = trained.outcome.metrics});
        sink(NoticeEvent{
            fill(tr("Fold %1 of %2: %3."), fold + 1, folds, namedScoreText(trained.outcome.metrics))});
    }
    result.groups = groupResults(dataset, assessments);
    return result;
}

} // namespace pupil
