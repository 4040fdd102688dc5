#include "core/base/sorted_copy.h"

#include "core/base/error.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QScopeGuard>

namespace pupil {

void copySorted(const QList<SortedFile>& files, const QStringList& folderNames, const QString& target,
                const QStringList& sources, const std::function<void(qsizetype done)>& progress) {
    const QDir folder(target);
    const bool amongSources =
        std::ranges::any_of(sources, [&](const QString& source) { return isInside(target, source); });
    if (amongSources || !folder.isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
        throw Error(amongSources ? tr("The copies would land among the images themselves.")
                                 : tr("This folder is not empty."),
                    tr("Choose a new or empty folder outside the images' folder."),
                    Error::Kind::WouldOverwrite)
            .about(target);
    }
    makeFolder(target);
    qint64 bytes = 0;
    for (const SortedFile& sorted : files) {
        progress(0);
        bytes += QFileInfo(sorted.file).size();
    }
    requireFreeSpace(target, bytes);

    UniqueNames names;
    QStringList subfolders;
    for (const QString& name : folderNames) {
        subfolders << names.claim(portableName(name), false);
    }
    auto cleanUp = qScopeGuard([&] {
        for (const QString& name : std::as_const(subfolders)) {
            QDir(folder.filePath(name)).removeRecursively();
        }
    });
    for (qsizetype done = 0; const SortedFile& sorted : files) {
        progress(done++);
        copyFile(sorted.file, folder.filePath(names.claim(subfolders[sorted.folder] + u'/' +
                                                          portableName(QFileInfo(sorted.file).fileName()))));
    }
    cleanUp.dismiss();
}

} // namespace pupil
