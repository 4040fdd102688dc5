#include "core/base/sorted_copy.h"

#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/new_folder.h"

#include <QDir>

namespace pupil {

void copySorted(const QList<SortedFile>& files, const QStringList& folderNames, const QString& target,
                const QStringList& sources, const std::function<void(qsizetype done)>& progress) {
    const QDir folder(target);
    fillNewFolder(target, sources, [&] {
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
        for (qsizetype done = 0; const SortedFile& sorted : files) {
            progress(done++);
            copyFile(sorted.file,
                     folder.filePath(names.claim(subfolders[sorted.folder] + u'/' +
                                                 portableName(QFileInfo(sorted.file).fileName()))));
        }
    });
}

} // namespace pupil
