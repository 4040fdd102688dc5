#pragma once

#include "core/dataset/scan.h"

#include <QSet>

#include <memory>

namespace pupil {

class Staging;

struct Intake {
    Scan scan;                ///< Of the whole root, as it will be with the new images.
    QSet<ContentHash> images; ///< All that were given, new or not.
    int copied = 0;
    int known = 0;                          ///< Not copied, because the project already has the same content.
    int skipped = 0;                        ///< Files that are not images.
    QList<Unreadable> unreadable;           ///< Not added.
    std::shared_ptr<const Staging> staging; ///< Holds the copies until Project::add() moves them.

    [[nodiscard]] QString summary() const;
};

/// Copies images, folders of them and zips for the added-images folder of `known.root`. No scan sees them
/// before Project::add(), and without that they are removed with the Intake.
[[nodiscard]] Intake takeIn(const QStringList& paths, const Scan& known, Job& job,
                            const StackView& view = {});

} // namespace pupil
