#include "core/metrics/policy.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/metrics/interval.h"

#include <QJsonArray>

namespace pupil {
namespace {

constexpr double policyRisk = 0.05;

double suspicionOf(const Policy& policy, const QList<double>& probabilities) {
    double sum = 0;
    for (const int label : policy.watched) {
        sum += probabilities[label];
    }
    return sum;
}

QStringList watchedNames(const Policy& policy, const QStringList& classes) {
    QStringList names;
    for (const int label : policy.watched) {
        names << classes[label];
    }
    return names;
}

/// Halfway in odds, which leaves room for the rounding of another device.
double between(double low, double high) {
    const double both = std::sqrt(low) * std::sqrt(high);
    const double neither = std::sqrt(std::max(1e-16, 1 - low) * std::max(1e-16, 1 - high));
    return std::clamp(both / (both + neither), std::min(high, std::nextafter(low, 1.0)), high);
}

/// Some of an evaluation's images, as so many independent trials.
struct Trials {
    Trials(const Policy& policy, const ClassEvaluation& evaluation, bool watched) {
        const auto isAmong = [&](int image) {
            return policy.watched.contains(evaluation.actual(image).first()) == watched;
        };
        images = std::max<qint64>(1, std::ranges::count_if(std::views::iota(0, evaluation.total()), isAmong));
        count = static_cast<int>(effectiveCount(evaluation, isAmong) + 1e-9);
    }

    // What so many images amount to.
    [[nodiscard]] int atLeast(int hits) const { return static_cast<int>(qint64{hits} * count / images); }
    [[nodiscard]] int atMost(int hits) const {
        return static_cast<int>((qint64{hits} * count + images - 1) / images);
    }

    qint64 images = 1;
    int count = 0;
};

QString shareText(double share) {
    return toText(100 * share) + u'%';
}

} // namespace

Policy::Ruling Policy::rule(const QList<double>& probabilities) const {
    Ruling ruling{.alarm = hasGoal() && suspicionOf(*this, probabilities) >= threshold};
    ruling.label =
        std::ranges::max(std::views::iota(0, static_cast<int>(probabilities.size())), {}, [&](int label) {
            return std::ranges::binary_search(watched, label) == ruling.alarm ? probabilities[label] : -1;
        });
    ruling.unsure = probabilities[ruling.label] < unsureBelow;
    return ruling;
}

void validate(const Policy& policy, qsizetype classCount) {
    if (const bool isShare = policy.unsureBelow >= 0 && policy.unsureBelow <= 1; !isShare) {
        throw Error(fill(tr("The confidence for \"unsure\" cannot be %1."), policy.unsureBelow),
                    tr("Give a share from 0 to 1, such as 0.8."));
    }
    if (const bool isShare = policy.missShare >= 1e-6 && policy.missShare <= 0.5;
        policy.hasGoal() && !isShare) {
        throw Error(fill(tr("The share that may be missed cannot be %1."), policy.missShare),
                    tr("Give a share above 0 and up to 0.5, such as 0.01 for 1%."));
    }
    if (policy.hasGoal() &&
        (policy.watched.size() >= classCount || policy.watched.first() < 0 ||
         std::ranges::adjacent_find(policy.watched, std::greater_equal()) != policy.watched.end())) {
        throw Error(tr("A goal needs some of the model's classes, and not all."),
                    tr("Watch the classes that must not be missed, such as the defects."));
    }
}

Policy withThreshold(Policy policy, const ClassEvaluation& evaluation) {
    validate(policy, evaluation.classCount());
    if (!policy.hasGoal()) {
        return policy;
    }
    std::vector<double> all;
    std::vector<double> watched;
    for (int i = 0; i < evaluation.total(); ++i) {
        all.push_back(suspicionOf(policy, probabilitiesOf(evaluation.logits(i), false)));
        if (policy.watched.contains(evaluation.actual(i).first())) {
            watched.push_back(all.back());
        }
    }
    if (watched.empty()) {
        throw Error(fill(tr("None of these images is of %1, so nothing shows how many would be missed."),
                         quotedList(watchedNames(policy, evaluation.classes()))),
                    tr("Add some to the validation images."), Error::Kind::TooLittleData);
    }
    std::ranges::sort(watched);
    const Trials trials(policy, evaluation, true);
    const double lowestCaught =
        watched[std::max(0, mostHitsWithin(policy.missShare, trials.count, policyRisk)) * trials.images /
                trials.count];
    double next = lowestCaught * 1e-16;
    for (const double suspicion : all) {
        next = suspicion < lowestCaught ? std::max(next, suspicion) : next;
    }
    policy.threshold = between(next, lowestCaught);
    return policy;
}

Trade tradeOf(const Policy& policy, const ClassEvaluation& evaluation) {
    Trade trade;
    for (int i = 0; i < evaluation.total(); ++i) {
        const Policy::Ruling ruling = policy.rule(probabilitiesOf(evaluation.logits(i), false));
        const int actual = evaluation.actual(i).first();
        const bool isWatched = policy.watched.contains(actual);
        ++(isWatched ? trade.watched : trade.others);
        (isWatched ? trade.missed : trade.falseAlarms) += ruling.alarm != isWatched ? 1 : 0;
        ++(ruling.unsure ? trade.unsure : trade.sure);
        trade.sureAndRight += !ruling.unsure && ruling.label == actual ? 1 : 0;
    }
    if (policy.hasGoal()) {
        const Trials watched(policy, evaluation, true);
        const Trials others(policy, evaluation, false);
        trade.watchedGroups = watched.count;
        trade.missBound = shareAtMost(watched.atMost(trade.missed), watched.count, policyRisk);
        trade.meetsGoal =
            watched.atMost(trade.missed) <= mostHitsWithin(policy.missShare, watched.count, policyRisk);
        trade.needed = static_cast<int>(std::ceil(std::log(policyRisk) / std::log1p(-policy.missShare)));
        trade.falseAlarmsLow = shareAtLeast(others.atLeast(trade.falseAlarms), others.count, policyRisk / 2);
        trade.falseAlarmsHigh = shareAtMost(others.atMost(trade.falseAlarms), others.count, policyRisk / 2);
    }
    return trade;
}

QString policyText(const Policy& policy, const QStringList& classes) {
    QStringList sentences;
    if (policy.hasGoal()) {
        sentences << fill(tr("To miss at most %1 of %2, the alarm is raised from a probability of %3."),
                          shareText(policy.missShare), quotedList(watchedNames(policy, classes)),
                          QString::number(policy.threshold, 'g', policy.threshold > 0.99 ? 7 : 3));
    }
    if (policy.unsureBelow > 0) {
        sentences << fill(tr("Below a confidence of %1 the answer is \"unsure\"."),
                          shareText(policy.unsureBelow));
    }
    return sentences.join(u' ');
}

QStringList tradeSentences(const Trade& trade, const Policy& policy) {
    QStringList sentences;
    if (policy.hasGoal() && trade.watched > 0) {
        sentences << fill(tr("Missed: %1 of %2. The true share is at most %3, at 95% confidence."),
                          trade.missed, trade.watched, percentText(trade.missBound));
    }
    if (policy.hasGoal() && trade.others > 0) {
        sentences << fill(tr("False alarms: %1 of %2, or %3 (95% interval: %4 to %5)."), trade.falseAlarms,
                          trade.others, percentText(1.0 * trade.falseAlarms / trade.others),
                          percentText(trade.falseAlarmsLow), percentText(trade.falseAlarmsHigh));
    }
    if (policy.hasGoal() && !trade.meetsGoal) {
        sentences << (trade.watchedGroups < trade.needed
                          ? fill(tr("These images are too few to show that the goal is met: that takes at "
                                    "least %1 of the watched classes%2."),
                                 trade.needed,
                                 trade.watchedGroups < trade.watched ? tr(", each from another group")
                                                                     : QString())
                          : tr("These images do not show that the goal is met."));
    }
    if (policy.unsureBelow > 0) {
        sentences << fill(tr("Unsure: %1 of %2. Of the other %3 answers, %4 are right."), trade.unsure,
                          trade.unsure + trade.sure, trade.sure, trade.sureAndRight);
    }
    return sentences;
}

QJsonObject toJson(const Policy& policy, const QStringList& classes) {
    return {{"watched", QJsonArray::fromStringList(watchedNames(policy, classes))},
            {"miss_at_most", policy.hasGoal() ? policy.missShare : QJsonValue()},
            {"threshold", policy.hasGoal() ? policy.threshold : QJsonValue()},
            {"unsure_below", policy.unsureBelow}};
}

Policy policyFromJson(const QJsonValue& json, const QStringList& classes) {
    Policy policy{.missShare = json["miss_at_most"].toDouble(),
                  .threshold = json["threshold"].toDouble(),
                  .unsureBelow = json["unsure_below"].toDouble()};
    for (const QJsonValue name : json["watched"].toArray()) {
        policy.watched << static_cast<int>(classes.indexOf(name.toString()));
    }
    validate(policy, classes.size());
    return policy;
}

} // namespace pupil
