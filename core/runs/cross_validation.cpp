#include "core/runs/cross_validation.h"

#include "core/base/files.h"
#include "core/dataset/folds.h"
#include "core/runs/planning.h"
#include "core/runs/train.h"
#include "core/task/task_definition.h"

#include <QFileInfo>
#include <QTemporaryDir>

namespace pupil {
QString CrossValidation::text() const {
    QString sentences =
        fill(tr("Over %1 folds: %2 (mean and standard deviation)."), folds.size(), spreadOf(folds).text());
    if (baseline) {
        sentences +=
            u' ' + fill(tr("Always giving the commonest class would get %1."), percentText(*baseline));
    }
    return sentences;
}

CrossValidation crossValidate(const DataPointer& data, Settings settings, int folds, Job& job,
                              const EventSink& sink) {
    requireWithin(tr("number of folds"), folds, 2, foldLimit);
    const TaskDefinition& task = settings.definition();
    if (!task.info().crossValidates || settings.training.continues) {
        throw Error(settings.training.continues
                        ? tr("A model that is trained on has already seen some of every fold.")
                        : fill(tr("Cross-validation is not for %1."), task.title()),
                    tr("Use it with a new model for image classification, regression or object detection."),
                    Error::Kind::Unsupported);
    }
    const Folds split = data->folds(folds, job);
    CrossValidation result{.data = data, .names = split.names};
    const EventSink warn = [&](const Event& event) {
        if (const auto* notice = std::get_if<NoticeEvent>(&event);
            notice != nullptr && !result.warnings.contains(notice->text)) {
            result.warnings << notice->text;
            sink(event);
        }
    };
    makeFolder(cacheFolder());
    for (int fold = 0; fold < folds; ++fold) {
        const QTemporaryDir scratch(cacheFolder() + "/pupil-fold-XXXXXX");
        const Plan plan = makePlan(split.holdingOut(fold), settings, job);
        const TrainingResult trained = trainModel(plan, scratch.path(), job, warn);
        if (job.isFinishingEarly()) {
            throw Cancelled(); // some of the folds, or a fold cut short, would give a figure that misleads
        }
        // The later folds get the first's settings. Each searches anew, as the first's search has seen their
        // images.
        if (fold == 0) {
            settings = plan.settings;
            result.plan = plan.isOpen ? readPlan(QFileInfo(trained.modelPath).path(), job) : plan;
            result.baseline = task.baseline(plan);
        }
        result.groups << trained.evaluation.groups; // a fold holds out whole groups
        result.folds.append({.name = toText(fold + 1),
                             .images = trained.evaluation.headline.count,
                             .metrics = trained.outcome.metrics});
        sink(NoticeEvent{
            fill(tr("Fold %1 of %2: %3."), fold + 1, folds, namedScoreText(trained.outcome.metrics))});
    }
    result.groups = sortedByMerit(result.groups);
    return result;
}

} // namespace pupil
