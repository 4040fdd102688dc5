#pragma once

#include "core/dataset/dataset.h"

#include <QSet>

#include <memory>

namespace pupil {

class Staging;

struct Intake {
    Scan scan;                          ///< Of the whole root, as it will be with the new images.
    QSet<ContentHash> images;           ///< All that were given, new or not.
    QHash<ContentHash, Objects> places; ///< Of those that came with boxes or masks.
    int copied = 0;
    int known = 0;                          ///< Not copied, because the project already has the same content.
    int skipped = 0;                        ///< Files that are not images.
    QList<Unreadable> unreadable;           ///< Not added.
    std::shared_ptr<const Staging> staging; ///< Holds the copies until Project::add() moves them.

    [[nodiscard]] QString summary() const;
};

/// Copies images, folders of them and zips for the added-images folder of `known.root`. No scan sees them
/// before Project::add(), and without that they are removed with the Intake.
/// If the images are `annotated` with boxes or masks, those in the folders and zips are read.
[[nodiscard]] Intake takeIn(const QStringList& paths, const Scan& known, Job& job, const StackView& view = {},
                            AnnotationKind annotated = AnnotationKind::Classes);

[[nodiscard]] bool isZip(const QString& path);
/// All of its files but the litter of file managers, under names that any system takes.
void unzip(const QString& zip, const QString& folder, Job& job);

} // namespace pupil
