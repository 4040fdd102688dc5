#include "core/insight/review.h"

#include "core/tasks/images/held_out.h"

namespace pupil {
namespace {

bool holds(const Pick& pick, const Review& review, int picture) {
    if (review.assessment.hasNumbers()) {
        return pick.kind != Pick::Kind::Chosen || pick.ids.contains(review.item(picture).id);
    }
    const QList<int>& actual = review.evaluation().actual(picture);
    const QList<int>& answer = review.evaluation().answer(picture);
    switch (pick.kind) {
    case Pick::Kind::Cell:
        return actual.contains(pick.actual) && answer.contains(pick.predicted);
    case Pick::Kind::Class:
        return actual.contains(pick.actual) || answer.contains(pick.actual);
    case Pick::Kind::Chosen:
        return pick.ids.contains(review.item(picture).id);
    default:
        return true;
    }
}

} // namespace

Review reviewOf(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                std::optional<Split> split, Job& job) {
    const Assessment assessment = assess(outputs, dataset, card, split);
    if (assessment.items.isEmpty()) {
        throw nothingToEvaluate(dataset, card, split);
    }
    const Evaluation& evaluation = assessment.evaluation;
    Review review{.dataset = dataset,
                  .split = split,
                  .assessment = assessment,
                  .scores = scoresOf(assessment, job),
                  .byLoss = assessment.worstFirst(),
                  .card = card,
                  .groups = groupResults(dataset, {assessment})};
    for (const int picture : std::as_const(review.byLoss)) {
        QString& answer = review.answers[review.item(picture).id] = assessment.answerText(picture);
        if (!assessment.hasNumbers()) {
            answer.prepend(evaluation.isRight(picture) ? "✓ " : "✗ ");
        }
    }
    return review;
}

QList<int> picked(const Review& review, const Pick& pick) {
    QList<int> items;
    QSet<int> others = pick.ids;
    for (const int picture : review.byLoss) {
        if (holds(pick, review, picture)) {
            items << review.assessment.items[picture];
            others.remove(review.item(picture).id);
        }
    }
    for (int i = 0; !others.isEmpty() && i < review.dataset.items.size(); ++i) {
        if (const Item& item = review.dataset.items[i]; item.isUsed() && others.contains(item.id)) {
            items << i;
        }
    }
    return items;
}

} // namespace pupil
