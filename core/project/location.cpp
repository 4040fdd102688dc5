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

QString makeProjectFolder(const QString& name) {
    const QString wanted =
        QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + "/Pupil/" + portableName(name);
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
