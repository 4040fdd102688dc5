#pragma once

#include "core/storage/public_datasets.h"
#include "tests/support/archives.h"

#include <QTcpServer>

namespace pupil::test {

/// An HTTP server on this machine, which answers while its thread handles events.
class LocalServer : public QTcpServer {
public:
    /// `answer` gets a request's head and gives the whole reply. The connection is closed after it.
    explicit LocalServer(const std::function<QByteArray(const QByteArray& request)>& answer);
    [[nodiscard]] QByteArray address() const;

    QByteArrayList requests;
};

/// Serves an archive as an object store does, with ranges and an entity tag, under any path.
class DatasetServer : public LocalServer {
public:
    explicit DatasetServer(const QList<ArchivedFile>& entries = colours());
    [[nodiscard]] static QList<ArchivedFile>
    colours(); ///< set/pictures/c1 and c2, and files that are not wanted.

    QByteArray archive;
    QByteArray tag = "\"first\"";
    qsizetype breaksAt = -1; ///< The connection is lost once so much of the archive is sent.
    PublicDataset dataset;   ///< Its classes are red and blue.

private:
    [[nodiscard]] QByteArray answer(const QByteArray& request) const;
};

} // namespace pupil::test
