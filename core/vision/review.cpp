#include "core/vision/review.h"

#include "core/task/data_source.h"
#include "core/task/scoring.h"
#include "core/vision/classifier.h"
#include "core/vision/held_out.h"
#include "core/vision/unreadable.h"
#include "core/vision/vision_task.h"

#include <QJsonArray>

namespace pupil {
namespace {

bool holds(const Pick& pick, const Review& review, int image) {
    if (review.assessment.hasNumbers()) {
        return pick.kind != Pick::Kind::Chosen || pick.ids.contains(review.item(image).id);
    }
    const QList<int>& actual = review.evaluation().actual(image);
    const QList<int>& answer = review.evaluation().answer(image);
    switch (pick.kind) {
    case Pick::Kind::Mistakes:
        return actual != answer;
    case Pick::Kind::Cell:
        return actual.contains(pick.actual) && answer.contains(pick.predicted);
    case Pick::Kind::Class:
        return actual.contains(pick.actual) || answer.contains(pick.actual);
    case Pick::Kind::Chosen:
        return pick.ids.contains(review.item(image).id);
    default:
        return true;
    }
}

Error nothingToEvaluate(const Dataset& dataset, const ModelCard& card, std::optional<Split> only) {
    const auto isLearnt = [&](const Example& example) { return dataset.items[example.item].isLearnt; };
    const bool knowsSome = std::ranges::any_of(examplesFor(dataset, card, Split::Train), isLearnt);
    if (knowsSome && examplesFor(dataset, card, {}).isEmpty()) {
        return Error(tr("The model has learnt from all of these images or from their relatives, so they "
                        "cannot show how it does on new ones."),
                     tr("Evaluate it on other images, or choose the training images (--only train) to see "
                        "how well it has fitted them."),
                     Error::Kind::TooLittleData)
            .about(dataset.root);
    }
    return card.definition().whyNoExamples(dataset, card, only);
}

Review reviewOfSource(const Classifier& classifier, DataSource& source,
                      const std::function<std::optional<Split>(const Overlap&)>& splitFor) {
    if (source.options().range || source.options().channels) {
        throw Error(tr("A model reads images with its own intensity range and channels."),
                    tr("Leave out --range and --channels."), Error::Kind::Mismatch);
    }
    const ModelCard& card = classifier.card();
    Job& job = source.job();
    Dataset dataset = source.imagesFor(rulesOf(card));
    const Overlap overlap = restoreSplits(dataset, card, job);
    const QStringList warnings =
        linesOf(dataset.unreadable) + whatIsLeftOut(dataset, card) + overlapWarnings(dataset, overlap);
    source.warn(warnings);
    const std::optional<Split> split = splitFor(overlap);
    Review review =
        reviewOf(classifier.infer(dataset, split, job, {}, classifier.looks()), dataset, card, split, job);
    review.warnings = warnings;
    return review;
}

} // namespace

Review reviewOf(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                std::optional<Split> split, Job& job) {
    const Assessment assessment = assess(outputs, dataset, card, split);
    if (assessment.items.isEmpty()) {
        throw nothingToEvaluate(dataset, card, split);
    }
    const ClassEvaluation& evaluation = assessment.evaluation;
    Review review{.dataset = dataset,
                  .split = split,
                  .assessment = assessment,
                  .scores = scoresOf(assessment, job),
                  .byLoss = assessment.worstFirst(),
                  .card = card,
                  .groups = groupResults(dataset, assessment)};
    for (const int image : std::as_const(review.byLoss)) {
        review.answers[review.item(image).id] = assessment.answerText(image);
        if (!assessment.hasNumbers() && !evaluation.isRight(image)) {
            review.mistakes << review.item(image).id;
        }
    }
    return review;
}

Review reviewOf(const Classifier& classifier, DataSource& source, std::optional<Split> only) {
    return reviewOfSource(classifier, source, [only](const Overlap& /*overlap*/) { return only; });
}

Review heldOutReviewOf(const Classifier& classifier, DataSource& source) {
    return reviewOfSource(classifier, source, [](const Overlap& overlap) {
        return overlap.isOwnData ? std::optional(Split::Valid) : std::nullopt;
    });
}

Evaluation evaluationOf(const Review& review, Job& job) {
    job.yield();
    const Dataset& dataset = review.dataset;
    const VisionTask& task = review.card.definition();
    Evaluation evaluation = evaluationOf(review.assessment, review.scores, task.noun(), [&](int position) {
        const Item& item = dataset.items[position];
        return Evaluation::Item{
            .name = item.name(),
            .image = dataset.fileOf(item),
            .truth = dataset.namesOf(item.labels).join(", "),
            .json = {{"path", item.name()},
                     {"labels", QJsonArray::fromStringList(dataset.namesOf(item.labels))}}};
    });
    evaluation.scope = review.split ? fill(tr("the %1 images"), titleOf(splitChoices, *review.split))
                                    : tr("the labelled images that the model has not learnt from");
    evaluation.source = dataset.root;
    evaluation.exposure = review.card.framing.exposure;
    evaluation.groups = review.groups;
    if (!review.assessment.hasNumbers()) {
        QJsonObject calibration = evaluation.details.json["calibration"].toObject();
        calibration["temperature"] = review.scores.temperature * review.card.temperature;
        evaluation.details.json["calibration"] = calibration;
    }
    addDecision(evaluation, review.card.policy, review.evaluation());
    task.amend(evaluation, review);
    return evaluation;
}

QList<int> picked(const Review& review, const Pick& pick) {
    QList<int> items;
    QSet<int> others = pick.ids;
    for (const int image : review.byLoss) {
        if (holds(pick, review, image)) {
            items << review.assessment.items[image];
            others.remove(review.item(image).id);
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
