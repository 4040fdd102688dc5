// Well-known datasets to try Pupil on.
#pragma once

#include "core/hub/remote_file.h"

#include <QMap>

namespace pupil {

struct PublicDataset {
    QString key; ///< In flags: never changes.
    QString title;
    QString description;
    QString credit;
    RemoteFile archive;
    QString inside;                    ///< The archive's folder that has the images.
    QMap<QString, QString> classNames; ///< For class folders that are named by a code.
};

/// They come from fast.ai's store, or from the address in PUPIL_DATASET_MIRROR.
[[nodiscard]] QList<PublicDataset> publicDatasets();
[[nodiscard]] QString downloadsFolder();                           ///< Of archives on their way.
[[nodiscard]] QString usualFolderOf(const PublicDataset& dataset); ///< Among the user's documents.
[[nodiscard]] bool isDownloaded(const QString& folder);

/// Unless it is there already, downloads the dataset and unpacks its images and its credit into `folder`,
/// which appears whole or not at all. After a failure the next call goes on with the download.
void downloadDataset(const PublicDataset& dataset, const QString& folder, Job& job);

} // namespace pupil
