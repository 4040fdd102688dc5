#include "core/device/findings.h"

#include <QJsonArray>
#include <QVersionNumber>

namespace pupil {
namespace {

QList<Version> versionsOf(const DeviceReport& report) {
    QList<Version> versions = report.machine.versions;
    for (const Device& device : report.devices) {
        for (const Version& library : device.libraries) {
            if (!std::ranges::contains(versions, library.name, &Version::name)) {
                versions << library;
            }
        }
    }
    return versions;
}

/// LibTorch and OpenCV change their binary interface with each minor version. The others can be newer than
/// what Pupil was compiled with, and a PJRT plug-in also older.
bool disagrees(const Version& version) {
    const QVersionNumber compiled = QVersionNumber::fromString(version.compiled);
    const QVersionNumber loaded = QVersionNumber::fromString(version.loaded);
    const int ahead = loaded.minorVersion() - compiled.minorVersion();
    const bool isStrict = version.name == "LibTorch" || version.name == "OpenCV";
    return !compiled.isNull() && !loaded.isNull() &&
           (compiled.majorVersion() != loaded.majorVersion() || (ahead < 0 && version.name != "PJRT") ||
            (ahead > 0 && isStrict));
}

QStringList idleGpus(const DeviceReport& report) {
    const auto reasonOf = [&](const char* name) {
        const auto device = std::ranges::find(report.devices, name, &Device::name);
        return device == report.devices.end() ? QString() : device->reason;
    };
    const bool hasDriver = std::ranges::contains(report.machine.versions, "NVIDIA driver", &Version::name);
    const bool hasCuda = std::ranges::contains(versionsOf(report), "CUDA", &Version::name);
    const QString cuda = reasonOf("cuda:0");
    QStringList findings;
    if (report.machine.gpuMakers.contains("NVIDIA") && !cuda.isEmpty()) {
        findings << (QStringList{tr("This machine has an NVIDIA GPU that Pupil cannot use."), cuda} +
                     (hasDriver || hasCuda ? QStringList() : QStringList{tr("Install NVIDIA's driver.")}) +
                     (hasCuda ? QStringList() : QStringList{cudaPackageAdvice()}))
                        .join(u' ');
    }
    if (report.machine.gpuMakers.contains("AMD") && !cuda.isEmpty()) {
        findings << tr("This machine has an AMD GPU, which this build cannot use: that needs LibTorch's ROCm "
                       "build. Train on the CPU.");
    }
    if (report.machine.gpuMakers.contains("Intel") && !reasonOf("xpu").isEmpty()) {
        findings << fill(tr("This machine has an Intel GPU that Pupil cannot use. %1 An Arc GPU works with "
                            "LibTorch's XPU build; with an older one, train on the CPU."),
                         reasonOf("xpu"));
    }
    return findings;
}

QStringList findingsOf(const Device& device, const Device& cpu) {
    QStringList findings;
    for (const Precision precision : realPrecisions) {
        if (const auto check = device.failureIn(precision)) {
            findings << (precision == Precision::Fp32
                             ? fill(tr("%1 cannot be used. %2"), device.title, findingOf(*check))
                             : fill(tr("%1 cannot be used in %2. %3"), device.title,
                                    keyOf(precisionChoices, precision), findingOf(*check)));
        }
    }
    const auto isOdd = [](const Check& check) {
        return check.family == Family::Recurrent && !check.isSound();
    };
    if (const auto odd = std::ranges::find_if(device.checks, isOdd);
        odd != device.checks.end() && device.isUsable()) {
        findings << fill(tr("%1 can be used, since no model needs what went wrong. %2"), device.title,
                         findingOf(*odd));
    }
    if (device.hasCrashed) {
        findings << fill(tr("%1 has crashed before, so training on it runs in a separate process. Update its "
                            "driver; checking again forgets the crash."),
                         device.title);
    }
    return findings + slownessOf(device, device.bestPrecision(), cpu);
}

} // namespace

QString cudaPackageAdvice() {
    return tr("Get the package pupil-cu126 for a GTX 10 to RTX 40 or a V100, or pupil-cu130 for an RTX 50.");
}

QString speedText(double imagesPerSecond) {
    return fill(tr("%1 images/s"), QString::number(imagesPerSecond, 'f', imagesPerSecond < 100 ? 1 : 0));
}

QStringList slownessOf(const Device& device, Precision precision, const Device& cpu) {
    const double speed = device.speedIn(precision);
    QStringList warnings;
    if (speed > 0 && speed < device.speedIn(Precision::Fp32)) {
        warnings << fill(tr("On %1, %2 is slower than fp32: %3 against %4. Choose the precision auto."),
                         device.title, keyOf(precisionChoices, precision), speedText(speed),
                         speedText(device.speedIn(Precision::Fp32)));
    }
    if (speed > 0 && device.speed() < cpu.speed()) {
        const auto timed = std::ranges::find(device.checks, Family::Speed, &Check::family);
        const QString why =
            timed->outcome == Check::Outcome::OnCpu
                ? fill(tr(" It lacks %1, for which data goes to the CPU and back."), timed->detail)
                : QString();
        warnings << fill(tr("%1 is slower than the CPU: %2 against %3.%4 Auto does not choose it."),
                         device.title, speedText(device.speed()), speedText(cpu.speed()), why);
    }
    return warnings;
}

QStringList findingsOf(const DeviceReport& report) {
    const Machine& machine = report.machine;
    QStringList findings;
    if (machine.buildArchitecture != machine.architecture) {
        findings << fill(tr("This is Pupil's build for %1, running under emulation on an %2 processor. That "
                            "is slow, and hides the GPU. Install the build for %2."),
                         machine.buildArchitecture, machine.architecture);
    }
    for (const Version& version : versionsOf(report)) {
        if (disagrees(version)) {
            findings << fill(
                tr("Pupil was built with %1 %2, but %3 is loaded. Take the other copy off the library path "
                   "(LD_LIBRARY_PATH, or DYLD_LIBRARY_PATH on a Mac), or install Pupil again."),
                version.name, version.compiled, version.loaded);
        }
    }
    findings << idleGpus(report);
    for (const Device& device : report.devices) {
        findings << findingsOf(device, report.devices.first());
    }
    return findings;
}

QString describe(const Version& version) {
    if (version.loaded.isEmpty()) {
        return fill(tr("%1: compiled with %2, and not started"), version.name, version.compiled);
    }
    return version.compiled.isEmpty()
               ? fill("%1 %2", version.name, version.loaded)
               : fill(tr("%1 %2 (compiled with %3)"), version.name, version.loaded, version.compiled);
}

QStringList describe(const Machine& machine) {
    QStringList lines{machine.system,
                      fill(tr("Built for %1, running on %2 with %3"), machine.buildArchitecture,
                           machine.architecture, machine.instructions),
                      fill(tr("%1 cores, %2 GB of memory"), machine.cores,
                           static_cast<double>(machine.memory) / (1 << 30))};
    if (!machine.gpuMakers.isEmpty()) {
        lines << fill(tr("Graphics by %1"), machine.gpuMakers.join(", "));
    }
    for (const Version& version : machine.versions) {
        lines << describe(version);
    }
    return lines;
}

QString describe(const Check& check) {
    QString text = titleOf(outcomeChoices, check.outcome);
    if (check.family == Family::Speed && check.isSound()) {
        text = speedText(check.value);
    } else if (check.outcome == Check::Outcome::Passed || check.outcome == Check::Outcome::Wrong) {
        text = fill(tr("%1 (error %2)"), text, QString::number(check.value, 'e', 0));
    }
    if (check.detail.isEmpty()) {
        return text;
    }
    return fill(check.family == Family::Speed && check.isSound() ? tr("%1; on the CPU: %2") : "%1: %2", text,
                check.detail);
}

QString describeChoice(const DeviceReport& report) {
    const Device chosen = chooseDevice("auto", report.devices);
    return fill(chosen.precisions.size() > 1
                    ? tr("Auto trains on: %1, in the precision that suits the model.")
                    : tr("Auto trains on: %1, in fp32."),
                chosen.title);
}

QString reportText(const DeviceReport& report) {
    QStringList lines = describe(report.machine);
    for (const Device& device : report.devices) {
        lines << QString()
              << fill("%1: %2. %3", device.name, device.title,
                      device.isUsable() ? tr("Usable.") : device.reason);
        for (const Version& library : device.libraries) {
            lines << "  " + describe(library);
        }
        for (const Check& check : device.checks) {
            lines << fill("  %1 %2 %3", keyOf(precisionChoices, check.precision),
                          keyOf(familyChoices, check.family).leftJustified(23), describe(check));
        }
    }
    return (lines << QString() << describeChoice(report) << findingsOf(report)).join(u'\n');
}

QJsonObject toJson(const DeviceReport& report) {
    const Machine& machine = report.machine;
    QJsonObject versions;
    for (const auto& [name, compiled, loaded] : versionsOf(report)) {
        versions[name.toLower().replace(u' ', u'_')] =
            QJsonObject{{"compiled", compiled}, {"loaded", loaded}};
    }
    QJsonArray devices;
    for (const Device& device : report.devices) {
        devices << toJson(device);
    }
    return {{"machine", QJsonObject{{"system", machine.system},
                                    {"build_architecture", machine.buildArchitecture},
                                    {"architecture", machine.architecture},
                                    {"emulated", machine.buildArchitecture != machine.architecture},
                                    {"instructions", machine.instructions},
                                    {"cores", machine.cores},
                                    {"memory", machine.memory},
                                    {"graphics", QJsonArray::fromStringList(machine.gpuMakers)}}},
            {"versions", versions},
            {"devices", devices},
            {"auto", chooseDevice("auto", report.devices).name},
            {"findings", QJsonArray::fromStringList(findingsOf(report))},
            {"checked", report.checked.toUTC().toString(Qt::ISODateWithMs)}};
}

} // namespace pupil
