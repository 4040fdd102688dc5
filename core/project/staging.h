#pragma once

// Images are added in three steps, so that a kill at any moment adds all of them or none. They are copied to
// a folder that scans pass over; the project records them in one transaction; and they move to their places.

#include "core/base/error.h"
#include "core/base/file_lock.h"
#include "core/dataset/scan.h"

#include <QTemporaryDir>

namespace pupil {

/// That folder, inside the root and laid out like it. It is removed with this object.
class Staging {
public:
    explicit Staging(const QString& root); ///< Throws an Error if the root cannot be written to.
    [[nodiscard]] QString path() const { return m_folder.path(); }

private:
    QTemporaryDir m_folder;
    FileLock m_lock;
};

/// Moves the staged images that a project has recorded to their places. False if one could not be moved.
bool placeStaged(const Scan& recorded);
/// Removes the staging folders of processes that have ended.
void removeAbandonedStaging(const QString& root);
[[nodiscard]] Error unwritableRoot(const QString& root);

} // namespace pupil
