#include "core/project/location.h"

#include "core/base/error.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace pupil {

bool isProjectFile(const QString& path) {
    return path.endsWith(u".pupil", Qt::CaseInsensitive) && !QFileInfo(path).isDir();
}

QString projectOf(const QString& folder) {
    for (const QString& path : {usualProjectPath(folder), spareProjectPath(folder)}) {
        if (QFile::exists(path)) {
            return path;
        }
    }
    // The folder or the project has been renamed.
    QStringList names = QDir(folder).entryList({"*.pupil"}, QDir::Files);
    if (names.size() > 1) {
        throw Error(fill(tr("The folder holds several projects: %1."), quotedList(names)),
                    tr("Open the one that you mean."))
            .about(folder);
    }
    return names.isEmpty() ? QString() : QDir(folder).absoluteFilePath(names.first());
}

QString usualProjectPath(const QString& folder) {
    const QDir home(QDir::cleanPath(QDir(folder).absolutePath()));
    return home.filePath(portableName(home.dirName()) + ".pupil");
}

QString spareProjectPath(const QString& folder) {
    const QDir home(QDir::cleanPath(QDir(folder).absolutePath()));
    const QByteArray digest =
        QCryptographicHash::hash(home.path().toUtf8(), QCryptographicHash::Sha256).toHex().first(16);
    return fill("%1/pupil/projects/%2/%3.pupil",
                QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation),
                QString::fromLatin1(digest), portableName(home.dirName()));
}

std::unique_ptr<QLockFile> lockProject(const QString& path) {
    using namespace std::chrono_literals;
    auto lock = std::make_unique<QLockFile>(path + "-lock");
    // The system keeps a living holder's file from being removed, so any other is stale, even one that
    // was copied here from another machine.
    lock->setStaleLockTime(1ms);
    if (lock->tryLock(150ms)) {
        return lock;
    }
    if (lock->error() == QLockFile::LockFailedError) {
        throw Error(tr("The project is open in another Pupil."),
                    tr("Go on in that one, or close it and try again."))
            .about(path);
    }
    return nullptr;
}

bool isOpenForEditing(const QString& projectFile) try {
    std::ignore =
        lockProject(QFileInfo(projectFile).isSymLink() ? QFile::symLinkTarget(projectFile) : projectFile);
    return false;
} catch (const Error&) {
    return true;
}

QString documentsFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + "/Pupil";
}

QString makeProjectFolder(const QString& name) {
    const QString wanted = documentsFolder() + u'/' + portableName(name);
    UniqueNames names;
    QString folder = names.claim(wanted, false);
    while (QFile::exists(folder)) {
        folder = names.claim(wanted, false);
    }
    makeFolder(folder);
    return folder;
}

QString runsFolderOf(const QString& projectFile) {
    return projectFile + "-runs";
}

QStringList runPlacesOf(const QString& projectFile, const ProjectData& data) {
    QStringList places = projectFile.isEmpty() ? QStringList() : QStringList{runsFolderOf(projectFile)};
    std::ranges::transform(data.runs, std::back_inserter(places), &RunEntry::model);
    return places;
}

} // namespace pupil
