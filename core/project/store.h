#pragma once

#include "core/project/project_data.h"
#include "core/sql/database.h"

namespace pupil {

inline constexpr int projectFormatVersion = 5;

/// A project's SQLite file.
class Store {
public:
    /// Throws an Error for a file that is not a project, is damaged or is from a newer Pupil.
    explicit Store(const QString& path);
    /// Makes the file whole or not at all, and never over another.
    static void create(const QString& path, const ProjectData& data);

    [[nodiscard]] const ProjectData& saved() const { return m_saved; }
    /// Writes what differs from saved() in one transaction, which is on the disk when this returns.
    void save(const ProjectData& data);

private:
    QString m_path;
    Database m_database;
    ProjectData m_saved;
};

} // namespace pupil
