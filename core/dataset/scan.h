#pragma once

#include "core/jobs/job.h"

#include <QList>
#include <QSize>
#include <QStringList>

namespace pupil {

inline constexpr qsizetype fileLimit = 2'000'000;

struct ScannedPicture {
    QString path; ///< Relative to the root, with '/'.
    QSize size;
};

struct Unreadable {
    QString path;
    QString reason;
};

struct Scan {
    QString root; ///< Absolute, with '/'.
    QList<ScannedPicture> pictures;
    QList<Unreadable> unreadable;
    bool complete = false; ///< False while it runs, and if it was told to finish early.
};

struct Listing {
    QStringList files; ///< Relative paths in natural order, each folder's files before its subfolders.
    QList<Unreadable> unreadable;
};

/// Every file under a folder, except system litter. Links are followed, but never in a circle.
[[nodiscard]] Listing listFiles(const QString& folder, Job& job);

/// Decodes every picture under a folder to see that it is whole. `partial` gets the scan so far a few
/// times a second; pictures are only ever appended.
[[nodiscard]] Scan scanFolder(const QString& folder, Job& job,
                              const std::function<void(const Scan&)>& partial = {});

} // namespace pupil
