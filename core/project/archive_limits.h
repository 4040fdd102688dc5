// What any archive must keep to before Pupil unpacks it.
#pragma once

#include <QRegularExpression>

#include <algorithm>

namespace pupil {

inline constexpr qint64 archiveByteLimit = qint64{64} << 30;
inline constexpr qint64 archiveRatioLimit = 200;              ///< Expanded size over the archive's own...
inline constexpr qint64 archiveRatioFrom = qint64{256} << 20; ///< ...once it expands to more than this.

[[nodiscard]] constexpr qint64 expansionLimit(qint64 archiveBytes) {
    return std::clamp(archiveRatioLimit * archiveBytes, archiveRatioFrom, archiveByteLimit);
}

/// `path` is an entry's, with '/'.
[[nodiscard]] inline bool leavesItsFolder(const QString& path) {
    static const QRegularExpression escapes(R"(^/|^[A-Za-z]:|(^|/)\.\.(/|$))");
    return path.contains(escapes);
}

} // namespace pupil
