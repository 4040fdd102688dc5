#pragma once

#include "core/vision/classifier.h"

namespace pupil {

// Parts of any CSV file of answers.
[[nodiscard]] QStringList probabilityHeaders(const QStringList& classes);
[[nodiscard]] QStringList probabilityCells(const Prediction& answer);
[[nodiscard]] QStringList answerCells(const Prediction& answer); ///< The answer, and the confidence in it.

// The columns of a CSV file of images' answers.
[[nodiscard]] QStringList predictionHeaders(const ModelCard& card);
[[nodiscard]] QByteArray predictionLine(const Prediction& answer, const ModelCard& card,
                                        const QStringList& more = {});
[[nodiscard]] QByteArray predictionLine(const Unreadable& file, const ModelCard& card,
                                        const QStringList& more = {});

/// A row for each image, the unreadable ones last. Returns their number.
qsizetype exportPredictions(const Predictions& predictions, const ModelCard& card, const QString& path,
                            Job& job);

/// Copies each image into the folder of each of its answers, and returns the number of copies. `sources`
/// are the paths that were predicted.
qsizetype sortPredictions(const Predictions& predictions, const ModelCard& card, const QStringList& sources,
                          const QString& target, Job& job);

} // namespace pupil
