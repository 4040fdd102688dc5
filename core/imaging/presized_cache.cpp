#include "core/imaging/presized_cache.h"

#include "core/base/files.h"

#include <QDir>
#include <QStorageInfo>

namespace pupil {
namespace {

qint64 bytesOf(const cv::Mat& pixels) {
    return qint64{pixels.rows} * pixels.cols * static_cast<qint64>(pixels.elemSize());
}

} // namespace

std::optional<Presized> PresizedCache::find(qsizetype index) {
    const std::scoped_lock lock(m_mutex);
    const Entry& entry = m_entries[index];
    Presized image = entry.image;
    if (entry.offset >= 0) {
        image.pixels.create(entry.size, entry.type);
        const qint64 bytes = bytesOf(image.pixels);
        if (!m_file.seek(entry.offset) || m_file.read(image.pixels.ptr<char>(), bytes) != bytes) {
            return {};
        }
    }
    return image.pixels.empty() ? std::nullopt : std::optional(image);
}

void PresizedCache::keep(qsizetype index, const Presized& image) {
    const std::scoped_lock lock(m_mutex);
    Entry& entry = m_entries[index];
    if (entry.offset >= 0 || !entry.image.pixels.empty()) {
        return;
    }
    if (bytesOf(image.pixels) <= m_memoryLeft) {
        m_memoryLeft -= bytesOf(image.pixels);
        entry.image = image;
    } else {
        entry = {.image = {.part = image.part},
                 .size = image.pixels.size(),
                 .type = image.pixels.type(),
                 .offset = spill(image.pixels.isContinuous() ? image.pixels : image.pixels.clone())};
    }
}

qint64 PresizedCache::spill(const cv::Mat& pixels) {
    if (m_fileLimit < 0) {
        m_file.setFileTemplate(cacheFolder() + "/pupil-pictures-XXXXXX");
        // Unbuffered, or a write that failed would make the next read fail too.
        const bool opened = QDir().mkpath(cacheFolder()) &&
                            static_cast<QFile&>(m_file).open(QFile::ReadWrite | QFile::Unbuffered);
        m_fileLimit = opened ? std::max<qint64>(0, QStorageInfo(cacheFolder()).bytesAvailable() / 2) : 0;
    }
    const qint64 bytes = bytesOf(pixels);
    if (m_fileEnd + bytes > m_fileLimit) {
        return -1;
    }
    if (!m_file.seek(m_fileEnd) || m_file.write(pixels.ptr<char>(), bytes) != bytes) {
        m_fileLimit = 0;
        return -1;
    }
    return std::exchange(m_fileEnd, m_fileEnd + bytes);
}

} // namespace pupil
