#pragma once

#include "core/tasks/images/classifier.h"
#include "core/tasks/tables/table_model.h"

namespace pupil {

// The columns of a table of pictures' answers.
[[nodiscard]] QStringList predictionHeaders(const ModelCard& card);
[[nodiscard]] QByteArray predictionLine(const Prediction& answer, const ModelCard& card,
                                        const QStringList& more = {});
[[nodiscard]] QByteArray predictionLine(const Unreadable& file, const ModelCard& card,
                                        const QStringList& more = {});

/// A row for each picture, the unreadable ones last. Returns their number.
qsizetype exportPredictions(const Predictions& predictions, const ModelCard& card, const QString& path,
                            Job& job);

/// Copies each picture into the folder of each of its answers, and returns the number of copies. `sources`
/// are the paths that were predicted.
qsizetype sortPredictions(const Predictions& predictions, const ModelCard& card, const QStringList& sources,
                          const QString& target, Job& job);

/// The sheet's own columns, and after them each row's answer.
qsizetype exportRowAnswers(const Sheet& sheet, const QList<RowAnswer>& answers, const TableCard& card,
                           const QString& path, Job& job);

} // namespace pupil
