#include "core/tasks/segment/review.h"

#include "core/annotations/masks.h"
#include "core/base/json_lists.h"
#include "core/metrics/segmentation.h"
#include "core/tasks/segment/settings.h"

namespace pupil {
namespace {

constexpr Measure meanDice{"dice", QT_TR_NOOP("Mean Dice")};
constexpr Measure pixelAccuracy{"pixel_accuracy", QT_TR_NOOP("Pixel accuracy")};

bool isOfObjects(const ObjectReview& review) {
    return review.dataset.annotated == AnnotationKind::Instances;
}

QList<OverlapTally> talliesOf(const ObjectReview& review, double threshold, Job& job) {
    QList<OverlapTally> tallies;
    for (const BoxComparison& image : review.images) {
        job.yield();
        const QSize size = review.item(tallies.size()).size;
        tallies << (isOfObjects(review) ? matchTallyOf(knownObjectsIn(image, size), threshold)
                                        : pixelTallyOf(image, size, review.classes.size()));
    }
    return tallies;
}

double partOf(qint64 part, qint64 whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<qint64>(1, whole));
}

void addPixelClasses(Evaluation& evaluation, const ObjectReview& review, const OverlapTally& all) {
    Evaluation::Section table{.title = tr("Classes"),
                              .headers = {tr("Class"), tr("Share of the pixels"), tr("IoU"), tr("Dice"),
                                          tr("Precision"), tr("Recall")}};
    QVariantMap perClass;
    std::pair<double, QString> worst{2, {}};
    for (qsizetype label = 0; label < all.classes.size(); ++label) {
        const OverlapTally::Class& own = all.classes[label];
        const QString& name = review.classes[label];
        const auto textOf = [&](double share) { return own.occurs() ? percentText(share) : QString("–"); };
        table.rows << QStringList{name,
                                  percentText(partOf(own.truths, all.sum().truths)),
                                  textOf(own.iou()),
                                  textOf(own.dice()),
                                  textOf(partOf(own.shared, own.found)),
                                  textOf(partOf(own.shared, own.truths))};
        perClass[name] = QJsonObject{{"support", own.truths},
                                     {"found", own.found},
                                     {"iou", own.occurs() ? own.iou() : QJsonValue()},
                                     {"dice", own.occurs() ? own.dice() : QJsonValue()}};
        worst = own.occurs() ? std::min(worst, {own.iou(), name}) : worst;
    }
    evaluation.sections << table;
    evaluation.metrics = {{meanDice, all.meanDice()},
                          {pixelAccuracy, partOf(all.sum().shared, all.sum().truths)}};
    evaluation.details.json = {{"classes", toJsonArray(review.classes)},
                               {"per_class", QJsonObject::fromVariantMap(perClass)}};
    evaluation.text = fill(tr("That is the mean over the classes of the pixels that both the model and the "
                              "mask give one, as a share of those that "
                              "either does. The weakest class, \"%1\", has %2."),
                           worst.second, percentText(worst.first));
    if (std::ranges::count_if(all.classes, [](const OverlapTally::Class& own) { return own.found > 0; }) <
        2) {
        evaluation.diagnoses.append({.kind = Diagnosis::Kind::NoBetterThanBaseline,
                                     .text = tr("The model gives every pixel the same class. Check that the "
                                                "masks fit their images, paint more, or train for longer.")});
    }
}

void addObjects(Evaluation& evaluation, ObjectReview review, double threshold, Job& job) {
    for (qsizetype i = 0; i < review.images.size(); ++i) {
        review.images[i] = knownObjectsIn(review.images[i], review.item(i).size);
    }
    const Evaluation objects = evaluationOf(review, threshold, job);
    evaluation.metrics = objects.metrics;
    evaluation.sections = objects.sections;
    evaluation.details = objects.details;
    evaluation.diagnoses = objects.diagnoses;
    evaluation.text = tr("That is the share of hits among the hits, the missed and the false objects, where "
                         "an outline counts if it overlaps the true one by half.");
}

QList<std::pair<qsizetype, double>> lowestIouFirst(const QList<OverlapTally>& tallies) {
    QList<std::pair<qsizetype, double>> images;
    for (const OverlapTally& tally : tallies) {
        images.emplace_back(images.size(), tally.meanIou());
    }
    std::ranges::stable_sort(images, {}, [](const auto& image) { return image.second; });
    return images;
}

} // namespace

QList<std::pair<qsizetype, double>> imagesByScore(const ObjectReview& review, double threshold, Job& job) {
    return lowestIouFirst(talliesOf(review, threshold, job));
}

Evaluation maskEvaluationOf(const ObjectReview& review, double threshold, Job& job) {
    const QList<OverlapTally> tallies = talliesOf(review, threshold, job);
    const Measure measure = isOfObjects(review) ? measures::match50 : measures::meanIou;
    Evaluation evaluation = review.frame([&](const QList<qsizetype>& members) {
        OverlapTally own;
        std::ranges::for_each(members, [&](qsizetype i) { own.add(tallies[i]); });
        return Metrics{.score = own.meanIou(), .measure = measure, .count = static_cast<int>(members.size())};
    });
    const OverlapTally all = sumOf(tallies);
    const auto [low, high] = evaluation.interval.emplace(meanIouInterval(tallies, job));
    evaluation.headline = {
        .score = all.meanIou(), .measure = measure, .count = static_cast<int>(tallies.size())};
    isOfObjects(review) ? addObjects(evaluation, review, threshold, job)
                        : addPixelClasses(evaluation, review, all);
    evaluation.metrics.prepend({measure, all.meanIou(), evaluation.interval});
    evaluation.text += u' ' + fill(tr("From %1 images, the 95% interval is %2 to %3."), tallies.size(),
                                   percentText(low), percentText(high));
    qint64 pixels = 0;
    qint64 unknown = 0;
    for (qsizetype i = 0; i < review.images.size(); ++i) {
        const QSize size = review.item(i).size;
        pixels += qint64{size.width()} * size.height();
        unknown += areaOf(unknownIn(review.images[i].truth, size));
    }
    if (2 * unknown > pixels) {
        evaluation.scope = fill(tr("the painted pixels of %1"), evaluation.scope);
        evaluation.text += u' ' + fill(tr("Only %1 of the pixels are painted, and strokes seldom touch the "
                                          "hard edges. To learn how good whole outlines are, "
                                          "paint a validation image whole."),
                                       percentText(partOf(pixels - unknown, pixels)));
    }
    evaluation.details.json["known_share"] = partOf(pixels - unknown, pixels);
    for (const auto& [image, score] : lowestIouFirst(tallies).mid(0, Evaluation::mostItems)) {
        const Item& item = review.item(image);
        evaluation.worstFirst.append(
            {.name = item.name(),
             .image = review.dataset.fileOf(item),
             .answer = percentText(score),
             .loss = 1 - score,
             .json = {{"path", item.name()}, {"loss", 1 - score}, {measure.key, score}}});
    }
    return evaluation;
}

MaskErrors maskErrorsOf(const ObjectReview& review, qsizetype image, double threshold) {
    MaskErrors errors;
    if (isOfObjects(review)) {
        const BoxComparison own = knownObjectsIn(review.images[image], review.item(image).size);
        for (const auto& [kind, truth, found] : outcomesOf(own, threshold)) {
            const std::array lists{&errors.right, &errors.missed, &errors.invented, &errors.confused};
            *lists.at(std::to_underlying(kind)) << (found >= 0 ? own.found[found] : own.truth[truth]).mask;
        }
        return errors;
    }
    for (const Box& truth : review.images[image].truth) {
        const bool isGround = isBackground(review.classes[truth.label]);
        for (const Box& found : review.images[image].found) {
            QList<Mask>& lacking =
                isBackground(review.classes[found.label]) ? errors.missed : errors.confused;
            QList<Mask>& wrong = isGround ? errors.invented : lacking;
            const Mask shared = without(truth.mask, without(truth.mask, found.mask));
            if (!shared.isEmpty() && (truth.label != found.label || !isGround)) {
                (truth.label == found.label ? errors.right : wrong) << shared;
            }
        }
    }
    return errors;
}

} // namespace pupil
