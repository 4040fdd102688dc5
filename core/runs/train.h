#pragma once

// The jobs that the window and the command line both run.

#include "core/records/run_record.h"
#include "core/runs/setup.h"
#include "core/runs/subjects/pictures.h"
#include "core/training/rate_finder.h"

namespace pupil {

struct TrainingResult {
    Model model;
    Findings findings;
    RunRecord::Outcome outcome;
    QString fingerprint;
    QString modelPath;
    std::optional<Error> saveError; ///< The model is not at modelPath, but `model` can still save it.
    TrainingConfig config;          ///< As it was decided.
    std::optional<double> dataWait; ///< The share of the epochs' time that went on waiting for data.
    Profile profile;
};

/// `project` is only noted in the run's record.
[[nodiscard]] TrainingResult trainModel(const SubjectPointer& subject, const TrainingConfig& config,
                                        const QString& runPath, Job& job, const EventSink& sink,
                                        const QString& project = {});

/// Goes on from the run's checkpoint, or with none from its beginning. The sink first gets the events up to
/// there. Of a finished run it gives the result again. `changes` has any of machineSettings.
[[nodiscard]] TrainingResult resumeRun(const QString& runPath, Job& job, const EventSink& sink,
                                       const QJsonObject& changes = {});

/// Passes on the events of a run that another process is training, perhaps on other machines, until it ends.
/// Throws an Error if it ends unfinished.
[[nodiscard]] TrainingResult followRun(const QString& runPath, Job& job, const EventSink& sink);

[[nodiscard]] RateSearch searchForRate(const SubjectPointer& subject, const TrainingConfig& config,
                                       const RateSweep& sweep, Job& job, const EventSink& sink);

} // namespace pupil
