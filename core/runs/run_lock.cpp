#include "core/runs/run_lock.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/task/run_files.h"

#include <QFile>

namespace pupil {

// A listing may hold it for a moment.
RunLock::RunLock(const QString& runPath) : m_lock(runPath + run_files::lock, std::chrono::milliseconds(300)) {
    if (m_lock.isRefused()) {
        throw Error(tr("This run is being trained right now."),
                    tr("Wait for it to end, or stop it first. If it was killed on another machine, wait five "
                       "minutes."),
                    Error::Kind::InUse)
            .about(runPath);
    }
    if (m_lock.state() == FileLock::State::Unwritable) {
        throw Error(tr("The folder cannot be written to."),
                    tr("Choose a place that you may write to, on a disk that is not full."),
                    Error::Kind::Disk)
            .about(runPath);
    }
}

bool RunLock::isHeld(const QString& runPath) {
    return QFile::exists(runPath + run_files::lock) && FileLock(runPath + run_files::lock, {}).isRefused();
}

} // namespace pupil
