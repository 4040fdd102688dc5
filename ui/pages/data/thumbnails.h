#pragma once

#include "core/imaging/exposure.h"

#include <QCache>
#include <QImage>
#include <QObject>
#include <QSet>
#include <QThreadPool>

namespace pupil::ui {

/// Thumbnails within a memory budget. Asking never waits.
class Thumbnails : public QObject {
    Q_OBJECT
public:
    Thumbnails();
    ~Thumbnails() override;

    /// The best there is now, which may be of another size or null. If it is not the one for `side`
    /// device pixels, that one is made in the background.
    [[nodiscard]] QImage get(const QString& file, int side, const Exposure& exposure);
    /// Forgets requests that have not begun, as when their images have scrolled out of view.
    void withdrawRequests();
    void clear();
    [[nodiscard]] bool isIdle() const { return m_waiting.isEmpty() && m_running.isEmpty(); }

Q_SIGNALS:
    void arrived();

private:
    using Key = std::pair<QString, int>;
    void startNext();

    Exposure m_exposure; ///< Of all that it has.
    QCache<Key, QImage> m_cache;
    QList<Key> m_waiting;
    QSet<Key> m_running;
    QThreadPool m_pool;
};

} // namespace pupil::ui
