#include "core/features/feature_cache.h"

#include "core/base/files.h"

namespace pupil {
namespace {

QString pathFor(const QString& name) {
    makeFolder(cacheFolder() + "/features");
    return fill("%1/features/%2-fp32.sqlite", cacheFolder(), name);
}

} // namespace

FeatureCache::FeatureCache(const QString& name)
    : m_database(pathFor(name), tr("Delete it: Pupil will make it again.")) {
    m_database.run(
        "CREATE TABLE IF NOT EXISTS features (hash INTEGER PRIMARY KEY, sharpness REAL, vector BLOB)");
    m_find = m_database.prepare("SELECT sharpness, vector FROM features WHERE hash = ?");
}

std::optional<FeatureCache::Entry> FeatureCache::find(ContentHash hash) {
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
    QSqlQuery insert = m_database.prepare("REPLACE INTO features VALUES (?, ?, ?)");
    m_database.transact([&] {
        for (const Entry& entry : entries) {
            m_database.run(insert, {static_cast<qint64>(entry.hash), entry.sharpness,
                                    QByteArray(entry.vector.ptr<char>(), qsizetype{4} * entry.vector.cols)});
        }
    });
}

} // namespace pupil
