#include "core/device/doctor.h"

#include "core/base/files.h"
#include "core/device/crashes.h"
#include "core/device/drivers.h"
#include "core/device/findings.h"
#include "core/device/pjrt.h"
#include "core/jobs/child.h"
#include "core/platform/system.h"

#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QJsonArray>
#include <QJsonDocument>

#include <ATen/detail/CUDAHooksInterface.h>

namespace pupil {
namespace {

/// The child's next line, or none if it has died or used up its time.
std::optional<QJsonObject> answerOf(Child& child, const Progress& progress, Job& job) {
    const int seconds = qEnvironmentVariableIntValue("PUPIL_CHECK_SECONDS");
    const QDeadlineTimer deadline(std::chrono::seconds(seconds > 0 ? seconds : 120));
    std::optional<QJsonObject> line;
    while (!line && !child.hasEnded() && !deadline.hasExpired()) {
        // A pause would count against the device, and hold up others who wait for the result.
        job.note(progress);
        line = child.next();
    }
    return line;
}

QList<Device> listInChild(Device kind, Job& job) {
    Child child({commandLineProgram(), "probe", kind.name, "--json"});
    const auto line = answerOf(child, {.stage = fill(tr("Starting the driver: %1"), kind.title)}, job);
    if (!line) {
        kind.reason =
            (child.hasEnded() ? fill(tr("Its driver crashed on starting. %1"), child.lastWords()).trimmed()
                              : tr("Its driver did not answer.")) +
            u' ' + tr("Update the driver, restart the machine and check again.");
        return {kind};
    }
    QList<Device> devices;
    std::ranges::transform(line->value("devices").toArray(), std::back_inserter(devices), deviceFromJson);
    kind.reason = line->value("error").toString();
    return devices.isEmpty() ? QList{kind} : devices;
}

void checkInChild(Device& device, Precision precision, Job& job) {
    Child child({commandLineProgram(), "probe", device.name, keyOf(precisionChoices, precision)});
    for (const auto& family : familyChoices) {
        const auto line = answerOf(child,
                                   {.stage = fill(tr("Checking %1"), device.title),
                                    .done = device.checks.size(),
                                    .total = device.precisions.size() * std::ssize(familyChoices)},
                                   job);
        if (!line) {
            device.checks.append(
                {.family = family.value,
                 .precision = precision,
                 .outcome = child.hasEnded() ? Check::Outcome::Crashed : Check::Outcome::Hung,
                 .detail = child.lastWords()});
            return;
        }
        // After a failure the speed does not matter, and its test could be slow.
        if (device.checks.emplace_back(checkFromJson(*line)).family == Family::TransposedConvolution &&
            device.failureIn(precision)) {
            return;
        }
    }
}

QList<Device> checkAll(Job& job) {
    QList<Device> devices;
    for (const Device& kind : deviceKinds()) {
        devices << (kind.isUsable() && kind.name != "cpu" ? listInChild(kind, job) : QList{kind});
    }
    for (Device& device : devices) {
        for (const Precision precision : device.precisions) {
            if (device.isUsable()) {
                checkInChild(device, precision, job);
                device.reason = device.failureIn(Precision::Fp32).transform(findingOf).value_or(QString());
            }
        }
    }
    return devices;
}

/// Stands for all that the results depend on.
QString signatureOf(const Machine& machine) {
    QStringList facts = describe(machine) << QSysInfo::machineHostName();
    for (const char* variable :
         {"CUDA_VISIBLE_DEVICES", "ZE_AFFINITY_MASK", "LD_LIBRARY_PATH", "LD_PRELOAD"}) {
        facts << qEnvironmentVariable(variable);
    }
    for (const QString& path : {commandLineProgram(), torchPluginPath(), pjrt::pluginPath()}) {
        facts << path << toText(QFileInfo(path).lastModified().toMSecsSinceEpoch());
    }
    return QCryptographicHash::hash(facts.join(u'\n').toUtf8(), QCryptographicHash::Sha256).toHex().first(16);
}

bool recall(const QString& path, DeviceReport& report) try {
    const QJsonValue json = readJson(path, 1 << 20);
    QList<Device> devices;
    std::ranges::transform(json["devices"].toArray(), std::back_inserter(devices), deviceFromJson);
    if (devices.value(0).name != "cpu") {
        return false;
    }
    report.devices = devices;
    report.checked = QFileInfo(path).lastModified();
    return true;
} catch (const Error&) {
    return false;
}

/// One check at a time, or they would time each other. Without a cache folder it is done all the same.
void checkAndKeep(const QString& path, bool again, DeviceReport& report, Job& job) {
    QDir().mkpath(QFileInfo(path).path());
    QLockFile lock(path + ".lock");
    lock.setStaleLockTime(0);
    while (!lock.tryLock(100) && lock.error() == QLockFile::LockFailedError) {
        job.note({.stage = tr("Waiting for the device check")});
    }
    if (again || !recall(path, report)) {
        report.devices = checkAll(job);
        report.checked = QDateTime::currentDateTime();
        if (lock.isLocked()) {
            writeFile(path, QJsonDocument(toJson(report)).toJson());
        }
    }
}

bool hasAccelerator(const QList<Device>& devices) {
    return std::ranges::any_of(devices.sliced(1), &Device::isUsable);
}

} // namespace

DeviceReport checkDevices(Checking checking, Job& job) {
    DeviceReport report{.machine = thisMachine(), .devices = deviceKinds()};
    const QString path = fill("%1/devices/%2.json", cacheFolder(), signatureOf(report.machine));
    const bool again = checking == Checking::Again;
    if (again ||
        (!recall(path, report) && (checking == Checking::UnlessKnown || hasAccelerator(report.devices)))) {
        checkAndKeep(path, again, report, job);
    }
    for (Device& device : report.devices) {
        device.hasCrashed = hasCrashed(device.name) && !again;
    }
    if (again) {
        forgetCrashes();
    }
    return report;
}

Placement place(const QString& device, Precision precision, Job& job) {
    QList<Device> devices = deviceKinds();
    const bool mayMix = precision != Precision::Fp32 && devices.first().precisions.size() > 1;
    if (mayMix || (device.toLower() != "cpu" && hasAccelerator(devices))) {
        devices = checkDevices(Checking::UnlessKnown, job).devices;
    }
    Placement placement{.device = chooseDevice(device, devices)};
    placement.device.hasCrashed = hasCrashed(placement.device.name);
    placement.precision = choosePrecision(precision, placement.device);
    placement.warnings = slownessOf(placement.device, placement.precision, devices.first());
    if (device.toLower() == u"auto" && !at::detail::getCUDAHooks().isBuilt() && !nvidiaDriver().isEmpty()) {
        placement.warnings << tr("This machine has an NVIDIA driver, and this package cannot use its GPU.") +
                                  u' ' + cudaPackageAdvice();
    }
    return placement;
}

QString deviceForInference(const QString& device, Job& job) {
    const Device chosen = place(device, Precision::Fp32, job).device;
    return chosen.hasCrashed && CrashWatch::isEnabled() ? "cpu" : chosen.name;
}

} // namespace pupil
