#pragma once

#include "core/dataset/scan.h"

#include <QSet>

namespace pupil {

struct Intake {
    Scan scan;                  ///< Of the whole root, with the new pictures.
    QSet<ContentHash> pictures; ///< All that were given, new or not.
    int copied = 0;
    int known = 0;                ///< Not copied, because the project already has the same content.
    int skipped = 0;              ///< Files that are not pictures.
    QList<Unreadable> unreadable; ///< Not added.

    [[nodiscard]] QString summary() const;
};

/// Copies pictures, folders of them and zips into the added-pictures folder of `known.root`. If it fails or
/// is cancelled, it leaves nothing behind.
[[nodiscard]] Intake takeIn(const QStringList& paths, const Scan& known, Job& job);

} // namespace pupil
