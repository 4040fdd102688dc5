#pragma once

// Where projects live.

#include "core/base/file_lock.h"
#include "core/project/project_data.h"

#include <memory>

namespace pupil {

[[nodiscard]] bool isProjectFile(const QString& path); ///< By its extension.

/// The project that belongs to a folder, or an empty text. Throws an Error if there are several.
[[nodiscard]] QString projectOf(const QString& folder);

/// Inside the folder, so that it moves with the images.
[[nodiscard]] QString usualProjectPath(const QString& folder);
/// Among the user's application data, for a folder that cannot be written to.
[[nodiscard]] QString spareProjectPath(const QString& folder);

[[nodiscard]] QString runsFolderOf(const QString& projectFile);
/// That folder, and the models of the project's runs, wherever they were trained to.
[[nodiscard]] QStringList runPlacesOf(const QString& projectFile, const ProjectData& data);

/// Null if the folder cannot be written to. Throws an Error if another Pupil has the project open.
[[nodiscard]] std::unique_ptr<FileLock> lockProject(const QString& path);
[[nodiscard]] bool isOpenForEditing(const QString& projectFile);

[[nodiscard]] QString documentsFolder(); ///< Pupil's own, among the user's documents.
/// Makes a new folder among the user's documents, for images that have none of their own.
[[nodiscard]] QString makeProjectFolder(const QString& name);

} // namespace pupil
