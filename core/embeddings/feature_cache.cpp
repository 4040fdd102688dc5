#include "core/embeddings/feature_cache.h"

#include "core/base/files.h"

#include <QDir>

namespace pupil {
namespace {

QString pathFor(const QString& name) {
    QDir().mkpath(cacheFolder() + "/features"); // a failure shows when the file is opened
    return fill("%1/features/%2-fp32.sqlite", cacheFolder(), name);
}

/// Whether the disk allowed it. A damaged file is still an Error, because the user can fix that.
bool allowed(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Error& error) {
        if (error.isAboutInput()) {
            throw;
        }
        return false;
    }
}

} // namespace

FeatureCache::FeatureCache(const QString& name)
    : m_database(pathFor(name), tr("Delete it: Pupil will make it again.")) {
    m_reads = m_writes = allowed([this] {
        m_database.run(
            "CREATE TABLE IF NOT EXISTS features (hash INTEGER PRIMARY KEY, sharpness REAL, vector BLOB)");
        m_find = m_database.prepare("SELECT sharpness, vector FROM features WHERE hash = ?");
    });
}

std::optional<FeatureCache::Entry> FeatureCache::find(ContentHash hash) {
    if (!m_reads) {
        return {};
    }
    m_database.run(m_find, {static_cast<qint64>(hash)});
    std::optional<Entry> entry;
    if (m_find.next()) {
        QByteArray bytes = m_find.value(1).toByteArray();
        entry = {.hash = hash,
                 .vector = cv::Mat(1, static_cast<int>(bytes.size() / 4), CV_32F, bytes.data()).clone(),
                 .sharpness = m_find.value(0).toFloat()};
    }
    m_find.finish();
    return entry;
}

void FeatureCache::add(const QList<Entry>& entries) {
    m_writes = m_writes && allowed([&] { write(entries); });
}

void FeatureCache::write(const QList<Entry>& entries) {
    QSqlQuery insert = m_database.prepare("REPLACE INTO features VALUES (?, ?, ?)");
    m_database.transact([&] {
        for (const Entry& entry : entries) {
            m_database.run(insert, {static_cast<qint64>(entry.hash), entry.sharpness,
                                    QByteArray(entry.vector.ptr<char>(), qsizetype{4} * entry.vector.cols)});
        }
    });
}

} // namespace pupil
