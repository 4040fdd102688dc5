#pragma once

#include "core/runs/run_record.h"
#include "core/task/plan.h"
#include "core/task/predictor.h"
#include "core/training/rate_finder.h"

namespace pupil {

struct TrainingResult {
    PredictorPointer model;
    Evaluation evaluation; ///< On the validation data. Empty for a task that has none.
    RunRecord::Outcome outcome;
    QString fingerprint;
    QString modelPath;
    std::optional<Error> saveError; ///< The model is not at modelPath, but `model` can still save it.
    Settings settings;              ///< As they were decided.
    QList<PlanChoice> choices;
    std::optional<double> dataWait; ///< The share of the epochs' time that went on waiting for data.
    Profile profile;
};

/// For a plan from makePlan(). `project` is only noted in the run's record.
[[nodiscard]] TrainingResult trainModel(const Plan& plan, const QString& runPath, Job& job,
                                        const EventSink& sink, const QString& project = {});
[[nodiscard]] TrainingResult trainModel(const DataPointer& data, const Settings& settings,
                                        const QString& runPath, Job& job, const EventSink& sink);

/// Goes on from the run's checkpoint, or with none from its beginning. The sink first gets the events up to
/// there. Of a finished run it gives the result again. `changes` has any of the MachineSettings.
[[nodiscard]] TrainingResult resumeRun(const QString& runPath, Job& job, const EventSink& sink,
                                       const QJsonObject& changes = {});

/// Passes on the events of a run that another process is training, perhaps on other machines, until it ends.
/// Throws an Error if it ends unfinished.
[[nodiscard]] TrainingResult followRun(const QString& runPath, Job& job, const EventSink& sink);

[[nodiscard]] RateSearch searchForRate(const DataPointer& data, const Settings& settings,
                                       const RateSweep& sweep, Job& job, const EventSink& sink);

/// `settings` for training on from a finished run or a model file, with that run's own if there is one.
[[nodiscard]] Settings continuing(const Settings& settings, const QString& runOrModel);

} // namespace pupil
