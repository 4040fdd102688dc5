#pragma once

#include <QHash>
#include <QString>

namespace pupil {

/// Any text as one name that Linux, macOS and Windows all accept for a file or a folder.
[[nodiscard]] QString portableName(const QString& text);
[[nodiscard]] QString portablePath(const QString& path); ///< The same for each part of a relative path.

/// Whether `path`, which need not exist, is `folder` or lies below it, once links are followed.
[[nodiscard]] bool isInside(const QString& path, const QString& folder);

/// Hands out paths that differ in more than letter case, by numbering repeats: "a.jpg", "a (2).jpg".
class UniqueNames {
public:
    [[nodiscard]] QString claim(const QString& path, bool hasExtension = true);

private:
    QHash<QString, int> m_claims;
};

} // namespace pupil
