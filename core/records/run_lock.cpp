#include "core/records/run_lock.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/records/run_files.h"

#include <condition_variable>
#include <filesystem>

namespace pupil {
namespace {

using namespace std::chrono_literals;

constexpr auto staleAfter = 5min;

void renew(const std::stop_token& stop, const std::filesystem::path& path) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, 30s, [&] { return stop.stop_requested(); })) {
        std::error_code ignored;
        std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
    }
}

} // namespace

RunLock::RunLock(const QString& runPath) : m_lock(runPath + run_files::lock) {
    m_lock.setStaleLockTime(staleAfter);
    if (!m_lock.tryLock(300)) { // a listing may hold it for a moment
        const bool inUse = m_lock.error() == QLockFile::LockFailedError;
        throw(
            inUse
                ? Error(tr("This run is being trained right now."),
                        tr("Wait for it to end, or stop it first. If it was killed on another machine, wait "
                           "five minutes."))
                : Error(tr("The folder cannot be written to."),
                        tr("Choose a place that you may write to, on a disk that is not full."),
                        Error::Kind::System))
            .about(runPath);
    }
    m_renewer = std::jthread(renew, QFileInfo(m_lock.fileName()).filesystemFilePath());
}

bool RunLock::isHeld(const QString& runPath) {
    QLockFile lock(runPath + run_files::lock);
    lock.setStaleLockTime(staleAfter);
    if (!QFile::exists(lock.fileName()) || lock.tryLock()) {
        return false;
    }
    // A folder that this user can only read gives another error, whatever the lock's state.
    return lock.error() == QLockFile::LockFailedError;
}

} // namespace pupil
