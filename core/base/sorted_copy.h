#pragma once

#include <QList>
#include <QString>

#include <functional>

namespace pupil {

struct SortedFile {
    QString file;
    int folder = 0; ///< A position among the names.
};

/// Copies files into subfolders of `target`, whose names are made safe and distinct. The target must be new
/// or empty, and outside `sources`. If it fails, or `progress` throws, no copy is left.
void copySorted(const QList<SortedFile>& files, const QStringList& folderNames, const QString& target,
                const QStringList& sources, const std::function<void(qsizetype done)>& progress);

} // namespace pupil
