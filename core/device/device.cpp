#include "core/device/device.h"

namespace pupil {

std::optional<Check> Device::failureIn(Precision precision) const {
    const auto failure = std::ranges::find_if(checks, [&](const Check& check) {
        return check.precision == precision && !check.isSound() && check.family != Family::Recurrent;
    });
    return failure == checks.end() ? std::nullopt : std::optional(*failure);
}

double Device::speedIn(Precision precision) const {
    const auto timed = std::ranges::find_if(checks, [&](const Check& check) {
        return check.precision == precision && check.family == Family::Speed;
    });
    return timed == checks.end() || failureIn(precision) ? 0 : timed->value;
}

Precision Device::bestPrecision() const {
    return fastestOf([this](Precision precision) { return speedIn(precision); });
}

Precision fastestOf(const std::function<double(Precision)>& speedIn) {
    constexpr double gain = 1.25;
    Precision best = Precision::Fp32;
    for (const Precision precision : realPrecisions) {
        best = speedIn(precision) > gain * speedIn(best) ? precision : best;
    }
    return best;
}

Device chooseDevice(const QString& name, const QList<Device>& devices) {
    const QString wanted = name.toLower() == "cuda" ? "cuda:0" : name.toLower();
    if (wanted == "auto") {
        return *std::ranges::max_element(
            devices, {}, [](const Device& device) { return device.isUsable() ? device.speed() : 0; });
    }
    const auto known = std::ranges::find(devices, wanted, &Device::name);
    if (known != devices.end() && known->isUsable()) {
        return *known;
    }
    QStringList usable{"auto"};
    for (const Device& device : devices) {
        usable << (device.isUsable() ? QStringList{device.name} : QStringList());
    }
    throw Error(known == devices.end() ? fill(tr("There is no device \"%1\"."), name)
                                       : fill(tr("The device %1 cannot be used. %2"), name, known->reason),
                fill(tr("Choose from %1."), usable.join(", ")),
                known == devices.end() ? Error::Kind::Missing : Error::Kind::Unsupported);
}

Precision choosePrecision(Precision wanted, const Device& device) {
    if (wanted == Precision::Auto) {
        return device.bestPrecision();
    }
    const QString key = keyOf(precisionChoices, wanted);
    const QString remedy = tr("Choose the precision auto or fp32.");
    if (!device.precisions.contains(wanted)) {
        throw Error(
            fill(tr("The device %1 has no %2 arithmetic, and imitating it would be slow."), device.name, key),
            remedy, Error::Kind::Unsupported);
    }
    if (const auto failure = device.failureIn(wanted); failure && wanted != Precision::Fp32) {
        throw Error(fill(tr("The device %1 cannot be used in %2. %3"), device.name, key, findingOf(*failure)),
                    remedy, Error::Kind::Unsupported);
    }
    return wanted;
}

QString findingOf(const Check& check) {
    const QString test = fill("%1, %2", titleOf(familyChoices, check.family).toLower(),
                              keyOf(precisionChoices, check.precision));
    const QString quoted = check.outcome == Check::Outcome::Failed ? " %1" : tr(" It said: \"%1\".");
    const QString words = check.detail.isEmpty() ? QString() : fill(quoted, check.detail);
    QString cause = fill(tr("It failed its check (%1)."), test);
    if (check.outcome == Check::Outcome::Wrong) {
        cause = fill(tr("It gave wrong numbers in its check (%1): they are %2 off the CPU's."), test,
                     percentText(check.value));
    } else if (check.outcome == Check::Outcome::Crashed) {
        cause = fill(tr("It crashed in its check (%1)."), test);
    } else if (check.outcome == Check::Outcome::Hung) {
        cause = fill(tr("It did not answer in its check (%1)."), test);
    }
    return cause + words + u' ' +
           (check.family == Family::Recurrent
                ? tr("That usually means that a library such as cuDNN is not the one that LibTorch was built "
                     "with. Take other copies of it off the library path, and check again.")
                : tr("Update its driver, restart the machine and check again."));
}

} // namespace pupil
