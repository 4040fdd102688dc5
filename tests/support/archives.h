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
/// An .xlsx file of named sheets' rows and of shared strings, both in XML. A sheet named "old" is hidden.
[[nodiscard]] QByteArray workbookOf(const QList<std::pair<QByteArray, QByteArray>>& sheets,
                                    const QByteArray& strings = {});

} // namespace pupil::test
