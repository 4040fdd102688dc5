#pragma once

// Which devices have taken a process down. The window no longer uses those in its own process.

#include <QLockFile>

#include <optional>

namespace pupil {

[[nodiscard]] bool hasCrashed(const QString& device);
void noteCrash(const QString& device);
void forgetCrashes();

/// If the process ends while one of these lives, its device has crashed. The CPU is never suspected.
class CrashWatch {
public:
    /// Only the window watches: on the command line, Ctrl+C would count as a crash.
    static void enable();
    [[nodiscard]] static bool isEnabled();

    explicit CrashWatch(const QString& device);

private:
    std::optional<QLockFile> m_mark;
};

} // namespace pupil
