#include "core/project/store.h"

#include "core/base/files.h"
#include "core/project/schema.h"

#include <QDir>
#include <QScopeGuard>

namespace pupil {
namespace {

constexpr int applicationId = 0x5075706c; // "Pupl"

QString remedy() {
    return tr("Choose a .pupil file that Pupil saved, or restore this one from a backup.");
}

/// SQLite would create a file that is not there.
QString existing(const QString& path) {
    QFile file(path);
    openToRead(file);
    return path;
}

} // namespace

Store::Store(const QString& path) : m_path(existing(path)), m_database(path, remedy()) {
    m_database.run("PRAGMA synchronous = EXTRA");
    m_database.transact([this] {
        if (m_database.value("PRAGMA application_id").toInt() != applicationId) {
            throw Error(tr("This is not a Pupil project."), remedy(), Error::Kind::Damaged).about(m_path);
        }
        if (const int version = m_database.value("PRAGMA user_version").toInt();
            version > projectFormatVersion) {
            throw Error(
                fill(tr("This project is from a newer Pupil: it has format %1, and this one reads up to %2."),
                     version, projectFormatVersion),
                tr("Update Pupil. The project has not been changed."), Error::Kind::NewerFormat)
                .about(m_path);
        }
        try {
            m_saved = readTables(m_database, QFileInfo(m_path).absoluteDir());
        } catch (const Error& error) {
            throw error.about(m_path);
        }
    });
}

void Store::create(const QString& path, const ProjectData& data) {
    const QString draft = path + "-new";
    const auto discardDraft = [&] {
        QFile::remove(draft);
        QFile::remove(draft + "-journal");
    };
    discardDraft();
    const auto tidy = qScopeGuard(discardDraft);
    {
        const Database database(draft, remedy());
        database.transact([&] {
            database.run(fill("PRAGMA application_id = %1", applicationId));
            database.run(fill("PRAGMA user_version = %1", projectFormatVersion));
            createTables(database);
            writeTables(database, QFileInfo(path).absoluteDir(), {}, data);
        });
    }
    if (QFile::exists(path)) {
        throw Error(tr("There is already a file of this name."), tr("Open that one, or choose another name."),
                    Error::Kind::WouldOverwrite)
            .about(path);
    }
    QFile::remove(path + "-journal"); // of a project that has been deleted
    if (QFile file(draft); !file.rename(path)) {
        throwWriteError(file);
    }
}

void Store::save(const ProjectData& data) {
    m_database.transact([&] { writeTables(m_database, QFileInfo(m_path).absoluteDir(), m_saved, data); });
    m_saved = data;
}

} // namespace pupil
