#include "core/base/new_folder.h"

#include "core/base/error.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QScopeGuard>

namespace pupil {

void fillNewFolder(const QString& target, const QStringList& sources, const std::function<void()>& write) {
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
    auto cleanUp = qScopeGuard([&] {
        for (const QFileInfo& entry :
             folder.entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
            entry.isDir() ? QDir(entry.filePath()).removeRecursively() : QFile::remove(entry.filePath());
        }
    });
    write();
    cleanUp.dismiss();
}

} // namespace pupil
