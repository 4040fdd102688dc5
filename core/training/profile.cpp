#include "core/training/profile.h"

#include <QJsonArray>

#include <numeric>

namespace pupil {
namespace {

QString adviceFor(Activity activity) {
    switch (activity) {
    case Activity::Decoding:
        return tr("The bottleneck is decoding: %1 of the time goes on waiting for images. Use more loader "
                  "threads, a larger image cache or a faster disk; only the first epoch reads the files.");
    case Activity::Augmenting:
        return tr("The bottleneck is augmenting: %1 of the time goes on waiting for images. Use more loader "
                  "threads, or lighter augmentation.");
    case Activity::Transfer:
        return tr("The bottleneck is the transfer to the device, with %1 of the time. Use smaller images.");
    case Activity::Exchange:
        return tr("The bottleneck is the exchange of gradients: %1 of the time goes on waiting for other "
                  "workers. Use a larger batch, or fewer workers.");
    case Activity::Optimiser:
        return tr("The bottleneck is the optimiser, with %1 of the time. Use a larger batch.");
    case Activity::Validation:
        return tr("The bottleneck is validation, with %1 of the time. Hold out less of the data.");
    default:
        return tr("The bottleneck is the network's arithmetic, with %1 of the time, as it should be. Only a "
                  "faster device, a smaller model or smaller inputs would be quicker.");
    }
}

} // namespace

double Profile::total() const {
    return std::reduce(seconds.begin() + static_cast<int>(Activity::Waiting), seconds.end());
}

Bottleneck bottleneckOf(const Profile& profile) {
    if (profile.steps == 0 || profile.total() <= 0) {
        return {};
    }
    double onCpu = 0;
    for (const Fallback& fallback : profile.fallbacks) {
        onCpu += fallback.seconds;
    }
    const auto larger = [&](Activity a, Activity b) { return profile[a] > profile[b] ? a : b; };
    // What could be avoided is named from a quarter of the time on, although the arithmetic may take more.
    QList<std::pair<double, Activity>> suspects{
        {profile[Activity::Waiting], larger(Activity::Decoding, Activity::Augmenting)}};
    for (const Activity activity :
         {Activity::Transfer, Activity::Exchange, Activity::Optimiser, Activity::Validation}) {
        suspects.emplace_back(profile[activity], activity);
    }
    auto [seconds, worst] = std::ranges::max(suspects);
    if (onCpu >= std::max(seconds, profile.total() / 4)) {
        return {"fallback",
                fill(tr("The bottleneck is the operators that the device lacks, above all %1: on the CPU "
                        "they take %2 of the time. Training on the CPU alone may be quicker."),
                     profile.fallbacks.first().name, percentText(std::min(1.0, onCpu / profile.total())))};
    }
    if (const double arithmetic = profile[Activity::Forward] + profile[Activity::Backward];
        seconds < std::min(arithmetic, profile.total() / 4)) {
        seconds = arithmetic;
        worst = larger(Activity::Forward, Activity::Backward);
    }
    return {keyOf(activityChoices, worst), fill(adviceFor(worst), percentText(seconds / profile.total()))};
}

QString describe(const Fallback& fallback) {
    return fill(tr("The device lacks %1, which ran on the CPU %2 times, for %3 s."), fallback.name,
                fallback.calls, QString::number(fallback.seconds, 'f', 2));
}

QJsonObject toJson(const Profile& profile) {
    QJsonObject seconds;
    for (const auto& activity : activityChoices) {
        seconds[activity.key] = profile[activity.value];
    }
    QJsonArray fallbacks;
    for (const Fallback& fallback : profile.fallbacks) {
        fallbacks << QJsonObject{
            {"operator", fallback.name}, {"calls", fallback.calls}, {"seconds", fallback.seconds}};
    }
    return {{"steps", profile.steps},
            {"seconds", seconds},
            {"fallbacks", fallbacks},
            {"bottleneck", bottleneckOf(profile).key}};
}

Profile profileFromJson(const QJsonValue& json) {
    Profile profile{.steps = json["steps"].toInteger()};
    for (const auto& activity : activityChoices) {
        profile[activity.value] = json["seconds"][activity.key].toDouble();
    }
    for (const QJsonValue entry : json["fallbacks"].toArray()) {
        profile.fallbacks.append(
            {entry["operator"].toString(), entry["calls"].toInteger(), entry["seconds"].toDouble()});
    }
    return profile;
}

} // namespace pupil
