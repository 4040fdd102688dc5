#include "core/vision/dense/object_review.h"

#include "core/annotations/boxes.h"
#include "core/base/json_lists.h"

namespace pupil {
namespace {

using Outcome = ObjectOutcome::Kind;

constexpr Measure apOverSteps{"ap", QT_TR_NOOP("AP, at overlaps from 0.5 to 0.95")};
constexpr Measure countMae{"count_mae", QT_TR_NOOP("Mean error of an image's count"), Measure::Better::Lower,
                           false};
constexpr Measure countShare{"count_median_error", QT_TR_NOOP("Median error of an image's count, as a share"),
                             Measure::Better::Lower};
constexpr Measure objectPrecision{"precision", QT_TR_NOOP("Precision")};
constexpr Measure objectRecall{"recall", QT_TR_NOOP("Recall")};

double shareOf(int part, int whole) {
    return whole > 0 ? 1.0 * part / whole : 0;
}

bool overlapsAny(const QRectF& area, const QList<Box>& boxes, const BoxIndex& index, double iou) {
    return std::ranges::any_of(index.touching(area), [&](int i) { return iouOf(boxes[i].area, area) > iou; });
}

/// A box that the model is as sure of as of most hits, where there is none or one of another class; or a true
/// box where it sees nothing at all.
void markAnnotationErrors(QList<ObjectMistake>& mistakes, const ObjectReview& review,
                          std::vector<double> hitScores) {
    if (hitScores.empty()) {
        return;
    }
    const auto middle = hitScores.begin() + std::ssize(hitScores) / 2;
    std::ranges::nth_element(hitScores, middle);
    for (auto&& ofImage :
         mistakes | std::views::chunk_by([](const auto& a, const auto& b) { return a.image == b.image; })) {
        const BoxComparison& image = review.images[ofImage.front().image];
        const BoxIndex truths(image.truth);
        const BoxIndex founds(image.found);
        for (ObjectMistake& mistake : ofImage) {
            if (mistake.found) {
                mistake.isLikelyAnnotation =
                    mistake.found->score >= *middle &&
                    (mistake.truth || !overlapsAny(mistake.found->area, image.truth, truths, 0.2));
            } else if (mistake.truth) {
                mistake.isLikelyAnnotation = !overlapsAny(mistake.truth->area, image.found, founds, 0.1);
            }
        }
    }
}

void addObjectClasses(Evaluation& evaluation, const ObjectReview& review, const ObjectTally& tally,
                      const AveragePrecision& precision) {
    Evaluation::Section table{.title = tr("Classes"),
                              .headers = {tr("Class"), tr("Objects"), tr("Found"), tr("Precision"),
                                          tr("Recall"), tr("AP50"), tr("AP")}};
    QVariantMap perClass;
    QList<int> scored;
    for (int label = 0; const auto& [truths, found, hits] : tally.classes) {
        const std::optional<double> ap50 = precision.at50(label);
        const std::optional<double> ap = precision.overSteps(label);
        const auto textOf = [](std::optional<double> share) {
            return share ? percentText(*share) : QString("–");
        };
        table.rows << QStringList{review.classes[label],
                                  toText(truths),
                                  toText(found),
                                  found > 0 ? percentText(shareOf(hits, found)) : QString("–"),
                                  textOf(ap50.transform([&](double) { return shareOf(hits, truths); })),
                                  textOf(ap50),
                                  textOf(ap)};
        perClass[review.classes[label]] = QJsonObject{{"support", truths},
                                                      {"found", found},
                                                      {"precision", shareOf(hits, found)},
                                                      {"recall", shareOf(hits, truths)},
                                                      {"ap50", ap50 ? *ap50 : QJsonValue()},
                                                      {"ap", ap ? *ap : QJsonValue()}};
        scored << QList<int>(ap50 ? 1 : 0, label);
        ++label;
    }
    std::ranges::stable_sort(scored, {}, [&](int label) { return precision.at50(label); });
    constexpr qsizetype mostCurves = 6;
    Chart curves{.xTitle = tr("Recall"), .yTitle = tr("Precision")};
    for (const int label : scored.mid(0, mostCurves)) {
        curves.series.append(
            {.name = review.classes[label], .points = precision.curveOf(label), .colour = label});
    }
    evaluation.sections << table;
    evaluation.sections.append(
        {.title = tr("Precision-recall curves"),
         .paragraphs = {tr("At an overlap of 0.5, for up to six classes with the lowest AP50.")},
         .charts = {curves}});
    evaluation.details.json["classes"] = toJsonArray(review.classes);
    evaluation.details.json["per_class"] = QJsonObject::fromVariantMap(perClass);
}

void addWorstImages(Evaluation& evaluation, const ObjectReview& review, const ObjectTally& tally) {
    QList<Evaluation::Item>& worst = evaluation.worstFirst;
    for (qsizetype i = 0; const auto& [truths, found] : tally.counts) {
        const Item& item = review.item(i++);
        worst.append({.name = item.name(),
                      .image = review.dataset.fileOf(item),
                      .truth = toText(truths),
                      .answer = toText(found),
                      .json = {{"path", item.name()}, {"objects", truths}, {"found", found}}});
    }
    QJsonArray doubts;
    for (const ObjectMistake& mistake : tally.mistakes) {
        worst[mistake.image].json["loss"] = ++worst[mistake.image].loss;
        if (mistake.isLikelyAnnotation) {
            const auto nameOf = [&](const std::optional<Box>& box) {
                return box ? review.classes[box->label] : QJsonValue();
            };
            doubts << QJsonObject{{"path", worst[mistake.image].name},
                                  {"box", toJson(mistake.truth.value_or(mistake.found.value_or(Box())).area)},
                                  {"annotated", nameOf(mistake.truth)},
                                  {"found", nameOf(mistake.found)}};
        }
    }
    std::ranges::stable_sort(worst, std::greater(), &Evaluation::Item::loss);
    worst = worst.mid(0, Evaluation::mostItems);
    evaluation.details.json["annotation_errors"] = doubts;
    if (!doubts.isEmpty()) {
        evaluation.details.lines << fill(tr("Likely annotation errors: %1."), doubts.size());
    }
}

} // namespace

Evaluation
ObjectReview::frame(const std::function<std::optional<Metrics>(const QList<qsizetype>&)>& measureOf) const {
    QMap<QString, QList<qsizetype>> groups;
    for (qsizetype i = 0; i < images.size(); ++i) {
        groups[item(i).group] << i;
    }
    groups.remove({});
    QList<GroupResult> results;
    for (const auto& [name, members] : groups.asKeyValueRange()) {
        if (const std::optional<Metrics> metrics = measureOf(members)) {
            results.append({.name = name, .images = static_cast<int>(members.size()), .metrics = *metrics});
        }
    }
    return {.scope = split ? fill(tr("the %1 images"), titleOf(splitChoices, *split))
                           : tr("the annotated images that the model has not learnt from"),
            .source = dataset.root,
            .exposure = dataset.exposure,
            .groups = sortedByMerit(results)};
}

ObjectTally::Class ObjectTally::sum() const {
    Class all;
    for (const Class& own : classes) {
        all = {
            .truths = all.truths + own.truths, .found = all.found + own.found, .hits = all.hits + own.hits};
    }
    return all;
}

double ObjectTally::countError() const {
    double total = 0;
    for (const auto& [truths, found] : counts) {
        total += std::abs(found - truths);
    }
    return total / static_cast<double>(std::max<qsizetype>(1, counts.size()));
}

double ObjectTally::medianCountShare() const {
    std::vector<double> shares;
    for (const auto& [truths, found] : counts) {
        if (truths > 0) {
            shares.push_back(shareOf(std::abs(found - truths), truths));
        }
    }
    std::ranges::sort(shares);
    return shares.empty() ? 0 : (shares[shares.size() / 2] + shares[(shares.size() - 1) / 2]) / 2;
}

QString ObjectTally::text() const {
    const auto [truths, found, hits] = sum();
    return fill(
        tr("It finds %1 of %2 objects, and %3 that are not annotated so. An image's count is off by %4 on "
           "average."),
        hits, truths, found - hits, countError());
}

ObjectTally tallyOf(const ObjectReview& review, double threshold) {
    ObjectTally tally{.classes = QList<ObjectTally::Class>(review.classes.size())};
    std::vector<double> hitScores;
    for (int i = 0; i < review.images.size(); ++i) {
        const BoxComparison& image = review.images[i];
        auto& [truths, founds] = tally.counts.emplace_back();
        for (const auto& [kind, truth, found] : outcomesOf(image, threshold)) {
            ObjectMistake mistake{.image = i, .kind = kind};
            if (truth >= 0) {
                ++truths;
                ++tally.classes[mistake.truth.emplace(image.truth[truth]).label].truths;
            }
            if (found >= 0) {
                ++founds;
                ++tally.classes[mistake.found.emplace(image.found[found]).label].found;
            }
            if (kind == Outcome::Hit) {
                ++tally.classes[image.truth[truth].label].hits;
                hitScores.push_back(image.found[found].score);
            } else {
                tally.mistakes << mistake;
            }
        }
    }
    markAnnotationErrors(tally.mistakes, review, hitScores);
    std::ranges::stable_sort(tally.mistakes, std::greater(), [](const ObjectMistake& mistake) {
        return mistake.found ? mistake.found->score : 0;
    });
    return tally;
}

Evaluation evaluationOf(const ObjectReview& review, double threshold, Job& job) {
    const AveragePrecision precision(review.images, review.classes.size(), job);
    const ObjectTally tally = tallyOf(review, threshold);
    const auto [truths, found, hits] = tally.sum();
    const std::pair interval = precision.intervalAt50(job);
    Evaluation evaluation = review.frame([&](const QList<qsizetype>& members) -> std::optional<Metrics> {
        QList<BoxComparison> images;
        std::ranges::transform(members, std::back_inserter(images),
                               [&](qsizetype i) { return review.images[i]; });
        if (std::ranges::all_of(images, &QList<Box>::isEmpty, &BoxComparison::truth)) {
            return {};
        }
        return Metrics{.score = AveragePrecision(images, review.classes.size(), job).at50(),
                       .measure = measures::ap50,
                       .count = static_cast<int>(images.size())};
    });
    evaluation.headline = {.score = precision.at50(),
                           .measure = measures::ap50,
                           .count = static_cast<int>(review.images.size())};
    evaluation.interval = interval;
    evaluation.text =
        fill(tr("That is the mean average precision over the classes, where a box counts if it overlaps the "
                "true one by half. From %1 images, the 95% interval is %2 to %3."),
             review.images.size(), percentText(interval.first), percentText(interval.second));
    evaluation.metrics = {{measures::ap50, precision.at50(), interval},
                          {apOverSteps, precision.overSteps()},
                          {objectPrecision, shareOf(hits, found)},
                          {objectRecall, shareOf(hits, truths)},
                          {countMae, tally.countError()},
                          {countShare, tally.medianCountShare()}};
    evaluation.details = {.json = {{"threshold", threshold}},
                          .lines = {fill(tr("AP %1. The threshold is %2. %3"),
                                         percentText(precision.overSteps()), threshold, tally.text())}};
    addObjectClasses(evaluation, review, tally, precision);
    addWorstImages(evaluation, review, tally);
    if (constexpr double hardlyAnything = 0.1; precision.at50() < hardlyAnything) {
        evaluation.diagnoses.append(
            {.kind = Diagnosis::Kind::NoBetterThanBaseline,
             .text = tr("The model finds hardly anything. Check that the annotations fit their "
                        "objects, annotate more images, or train for longer.")});
    }
    return evaluation;
}

} // namespace pupil
