#include "ui/pages/data/thumbnails.h"

#include "core/imaging/shrink.h"
#include "core/jobs/prefetcher.h"
#include "ui/widgets/images.h"

#include <array>

namespace pupil::ui {
namespace {

constexpr qsizetype byteBudget = qsizetype{128} << 20;
constexpr std::array sides{96, 160, 256, 400, 640}; // few, so that zooming seldom decodes

/// Null for a file that has gone since the scan. That is kept too, or every repaint would try again.
QImage render(const QString& file, int side, const Exposure& exposure) {
    try {
        return toImage(makeThumbnail(file, side, exposure));
    } catch (const std::exception&) {
        return {};
    }
}

} // namespace

Thumbnails::Thumbnails() : m_cache(byteBudget) {
    m_pool.setMaxThreadCount(defaultLoaderThreads());
}

Thumbnails::~Thumbnails() {
    m_pool.waitForDone();
}

QImage Thumbnails::get(const QString& file, int side, const Exposure& exposure) {
    if (exposure != m_exposure) {
        m_exposure = exposure;
        clear();
    }
    const Key key{file, *std::ranges::lower_bound(sides, std::min(side, sides.back()))};
    if (const QImage* image = m_cache.object(key)) {
        return *image;
    }
    if (!m_running.contains(key) && !m_waiting.contains(key)) {
        m_waiting << key;
        startNext();
    }
    for (const int other : sides) {
        if (const QImage* image = m_cache.object({file, other})) {
            return *image;
        }
    }
    return {};
}

void Thumbnails::withdrawRequests() {
    m_waiting.clear();
}

void Thumbnails::clear() {
    m_waiting.clear();
    m_cache.clear();
}

void Thumbnails::startNext() {
    // Twice the threads, so that none idles while its result is on the way here.
    if (m_waiting.isEmpty() || m_running.size() >= qsizetype{2} * m_pool.maxThreadCount()) {
        return;
    }
    const Key key = m_waiting.takeFirst();
    m_running << key;
    m_pool.start([this, key, exposure = m_exposure] {
        QMetaObject::invokeMethod(
            this,
            [this, key, exposure, image = render(key.first, key.second, exposure)] {
                if (exposure == m_exposure) {
                    m_cache.insert(key, new QImage(image), image.sizeInBytes() + 256);
                }
                m_running.remove(key);
                startNext();
                Q_EMIT arrived();
            },
            Qt::QueuedConnection);
    });
}

} // namespace pupil::ui
