#pragma once

#include "core/dataset/dataset.h"
#include "core/task/diagnosis.h"

#include <QDateTime>

namespace pupil {

inline constexpr int runFormatVersion = 1;

/// What run.json says: what the run was given, and how it ended.
struct RunRecord {
    struct Outcome {
        Metrics metrics; ///< Of the model, on the validation images.
        int epoch = 0;   ///< That the model is from.
        int epochs = 0;  ///< That were trained.
        bool stoppedEarly = false;
        double seconds = 0;
        double imagesPerSecond = 0;
        QList<Diagnosis> diagnoses;

        /// A sentence's subject: "The model, from epoch 3,".
        [[nodiscard]] QString modelText() const;
    };

    QDateTime began;
    QString project; ///< The file that should list the run, if any.
    QString fingerprint;
    SplitCounts images; ///< Or rows.
    std::optional<Outcome> outcome;
    QString failure;
};

[[nodiscard]] QJsonObject toJson(const RunRecord& record);
/// Throws an Error if it is damaged or from a newer Pupil.
[[nodiscard]] RunRecord readRecord(const QString& runPath);

} // namespace pupil
