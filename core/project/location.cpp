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
                    tr("Open the one that you mean."), Error::Kind::Ambiguous)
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

std::unique_ptr<FileLock> lockProject(const QString& path) {
    auto lock = std::make_unique<FileLock>(path + "-lock", std::chrono::milliseconds(150));
    if (lock->state() == FileLock::State::HeldOnAnotherMachine) {
        throw Error(tr("The project is open in another Pupil, on another machine."),
                    tr("Close it there. If that Pupil has crashed, or this is a copy, wait five minutes."),
                    Error::Kind::InUse)
            .about(path);
    }
    if (lock->isRefused()) {
        throw Error(tr("The project is open in another Pupil."),
                    tr("Go on in that one, or close it and try again."), Error::Kind::InUse)
            .about(path);
    }
    return lock->state() == FileLock::State::Held ? std::move(lock) : nullptr;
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
    return projectFile.isEmpty() ? data.runs : QStringList{runsFolderOf(projectFile)} + data.runs;
}

} // namespace pupil
