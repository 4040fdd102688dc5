#pragma once

#include "core/embeddings/features.h"
#include "core/sql/database.h"

namespace pupil {

/// Embeddings by content, in the cache folder, so that they outlive renaming and serve every project.
/// On a disk that is full or read-only it keeps nothing more, and the work goes on.
class FeatureCache {
public:
    struct Entry {
        ContentHash hash = 0;
        cv::Mat vector; ///< One row of floats, as the backbone gives them.
        float sharpness = 0;
    };

    explicit FeatureCache(const QString& name); ///< The name stands for all that decides an embedding.

    [[nodiscard]] std::optional<Entry> find(ContentHash hash);
    void add(const QList<Entry>& entries);

private:
    void write(const QList<Entry>& entries);

    Database m_database;
    QSqlQuery m_find;
    bool m_reads = false;
    bool m_writes = false;
};

} // namespace pupil
