#pragma once

#include <QList>
#include <QString>

namespace pupil::test {

struct ArchivedFile {
    QString path;
    QByteArray content;
    QString linksTo;
};

[[nodiscard]] QByteArray tarOf(const QList<ArchivedFile>& files); ///< With gzip.
/// Names are marked as UTF-8. `options` are libarchive's, and the password for its "encryption" is "secret".
[[nodiscard]] QByteArray zipOf(const QList<ArchivedFile>& files, const char* options = "");

} // namespace pupil::test
