#include "core/device/crashes.h"

#include "core/base/files.h"

#include <QUuid>

namespace pupil {
namespace {

std::atomic<bool> watching = false;

QDir marksFolder() {
    return {cacheFolder() + "/crashes"};
}

QString prefixOf(QString device) {
    return QSysInfo::machineHostName().toUtf8().toHex() + u'.' + device.remove(u':') + u'.';
}

} // namespace

bool hasCrashed(const QString& device) {
    bool crashed = QFile::exists(marksFolder().filePath(prefixOf(device) + "crashed"));
    for (const QFileInfo& file : marksFolder().entryInfoList({prefixOf(device) + "*.lock"})) {
        QLockFile mark(file.filePath());
        mark.setStaleLockTime(0);
        // A mark that names its owner, and can be taken all the same, has outlived that process.
        if (qint64 owner = 0; mark.getLockInfo(&owner, nullptr, nullptr) &&
                              owner != QCoreApplication::applicationPid() && mark.tryLock()) {
            noteCrash(device);
            crashed = true;
        }
    }
    return crashed;
}

void noteCrash(const QString& device) {
    QFile mark(marksFolder().filePath(prefixOf(device) + "crashed"));
    std::ignore = marksFolder().mkpath(".") && mark.open(QIODevice::WriteOnly);
}

void forgetCrashes() {
    for (const QString& name : marksFolder().entryList({"*.crashed"})) {
        marksFolder().remove(name);
    }
}

void CrashWatch::enable() {
    watching = true;
}

bool CrashWatch::isEnabled() {
    return watching;
}

CrashWatch::CrashWatch(const QString& device) {
    if (watching && device != "cpu" && marksFolder().mkpath(".")) {
        m_mark
            .emplace(marksFolder().filePath(prefixOf(device) + QUuid::createUuid().toString(QUuid::Id128) +
                                            ".lock"))
            .tryLock();
    }
}

} // namespace pupil
