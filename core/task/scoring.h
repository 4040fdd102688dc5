// The Evaluation of answers that are classes or numbers, whether about images or about rows.
#pragma once

#include "core/task/evaluation.h"
#include "core/task/prediction.h"

namespace pupil {

/// For an entry of Assessment::items: its name, its image if it has one, and the JSON that identifies it.
/// A truth that it gives is kept.
using ItemDescriber = std::function<Evaluation::Item(int item)>;

/// All but the scope, the source, the exposure, the groups and the outputs. `noun` is what the answers are
/// about, in the plural. With no answers it is empty.
[[nodiscard]] Evaluation evaluationOf(const Assessment& assessment, const QString& noun,
                                      const ItemDescriber& describe, Job& job);
[[nodiscard]] Evaluation evaluationOf(const Assessment& assessment, const Scores& scores, const QString& noun,
                                      const ItemDescriber& describe);

/// Tells of the items that were left out because the model has learnt from them. There may be none.
void addLearnt(Evaluation& evaluation, const Assessment& learnt, const QString& noun);

[[nodiscard]] Summary decisionSummary(const Policy& policy, const ClassEvaluation& answers);
/// Adds that as "decision", and as the first section, if the policy is set.
void addDecision(Evaluation& evaluation, const Policy& policy, const ClassEvaluation& answers);

[[nodiscard]] Summary summaryOf(const Prediction& answer, const QStringList& classes);

} // namespace pupil
