#include "core/base/file_lock.h"

#include <QFileInfo>
#include <QSysInfo>

#include <condition_variable>
#include <filesystem>

namespace pupil {
namespace {

QByteArray holderIn(const QLockFile& lock) {
    QFile file(lock.fileName());
    return file.open(QIODevice::ReadOnly) ? file.read(1024).trimmed() : QByteArray();
}

bool isFromAnotherMachine(const QLockFile& lock) {
    QString host;
    return lock.getLockInfo(nullptr, &host, nullptr) &&
           (host.compare(QSysInfo::machineHostName(), Qt::CaseInsensitive) != 0 ||
            !holderIn(lock).contains(QSysInfo::machineUniqueId()));
}

} // namespace

FileLock::FileLock(const QString& path, std::chrono::milliseconds patience, std::chrono::milliseconds renewal)
    : m_lock(path) {
    using namespace std::chrono_literals;
    // On this machine the system keeps a living holder's file from being removed, so any other is stale,
    // also one that is empty, was copied with its folder, or names a process number that is in use again.
    const bool isForeign = isFromAnotherMachine(m_lock);
    m_lock.setStaleLockTime(isForeign || !QFile::exists(path) ? 5min : 1ms);
    if (!m_lock.tryLock(patience)) {
        const State refusal = isForeign ? State::HeldOnAnotherMachine : State::HeldOnThisMachine;
        m_state = m_lock.error() == QLockFile::LockFailedError ? refusal : State::Unwritable;
        return;
    }
    m_holder = holderIn(m_lock);
    m_renewer = std::jthread([this, renewal](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        while (!never.wait_for(lock, stop, renewal, [&] { return stop.stop_requested(); })) {
            renew();
        }
    });
}

bool FileLock::isTakenOver() const {
    const QByteArray holder = holderIn(m_lock);
    return !holder.isEmpty() && holder != m_holder;
}

void FileLock::renew() const {
    if (isTakenOver()) {
        return;
    }
    // Some sync clients pass a file on only if its content changes. Windows lets only its time be changed.
    if (QFile file(m_lock.fileName()); file.open(QIODevice::Append | QIODevice::ExistingOnly)) {
        file.write("\n");
    }
    std::error_code ignored;
    std::filesystem::last_write_time(QFileInfo(m_lock.fileName()).filesystemFilePath(),
                                     std::filesystem::file_time_type::clock::now(), ignored);
}

} // namespace pupil
